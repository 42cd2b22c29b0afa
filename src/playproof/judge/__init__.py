"""Grades a game: its looks, and a panel's marks against a rubric."""
