"""What the loop needs to know of its task, and of the thing being made."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Protocol

from playproof.agent.limits import Limits
from playproof.agent.rules import Rule
from playproof.agent.tools.tool import Toolbox
from playproof.config.templates import Prompts
from playproof.models.chat import Image

PROMPTS = Prompts("playproof.agent")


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
    def keep(self, turn: int) -> Feedback | None:
        """Keeps the work as this turn left it, and may have something to say of it."""

    def gate(self) -> Feedback:
        """Really tries the work, which the model says is finished."""

    def status(self) -> WorkStatus: ...

    def files(self) -> list[str]: ...

    def roll_back(self) -> str:
        """Brings back the best verified version, and says what that changed."""


@dataclass(frozen=True)
class AgentTask:
    """What the agent is to do, with what, and under which rules."""

    prompt: str
    setting: str
    """What the model should know of where it works, for the system prompt."""
    tools: Toolbox
    work: Work
    rules: Collection[Rule]
    limits: Limits
    cost_held_back: Callable[[], float]
    """The dollars of the limit that are needed once the agent has stopped."""
