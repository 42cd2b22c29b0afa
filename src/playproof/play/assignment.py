"""What an episode is played on: a plain map or a mission, with its words, its objectives and its score."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Protocol

from pydantic import JsonValue

from playproof.runs.records import Record


class Difficulty(StrEnum):
    EASY = "easy"
    NORMAL = "normal"
    HARD = "hard"


class ThingRole(StrEnum):
    """What a thing is to a player."""

    ENEMY = "enemy"
    FRIEND = "friend"
    KEY = "key"
    ITEM = "item"
    """Picked up, then drawn and applied to something."""
    WEAPON = "weapon"
    AMMO = "ammo"
    HEALTH = "health"
    ARMOUR = "armour"
    POWERUP = "powerup"
    PADLOCK = "padlock"
    VEHICLE = "vehicle"
    FIXTURE = "fixture"
    """Stands where it is, to be used, applied to or destroyed: a console, a tank."""
    BARREL = "barrel"
    SCENERY = "scenery"
    """Never mentioned."""


@dataclass(frozen=True)
class ThingKind:
    """What a player would call the things of one engine class."""

    name: str
    role: ThingRole
    carries: str | None = None
    """The class of the key or item that such a character visibly carries."""


@dataclass(frozen=True)
class Place:
    """A name for the area, or the door, that a point lies in."""

    name: str
    x: float
    y: float


@dataclass(frozen=True)
class LevelText:
    """The words of a level. They add to the stock names, and never change how anything works."""

    brief: str
    """One line: where it starts, and roughly how far and in which direction it ends."""
    kinds: Mapping[str, ThingKind] = field(default_factory=dict)
    """By engine class, as the engine spells it."""
    areas: Sequence[Place] = ()
    doors: Sequence[Place] = ()
    rules: Sequence[str] = ()
    """Standing rules about hazards, such as what starts the gas."""


class ObjectiveKind(StrEnum):
    """What must be done to an objective's targets."""

    EXIT = "exit"
    REACH = "reach"
    TAKE = "take"
    DESTROY = "destroy"
    USE = "use"
    APPLY = "apply"
    MEET = "meet"
    PROTECT = "protect"


# Leaving the level is what completes these. Every other objective is done before that.
SETTLED_AT_EXIT = (ObjectiveKind.EXIT, ObjectiveKind.PROTECT)


class ObjectiveState(StrEnum):
    OPEN = "open"
    DONE = "done"
    FAILED = "failed"


class Objective(Record):
    """One thing that the player must do, and how far that has got."""

    id: str
    text: str
    """An order in one line, which calls things and areas by their names in the level's text."""
    aim: ObjectiveKind
    progress: ObjectiveState = ObjectiveState.OPEN
    targets: tuple[str, ...] = ()
    """The engine classes of the things that it is about."""
    item: str | None = None
    """The engine class of the item to apply."""
    place: tuple[float, float] | None = None
    """A point in the area to reach."""


class Hazard(Record):
    """A danger that the player is warned of."""

    text: str
    """Such as "Poison gas is filling the mixing hall"."""
    seconds_left: float | None = None
    """Roughly how long the player has."""


class LevelStatus(Record):
    """The state of a level's objectives and hazards. It lists only the objectives that count."""

    objectives: tuple[Objective, ...]
    completed: bool = False
    failure: str | None = None
    """Why it can no longer be won, as a sentence. It ends the episode."""
    hazards: tuple[Hazard, ...] = ()
    news: tuple[str, ...] = ()
    """What the player noticed since the last review, as sentences."""


@dataclass(frozen=True)
class EngineReport:
    """What the engine shows after an action."""

    tic: int
    messages: Sequence[tuple[int, str]]
    """Each line that the engine printed since the last review, with its tic."""
    health: int
    exited: bool


Referee = Callable[[EngineReport], LevelStatus]
"""The judge of one episode, which is called before the first decision and after every action. It must depend on
nothing but what it is shown, so that a replay agrees."""


@dataclass(frozen=True)
class EngineFiles:
    """What the engine loads."""

    iwad: Path
    pwad: Path | None
    map: str
    skill: int
    """The engine's, from 1 to 5."""


class Assignment(Protocol):
    """A level at one seed and difficulty."""

    @property
    def id(self) -> str:
        """Such as `e1m1`."""

    @property
    def engine_files(self) -> EngineFiles: ...

    @property
    def level_text(self) -> LevelText: ...

    def budget(self) -> int:
        """Decisions, where the profile scales them to the level. A rehearsal never asks."""

    def score(self, status: LevelStatus, game_seconds: float) -> float:
        """From 0 to 100. A rehearsal never asks."""

    def facts(self) -> dict[str, JsonValue]:
        """What the era must hold of the level, such as its season's version. Nothing that varies with the seed."""


class RefereedAssignment(Assignment, Protocol):
    """A map or a written mission, whose mechanics all run in the engine."""

    def referee(self) -> Referee:
        """A fresh one."""
