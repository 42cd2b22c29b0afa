"""Requirements, and the trials and proofs by which play shows that a game meets them."""
