"""Builds a generated mission as a map, and plays it in the engine."""
