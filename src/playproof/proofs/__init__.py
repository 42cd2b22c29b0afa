"""Requirements, and the proofs by which play shows that a game meets them."""
