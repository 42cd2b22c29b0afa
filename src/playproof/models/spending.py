"""Adds up what a model's replies have cost, and tells whether one more fits under a cap."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from playproof.errors import UsageError
from playproof.models.chat import Reply
from playproof.models.recording import ModelReplied
from playproof.runs.containment import with_children
from playproof.runs.folder import Run

# Sums of prices are not exact, and three replies of $0.10 must fit in $0.30.
ROUNDING = 1e-9


@dataclass
class Spending:
    """A running total of replies. Costs are in US dollars."""

    known: float = 0
    """The cost of the replies that came with a price."""
    dearest: float = 0
    tokens: int = 0
    """Input and output tokens, cached or not."""
    priced_replies: int = 0
    unpriced_replies: int = 0

    @classmethod
    def of(cls, replies: Iterable[Reply]) -> Self:
        spending = cls()
        for reply in replies:
            spending.add(reply)
        return spending

    @classmethod
    def of_runs(cls, *runs: Run) -> Self:
        """The total of these runs, and of the runs inside them."""
        return cls.of(event.reply for run in runs for each in with_children(run) for event in each.events(ModelReplied))

    def add(self, reply: Reply) -> None:
        usage = reply.usage
        self.tokens += usage.input_tokens + usage.output_tokens
        if usage.cost is None:
            self.unpriced_replies += 1
        else:
            self.priced_replies += 1
            self.known += usage.cost
            self.dearest = max(self.dearest, usage.cost)

    @property
    def cost(self) -> float | None:
        """The total cost, or None if the price of any reply is not known."""
        return None if self.unpriced_replies else self.known

    @property
    def estimate(self) -> float:
        """The cost, with each reply that came without a price taken to be as dear as the dearest."""
        return self.known + self.unpriced_replies * self.dearest

    def has_room(self, cap: float) -> bool:
        """Whether one more reply, as dear as the dearest so far, stays within the cap."""
        if self.unpriced_replies and not self.priced_replies:
            raise UsageError(
                "The server did not say what its reply cost, so no cap on cost can be kept. Start again without one."
            )
        return self.estimate + self.dearest <= cap + ROUNDING


def dollars(amount: float) -> str:
    return f"${amount:.2g}" if 0 < amount < 0.01 else f"${amount:,.2f}"
