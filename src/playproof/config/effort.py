"""How hard a model is asked to think."""

from collections.abc import Collection
from enum import StrEnum
from typing import Self


class Effort(StrEnum):
    """From the least to the most, in the words that providers use."""

    NONE = "none"
    MINIMAL = "minimal"
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"
    XHIGH = "xhigh"
    MAX = "max"

    @classmethod
    def _missing_(cls, value: object) -> "Effort | None":
        """`maximum` is the decider's word for the top level."""
        return cls.MAX if value == "maximum" else None

    @classmethod
    def of_budget(cls, tokens: int) -> "Effort":
        """One of the three levels that every provider knows."""
        if tokens <= cls.LOW.tokens:
            return cls.LOW
        return cls.MEDIUM if tokens < cls.HIGH.tokens else cls.HIGH

    @property
    def tokens(self) -> int:
        """The thinking budget that stands for this level, on a server that takes a number."""
        return _BUDGETS[self]

    def nearest(self, known: Collection[Self]) -> Self:
        """The closest of the `known` levels. A little thinking never becomes none."""
        return min(
            known, key=lambda level: (level is Effort.NONE and level is not self, abs(level.tokens - self.tokens))
        )


_BUDGETS = dict(zip(Effort, (0, 512, 2048, 4096, 8192, 16384, 32768), strict=True))
