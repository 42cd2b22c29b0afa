"""Moved."""

from playproof.pages.wording import plural

__all__ = ["plural"]
