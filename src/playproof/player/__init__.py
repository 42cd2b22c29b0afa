"""Plays a game as a person would: getting into play, measuring what happens, and scenarios."""
