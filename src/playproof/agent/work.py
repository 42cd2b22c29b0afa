"""What the loop needs to know of the thing being made. Each kind of task supplies its own."""

from dataclasses import dataclass
from typing import Protocol

from playproof.models.chat import Image


@dataclass(frozen=True)
class Feedback:
    """What a look at the work showed, in words for the model."""

    passed: bool
    text: str
    images: tuple[Image, ...] = ()


@dataclass(frozen=True)
class WorkStatus:
    """How the work stood when it was last verified."""

    passed: int | None = None
    failing: tuple[str, ...] = ()
    best_passed: int | None = None
    gained_at: float = 0.0
    """The run's active seconds when the best version was verified."""
    changed_at: float = 0.0
    """The run's active seconds when a file last changed."""
    can_roll_back: bool = False


class Work(Protocol):
    """The thing that the agent is making."""

    def keep(self, turn: int) -> Feedback | None:
        """Keeps the work as this turn left it, and may have something to say of it."""

    def gate(self) -> Feedback:
        """Really tries the work, which the model says is finished."""

    def status(self) -> WorkStatus: ...

    def files(self) -> list[str]: ...

    def roll_back(self) -> str:
        """Brings back the best verified version, and says what that changed."""
