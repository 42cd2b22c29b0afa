"""The five control questions, and the options of each."""

import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import JsonValue


class ThinkingLevel(StrEnum):
    MINIMAL = "minimal"
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"
    MAXIMUM = "maximum"

    @property
    def tokens(self) -> int:
        return {"minimal": 512, "low": 2048, "medium": 4096, "high": 8192, "maximum": 16384}[self]


class ReplyEnding(StrEnum):
    """What a reply that calls no tool means."""

    FINISHED = "finished"
    MID_STEP = "mid_step"


class AgentProgress(StrEnum):
    PROGRESSING = "progressing"
    STUCK = "stuck"


class Recovery(StrEnum):
    """What is done about an agent that is stuck."""

    CONTINUE = "continue"
    REORIENT = "reorient"
    FRESH_CONTEXT = "fresh_context"
    ROLL_BACK = "roll_back"
    STOP = "stop"


class RoundChoice(StrEnum):
    """Whether finished work gets another round of revision."""

    ANOTHER = "another"
    HAND_OVER = "hand_over"


Option = TypeVar("Option", bound=StrEnum, covariant=True)


@dataclass(frozen=True, eq=False)
class Question(Generic[Option]):
    id: str
    options: type[Option]
    instructions: str
    criteria: dict[str, str]
    """When each option is the right one."""
    facts: list[str]
    """The parts of the situation that a decider is shown. Servers cut the end, so what matters most is first."""

    def as_choice(self, options: Iterable[str]) -> dict[str, JsonValue]:
        """The question as a decision server takes it."""
        criteria: JsonValue = {option: self.criteria[option] for option in options}
        return {"type": "choice", "instructions": self.instructions, "criteria": criteria}


_WORDING = tomllib.loads((Path(__file__).parent / "prompts" / "questions.toml").read_text(encoding="utf-8"))

THINKING = Question("thinking", ThinkingLevel, **_WORDING["thinking"])
FINISHED = Question("finished", ReplyEnding, **_WORDING["finished"])
PROGRESS = Question("progress", AgentProgress, **_WORDING["progress"])
RECOVERY = Question("recovery", Recovery, **_WORDING["recovery"])
ANOTHER_ROUND = Question("another_round", RoundChoice, **_WORDING["another_round"])

QUESTIONS: dict[str, Question[StrEnum]] = {
    question.id: question for question in (THINKING, FINISHED, PROGRESS, RECOVERY, ANOTHER_ROUND)
}
