"""Moved."""

from playproof.build.report import advice_on_proofs

__all__ = ["advice_on_proofs"]
