"""Moved."""

from playproof.check.kept_game import deciding_check, kept_game

__all__ = ["deciding_check", "kept_game"]
