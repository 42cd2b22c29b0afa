"""Carries out actions through the engine's controls, and says truthfully how they went."""
