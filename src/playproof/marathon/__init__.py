"""Rounds that improve one build: the ledger, the ratchet, reviews and stop rules."""
