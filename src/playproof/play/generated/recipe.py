"""What a generated mission is drawn from: its recipe file, and the sizes of each difficulty."""

from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from typing import Annotated, Literal

from pydantic import Field

from playproof.config.datafiles import Strict, parse_toml, validate
from playproof.play.assignment import Difficulty
from playproof.play.doom.missions.mission import SeasonName, Sentence, Sky
from playproof.play.generated.puzzles.puzzle import PuzzleSize


class PuzzleKind(StrEnum):
    ROSTER = "roster"
    VALVES = "valves"
    LOCKERS = "lockers"
    BREAKERS = "breakers"
    WITNESSES = "witnesses"


class MissionRecipe(Strict):
    """A mission file of format 2, which leaves the areas, things and objectives to the seed."""

    format: Literal[2]
    title: Sentence
    brief: Sentence
    sky: Sky = "overcast"
    season: SeasonName | None = None
    """The private season that it is pooled into."""
    secret: str = ""
    """Mixed into the seed, so that nobody can draw the mission without the file."""
    puzzles: Annotated[tuple[PuzzleKind, ...], Field(min_length=1)] = tuple(PuzzleKind)
    guards: float = Field(default=0.55, ge=0.3, le=0.8)
    """The share of rooms that are guarded."""
    one_way: float = Field(default=0.45, ge=0, le=0.7)
    """The chance that a door is made one-way, if every room can then still be reached."""
    alarms: float = Field(default=0.3, ge=0, le=0.7)
    """The share of guards and objectives that raise the alarm."""


@lru_cache(maxsize=16)
def read_recipe(text: str, origin: str) -> MissionRecipe:
    return validate(parse_toml(text, origin), MissionRecipe, origin)


@dataclass(frozen=True)
class MissionTier:
    """How large and how tight the missions of one difficulty are."""

    wings: int
    columns: int
    rows: int
    cards: int
    puzzles: tuple[PuzzleSize, ...]
    records: int
    """For each puzzle."""
    amended_lines: int
    """For each puzzle."""
    chained: bool
    """Whether amendments have conditions, which turn on earlier puzzles."""
    spare_decisions: int
    spare_health: int
    spare_rounds: int
    """Each is what the player has beyond the needs of the proved route."""


TIERS = {
    Difficulty.EASY: MissionTier(
        wings=1, columns=3, rows=3, cards=1, records=2, amended_lines=0, chained=False,
        puzzles=(PuzzleSize.SMALL,) * 2,
        spare_decisions=25, spare_health=50, spare_rounds=8,
    ),
    Difficulty.NORMAL: MissionTier(
        wings=2, columns=3, rows=3, cards=1, records=2, amended_lines=2, chained=False,
        puzzles=(PuzzleSize.MEDIUM, PuzzleSize.MEDIUM, PuzzleSize.LARGE),
        spare_decisions=8, spare_health=15, spare_rounds=3,
    ),
    Difficulty.HARD: MissionTier(
        wings=2, columns=5, rows=4, cards=2, records=3, amended_lines=6, chained=True,
        puzzles=(PuzzleSize.LARGE, PuzzleSize.LARGE, PuzzleSize.HUGE, PuzzleSize.EXTREME, PuzzleSize.EXTREME),
        spare_decisions=0, spare_health=0, spare_rounds=0,
    ),
}  # fmt: skip
