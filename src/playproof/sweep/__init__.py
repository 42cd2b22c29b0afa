"""Grids of runs, on this machine or a Ray cluster."""
