"""What every kind of puzzle supplies."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from random import Random
from typing import Generic, TypeVar

Meaning = TypeVar("Meaning")
Solution = Mapping[str, int]
"""All that a puzzle's lines settle, such as each person's shift."""


class PuzzleSize(IntEnum):
    """The index into each kind's own list of sizes."""

    SMALL = 0
    MEDIUM = 1
    LARGE = 2
    HUGE = 3
    EXTREME = 4


@dataclass(frozen=True)
class PuzzleLine(Generic[Meaning]):
    """A sentence of a record, and what it means to the solver."""

    text: str
    meaning: Meaning


class Puzzle(ABC, Generic[Meaning]):
    """A question whose answer is some of its candidates. Each kind is made from a `Random` and a `PuzzleSize`."""

    topic: str
    """What its records and its objective are called."""
    look: str
    """How its candidates are drawn in the game."""
    ordered = False
    """Whether the order of the answer matters."""
    picks = 1
    """How many candidates the answer has."""
    candidates: Sequence[str]
    goal: str
    premise: str
    """What the briefing says of it."""
    lines: Sequence[PuzzleLine[Meaning]]
    """The true lines, which have exactly one solution."""
    solution: Solution

    @abstractmethod
    def other_line(self, random: Random, number: int) -> PuzzleLine[Meaning]:
        """A line that could stand in the place of one, counted from zero."""

    @abstractmethod
    def solve(self, meanings: Sequence[Meaning]) -> list[Solution]:
        """What fits these lines. It may stop at two solutions."""

    @abstractmethod
    def answer(self, solution: Solution) -> tuple[str, ...]:
        """The candidates to use."""

    @abstractmethod
    def claim(self, name: str, value: int) -> str:
        """One entry of a solution, as a clause that can follow "if"."""
