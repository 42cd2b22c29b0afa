"""Moved."""

from playproof.results.leaderboard.grids import LEGEND, absences, grids, title

__all__ = ["LEGEND", "absences", "grids", "title"]
