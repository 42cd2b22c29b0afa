"""A plain map as an assignment: its one objective is to leave it."""

import hashlib
import math
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pydantic import JsonValue

from playproof.errors import UsageError
from playproof.play.assignment import (
    Difficulty,
    EngineFiles,
    EngineReport,
    LevelStatus,
    LevelText,
    Objective,
    ObjectiveKind,
    ObjectiveState,
    Referee,
)
from playproof.play.doom.level.level import read_level
from playproof.play.doom.level.wads import Wad, stock_iwad

SKILLS = {Difficulty.EASY: 2, Difficulty.NORMAL: 3, Difficulty.HARD: 4}
BUDGET = 300
DIRECTIONS = ("east", "north-east", "north", "north-west", "west", "south-west", "south", "south-east")


def heading(start: tuple[float, ...], end: tuple[float, ...]) -> str:
    """Roughly how far and in which direction, as a briefing would put it."""
    east, north = end[0] - start[0], end[1] - start[1]
    direction = DIRECTIONS[round(math.degrees(math.atan2(north, east)) / 45) % 8]
    return f"about {max(round(math.hypot(east, north), -2), 100):.0f} to the {direction}"


def _review(engine_report: EngineReport) -> LevelStatus:
    progress = ObjectiveState.DONE if engine_report.exited else ObjectiveState.OPEN
    leave = Objective(id="exit", text="Find the exit, and leave the level.", aim=ObjectiveKind.EXIT, progress=progress)
    return LevelStatus(objectives=(leave,), completed=engine_report.exited)


@dataclass(frozen=True)
class PlainMap:
    id: str
    engine_files: EngineFiles
    wad: Path | None

    @cached_property
    def level_text(self) -> LevelText:
        level = read_level(self.engine_files)
        start = f"You started at ({round(level.start.x)}, {round(level.start.y)})."
        if not level.exits:
            return LevelText(brief=f"{start} This level has no marked exit: it ends when its strongest enemy is dead.")
        return LevelText(brief=f"{start} The exit is {heading(level.start, level.exits[0])} of there.")

    def referee(self) -> Referee:
        return _review

    def budget(self) -> int:
        return BUDGET

    def score(self, status: LevelStatus, game_seconds: float) -> float:
        return 100.0 if status.completed else 0.0

    def facts(self) -> dict[str, JsonValue]:
        if not self.wad:
            return {"maps": "Freedoom"}
        with self.wad.open("rb") as file:
            return {"maps": self.wad.name, "wad": hashlib.file_digest(file, "sha256").hexdigest()[:16]}


def open_map(name: str, wad: Path | None, difficulty: Difficulty) -> PlainMap:
    """A WAD that is not a whole game is played over Freedoom."""
    name = name.lower()
    if wad:
        opened = Wad(wad)
        if name not in opened.maps:
            raise UsageError(f"{wad} has no map '{name}'. Its maps are: {', '.join(opened.maps) or 'none'}.")
        if opened.is_iwad:
            return PlainMap(name, EngineFiles(wad, None, name, SKILLS[difficulty]), wad)
    return PlainMap(name, EngineFiles(stock_iwad(name), wad, name, SKILLS[difficulty]), wad)
