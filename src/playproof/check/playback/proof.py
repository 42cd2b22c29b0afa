"""Old names."""

from playproof.proofs.weighing import shortcut, unfit, weigh

__all__ = ["shortcut", "unfit", "weigh"]
