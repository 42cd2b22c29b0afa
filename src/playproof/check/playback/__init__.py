"""Plays scenarios apart from a suite: in batches, live, as proofs, and to shrink a failure."""
