"""Keeps an episode within its cap on cost, by not sending the request that could pass it."""

from dataclasses import dataclass, replace

from playproof.errors import UsageError
from playproof.models.chat import Model, Progress, Reply, Request
from playproof.models.recording import ModelReplied
from playproof.play.events import CapReached, CapSet
from playproof.runs.folder import Run

# Sums of prices are not exact, and three replies of $0.10 must fit in $0.30.
ROUNDING = 1e-9


class CapReachedError(Exception):
    """The next request could take the cost past the cap."""


@dataclass(frozen=True)
class Spending:
    """What replies have cost, in US dollars."""

    known: float = 0
    dearest: float = 0
    priced_replies: int = 0
    unpriced_replies: int = 0

    def after_run(self, run: Run) -> "Spending":
        """With the replies of a run, and of the runs inside it."""
        spending = self
        for event in run.events(ModelReplied):
            spending = spending.after(event.reply)
        for child in run.children():
            spending = spending.after_run(child)
        return spending

    def after(self, reply: Reply) -> "Spending":
        cost = reply.usage.cost
        if cost is None:
            return replace(self, unpriced_replies=self.unpriced_replies + 1)
        return Spending(self.known + cost, max(self.dearest, cost), self.priced_replies + 1, self.unpriced_replies)

    @property
    def cost(self) -> float | None:
        """None if the price of any reply is not known."""
        return None if self.unpriced_replies else round(self.known, 6)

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


class CappedModel:
    """A Model that raises CapReachedError in place of a request that could pass the cap."""

    def __init__(self, model: Model, cap: float, spending: Spending) -> None:
        self._model = model
        self._cap = cap
        self._spending = spending

    def complete(self, request: Request, *, seconds: float | None = None, progress: Progress | None = None) -> Reply:
        if not self._spending.has_room(self._cap):
            raise CapReachedError(
                f"It has cost {dollars(self._spending.estimate)}, "
                f"and another decision could pass its cap of {dollars(self._cap)}."
            )
        reply = self._model.complete(request, seconds=seconds, progress=progress)
        self._spending = self._spending.after(reply)
        return reply


def current_cap(run: Run) -> float | None:
    """The cap that an episode was last given."""
    return next((event.dollars for event in reversed(run.events(CapSet))), None)


def stopped_by_cap(run: Run) -> bool:
    """Whether an episode reached its cap, and has not been resumed since."""
    kinds: tuple[type[CapSet | CapReached], ...] = (CapSet, CapReached)
    return any(isinstance(event, CapReached) for event in run.events(*kinds)[-1:])


def dollars(amount: float) -> str:
    return f"${amount:.2g}" if 0 < amount < 0.01 else f"${amount:,.2f}"
