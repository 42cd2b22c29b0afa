"""Playproof: a result counts only when real play proves it."""
