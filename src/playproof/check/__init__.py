"""A check as a run: copies the game, plays a suite on it, and scores it."""
