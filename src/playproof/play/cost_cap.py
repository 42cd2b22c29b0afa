"""An episode's cap on cost, as its log tells it."""

from playproof.play.events import CapReached, CapSet
from playproof.runs.folder import Run


def current_cap(run: Run) -> float | None:
    """The cap that an episode was last given."""
    caps = run.events(CapSet)
    return caps[-1].dollars if caps else None


def stopped_by_cap(run: Run) -> bool:
    """Whether an episode reached its cap, and has not been resumed since."""
    kinds: tuple[type[CapSet | CapReached], ...] = (CapSet, CapReached)
    events = run.events(*kinds)
    return bool(events) and isinstance(events[-1], CapReached)
