"""Missions: readable files of areas, links, things and objectives, compiled to levels for the engine."""
