"""What the agent logs. With the model's replies, these are all that its memory is made of."""

from enum import StrEnum
from textwrap import shorten
from typing import Literal

from playproof.decisions.questions import Recovery
from playproof.models.chat import Image
from playproof.runs.records import Event, Record

CHANNEL = "agent"
"""Marks the agent's own requests and replies among those that a run records."""


def one_line(text: str, width: int = 110) -> str:
    return shorten(text[: 4 * width], width, placeholder="...").removeprefix("...") or text.strip()[:width]


class Briefed(Event):
    """The system prompt and the task, as the model first got them."""

    TYPE = "agent.briefed"

    system: str
    task: str


class CallBegan(Event):
    """Logged before a call runs. One that has no `CallEnded` was interrupted, and is never run again."""

    TYPE = "agent.call_began"

    turn: int
    call_id: str
    tool: str
    target: str
    """The command or the path."""

    def summary(self) -> str:
        return f"turn {self.turn}: {self.tool} {one_line(self.target)}".rstrip()


class CallEnded(Event):
    TYPE = "agent.call_ended"

    call_id: str
    tool: str
    text: str
    images: tuple[Image, ...] = ()
    failed: bool = False
    seconds: float = 0.0

    def summary(self) -> str | None:
        return f"  {self.tool} failed: {one_line(self.text)}" if self.failed else None


class Speaker(StrEnum):
    """Who, or which rule, says something to the model."""

    USER = "user"
    TIME_LEFT = "time-left"
    NUDGE = "nudge"
    GATE = "gate"
    WORK = "work"
    REVIEW = "review"
    ROUND = "round"
    RECOVERY = "recovery"
    RESUME = "resume"
    PROGRAM = "program"
    """What another agent program said to its model."""


class Told(Event):
    """Something said to the model by the harness or by the user."""

    TYPE = "agent.told"

    source: Speaker
    text: str
    images: tuple[Image, ...] = ()
    letter: str | None = None
    """For a message from the user, its id in the inbox."""

    def summary(self) -> str:
        return f"{self.source}: {one_line(self.text)}"


class TodoItem(Record):
    text: str
    status: Literal["open", "done"] = "open"


class TodoChanged(Event):
    TYPE = "agent.planned"

    test_plan: str | None
    """None leaves the last one standing."""
    todo: tuple[TodoItem, ...]


class Compacted(Event):
    """The history became `text`, followed by its last `kept` messages."""

    TYPE = "agent.compacted"

    text: str
    kept: int
    tokens_before: int

    def summary(self) -> str:
        return f"compacted a history of about {self.tokens_before:,} tokens"


class Recovered(Event):
    """The agent was found stuck, and this was done about it."""

    TYPE = "agent.recovered"

    turn: int
    how: Recovery
    signals: tuple[str, ...]


class StopReason(StrEnum):
    FINISHED = "finished"
    TIME_LIMIT = "time_limit"
    TURN_LIMIT = "turn_limit"
    COST_LIMIT = "cost_limit"
    STUCK = "stuck"
    REFUSED = "refused"
    """The model, or its provider's filter, declined to go on."""
    CRASHED = "crashed"
    """Another agent program exited with an error."""


class AgentStopped(Event):
    TYPE = "agent.stopped"

    reason: StopReason

    def summary(self) -> str:
        if self.reason is StopReason.FINISHED:
            return "the agent says that it has finished"
        return f"the agent stopped: {self.reason.replace('_', ' ')}"
