"""Requirements, and the proofs and trials that hold a game to them."""
