"""Keeps an episode within its cap on cost, by not sending the request that could pass it."""

from playproof.models.chat import Model, Progress, Reply, Request
from playproof.models.spending import Spending, dollars
from playproof.play.events import CapReached, CapSet
from playproof.runs.folder import Run


class CapReachedError(Exception):
    """The next request could take the cost past the cap."""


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
        self._spending.add(reply)
        return reply


def current_cap(run: Run) -> float | None:
    """The cap that an episode was last given."""
    caps = run.events(CapSet)
    return caps[-1].dollars if caps else None


def stopped_by_cap(run: Run) -> bool:
    """Whether an episode reached its cap, and has not been resumed since."""
    kinds: tuple[type[CapSet | CapReached], ...] = (CapSet, CapReached)
    events = run.events(*kinds)
    return bool(events) and isinstance(events[-1], CapReached)
