"""Missions that are drawn from a seed, and proved on paper. Nothing here knows the engine."""
