"""Moved."""

from playproof.viewer.app import serving

__all__ = ["serving"]
