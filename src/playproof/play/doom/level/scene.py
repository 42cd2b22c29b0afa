"""What the player has seen of a level, as it stands between two actions. Lengths are in map units."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from playproof.play.assignment import ThingKind
from playproof.play.doom.level.effects import MoverKind

TICS_PER_SECOND = 35


class Point(NamedTuple):
    x: float
    y: float
    z: float


@dataclass(frozen=True)
class PlayerState:
    at: Point
    angle: float
    """Degrees anticlockwise from east."""
    area: int
    health: int
    armour: int
    weapon: str | None
    """The engine class of the weapon in hand."""
    ammo: int | None
    """For that weapon. None if it needs none."""
    item: str | None
    """The engine class of the item that has been drawn."""
    carried: Mapping[str, int]
    """How many of each engine class: keys, weapons, ammunition and items."""
    hurting: bool
    """The floor underfoot hurts."""


@dataclass(frozen=True)
class Thing:
    """An object or a character that the player has seen."""

    number: int
    """Lasts the episode."""
    name: str
    """Its engine class."""
    kind: ThingKind
    at: Point
    """Where it was last seen."""
    area: int
    alive: bool
    """False once it is killed or broken."""
    in_sight: bool
    reachable: bool
    """The walker has a route to it just now."""


@dataclass(frozen=True)
class Area:
    """What a player would call a room."""

    number: int
    at: Point
    """A place to stand, near its middle."""
    bounds: tuple[float, float, float, float]
    """West, south, east and north."""
    hurting: bool
    """Most of its floor hurts."""


class WayKind(StrEnum):
    """What a way is, from the side that it is seen from."""

    OPENING = "opening"
    DOOR = "door"
    LIFT = "lift"
    BARRIER = "barrier"
    """A floor that moves for good: bars that sink, a bridge or stairs that rise. Once passable, it is an opening."""
    DROP = "drop"
    """It can be jumped down, but not climbed again."""
    LEDGE = "ledge"
    """Too high to climb."""
    WINDOW = "window"
    TELEPORTER = "teleporter"
    EXIT = "exit"


class Obstacle(StrEnum):
    """Why the walker cannot get through just now."""

    KEY = "key"
    PANEL = "panel"
    """It has no handle, and a panel works it."""
    PADLOCK = "padlock"
    OTHER_SIDE = "other_side"
    """Its only handle is on the far side."""
    ELSEWHERE = "elsewhere"
    """Something else opens it, such as crossing a line somewhere. A mission may say what, in `until`."""
    HEIGHT = "height"
    OBSTACLE = "obstacle"
    """Bars, glass, a gap too narrow, or a thing in the way."""


@dataclass(frozen=True)
class Lock:
    """What bars a way or a panel, and what would open it."""

    bar: Obstacle
    keys: tuple[tuple[str, ...], ...] = ()
    """Engine classes. It takes one from each group; groups that are already met are left out."""
    one_sided: bool = False
    """The far side opens without the key."""
    padlock: int | None = None
    """The number of the thing to shoot."""
    until: str | None = None


@dataclass(frozen=True)
class Way:
    """A way out of `area`. Seen from `to`, it has the same number."""

    number: int
    kind: WayKind
    at: Point
    area: int
    to: int | None
    """None for an exit."""
    rise: float
    """The far side's floor, less this side's."""
    lock: Lock | None
    """None if `go` would get through now, opening its door or riding its lift."""
    shut: bool = False
    """A door that is closed, whether or not it is locked."""
    keys: tuple[tuple[str, ...], ...] = ()
    """The keys that it takes from this side, held or not."""
    panels: tuple[int, ...] = ()
    """The panels that work it, seen or not."""
    open_seconds: float | None = None
    """How long it stays open after a panel is pressed. None if for good."""
    secret: bool = False
    """A door drawn to look like a wall, or the exit to a secret level."""


@dataclass(frozen=True)
class Panel:
    """A switch on a wall that the player has seen."""

    number: int
    at: Point
    """On its wall, at the height of the floor before it."""
    area: int
    move: MoverKind
    shoot: bool
    """It answers to a shot, not a press. `use` and `attack` both work it."""
    presses: int
    spent: bool
    """Pressing it again would do nothing."""
    reachable: bool
    lock: Lock | None = None
    """The keys that it takes and the player lacks."""
    ways: tuple[int, ...] = ()
    """The ways that it works."""
    open_seconds: float | None = None


@dataclass(frozen=True)
class Scene:
    me: PlayerState
    things: tuple[Thing, ...]
    """All that have been seen and not taken, without scenery and shots."""
    ways: tuple[Way, ...]
    """Out of the area that the player is in."""
    panels: Mapping[int, Panel]
    """All that have been seen, by number."""
    visited: tuple[int, ...]
    """The areas that the player has stood in, in order of first visit."""
