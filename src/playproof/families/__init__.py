"""Families of games that a seed draws, and the hidden trials that score a build of one."""
