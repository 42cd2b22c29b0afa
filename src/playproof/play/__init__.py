"""The shooter: episodes, what a player is told, and who plays. All that is about the engine is in `doom/`."""
