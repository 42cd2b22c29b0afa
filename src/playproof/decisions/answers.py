"""What a decider is, and what it gives."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol, Self

from playproof.decisions.situation import PosedQuestion
from playproof.errors import HarnessError
from playproof.runs.writer import RunWriter

# A decision holds up the agent's turn. A 4B decision model on a CPU takes about 1.5 seconds.
DECISION_SECONDS = 10.0


@dataclass(frozen=True)
class Answer:
    probabilities: dict[str, float]
    """Of every open option. They add up to 1."""

    @property
    def choice(self) -> str:
        return max(self.probabilities, key=self.probabilities.__getitem__)

    @classmethod
    def weighed(cls, asked: PosedQuestion, weights: Mapping[str, object]) -> Self:
        """From weights that a model or a server gave, which may name other things or be no numbers at all."""
        given = {option: weights.get(option) for option in asked.criteria}
        usable = {
            option: float(weight) if isinstance(weight, int | float) and 0 < weight < math.inf else 0.0
            for option, weight in given.items()
        }
        if not (total := sum(usable.values())):
            raise HarnessError(f"The answer names none of {', '.join(asked.criteria)}.")
        return cls({option: round(weight / total, 4) for option, weight in usable.items()})


class Decider(Protocol):
    name: str
    priced: bool = True
    """Whether what it costs is known."""

    def decide(self, asked: PosedQuestion, seconds: float) -> Answer:
        """Raises PlayproofError if it has no answer within `seconds`."""
        ...

    def record_in(self, run: RunWriter) -> None:
        """From now on, keeps what it sends to a chat model in this run."""
        return

    def close(self) -> None:
        return
