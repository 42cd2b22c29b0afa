"""Hands and eyes: gets a game into play, gives it input, and measures what happens on its screen."""
