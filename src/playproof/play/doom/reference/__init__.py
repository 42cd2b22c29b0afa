"""The reference player, which reads the level itself. Its time is what a mission's speed is scored against."""
