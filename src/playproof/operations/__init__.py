"""Starts a run of any kind, then reports it."""
