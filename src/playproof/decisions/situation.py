"""What is known when a question is put, and the words in which a decider is told it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from pydantic import Field

from playproof.config.datafiles import Strict
from playproof.config.templates import Prompts
from playproof.decisions.questions import RECOVERY, Question, Recovery
from playproof.errors import HarnessError

PROMPTS = Prompts("playproof.decisions")

Probabilities = dict[str, float]
"""A decider's answer: the probability of every open option. They add up to 1."""


class StepSummary(Strict):
    """A tool call and what came of it."""

    tool: str
    target: str = ""
    failed: bool = False
    result: str = ""


class Situation(Strict):
    turn: int = 1
    minutes_left: float | None = Field(default=None, allow_inf_nan=True)
    reply: str = ""
    steps: tuple[StepSummary, ...] = ()
    """The latest few, oldest first."""
    todo: tuple[str, ...] = ()
    signals: tuple[str, ...] = ()
    """What the loop guard has noticed."""
    failing: tuple[str, ...] = ()
    passed: int | None = None
    """How many checks the latest verified version passed."""
    best_passed: int | None = None
    minutes_since_gain: float = 0
    recoveries: tuple[Recovery, ...] = ()
    """Those tried since the last gain."""
    can_roll_back: bool = False
    round_minutes: float | None = None
    rounds_without_gain: int = 0


@dataclass(frozen=True)
class PosedQuestion:
    """A question, put in a situation."""

    question: Question[StrEnum]
    situation: Situation

    @cached_property
    def criteria(self) -> dict[str, str]:
        """The options that are open, each with when it is right."""
        barred = Recovery.ROLL_BACK if self.question is RECOVERY and not self.situation.can_roll_back else None
        return {option: when for option, when in self.question.criteria.items() if option != barred}

    @cached_property
    def state(self) -> str:
        return PROMPTS.render("state", facts=self.question.facts, now=self.situation)

    def weigh(self, weights: Mapping[str, object]) -> Probabilities:
        """From weights that a model or a server gave, which may name other things or be no numbers at all."""
        given = {option: weights.get(option) for option in self.criteria}
        usable = {
            option: float(weight) if isinstance(weight, int | float) and 0 < weight < math.inf else 0.0
            for option, weight in given.items()
        }
        if not (total := sum(usable.values())):
            raise HarnessError(f"The answer names none of {', '.join(self.criteria)}.")
        return {option: round(weight / total, 4) for option, weight in usable.items()}


def likeliest(probabilities: Probabilities) -> str:
    return max(probabilities, key=probabilities.__getitem__)
