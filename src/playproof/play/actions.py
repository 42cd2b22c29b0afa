"""What a player can do. An action prints as the command that asks for it."""

import re
from enum import StrEnum
from typing import Annotated, Literal, Self

from pydantic import Field

from playproof.runs.records import Record

# Longer than any door or lift takes, and short enough that one reply cannot waste minutes of play.
LONGEST_WAIT_SECONDS = 30.0
# The engine's coordinates are 16-bit.
Coordinate = Annotated[float, Field(ge=-32768, le=32768, allow_inf_nan=False)]


class RefKind(StrEnum):
    """What an id names. The value is the id's first letter."""

    THING = "t"
    WAY = "w"
    PANEL = "p"


class Ref(Record):
    """The id of a thing, a way out or a panel, such as `t12`."""

    sort: RefKind
    number: int

    def __str__(self) -> str:
        return f"{self.sort}{self.number}"

    @classmethod
    def read(cls, word: str) -> Self | None:
        found = re.fullmatch(r"([twp])([0-9]{1,9})", word.lower())
        return cls(sort=RefKind(found[1]), number=int(found[2])) if found else None


def thing(number: int) -> Ref:
    return Ref(sort=RefKind.THING, number=number)


def way(number: int) -> Ref:
    return Ref(sort=RefKind.WAY, number=number)


def panel(number: int) -> Ref:
    return Ref(sort=RefKind.PANEL, number=number)


class Walk(Record):
    """Walk to a point."""

    do: Literal["walk"] = "walk"
    x: Coordinate
    y: Coordinate
    z: Coordinate | None = None

    def __str__(self) -> str:
        return " ".join(["walk", *(f"{value:g}" for value in (self.x, self.y, self.z) if value is not None)])


class Approach(Record):
    """Walk to a thing (which picks it up), a panel or a doorway."""

    do: Literal["approach"] = "approach"
    target: Ref

    def __str__(self) -> str:
        return f"walk {self.target}"


class Go(Record):
    """Go through a way out, opening its door or riding its lift, and stop just inside."""

    do: Literal["go"] = "go"
    target: Ref

    def __str__(self) -> str:
        return f"go {self.target}"


class Use(Record):
    """Walk up to a panel, a door or a thing and press it once. With no target, press whatever is straight ahead."""

    do: Literal["use"] = "use"
    target: Ref | None = None

    def __str__(self) -> str:
        return f"use {self.target}" if self.target else "use"


class Attack(Record):
    """Fire at a thing until it is down, or at a panel."""

    do: Literal["attack"] = "attack"
    target: Ref

    def __str__(self) -> str:
        return f"attack {self.target}"


class Draw(Record):
    """Take a carried item or weapon in hand, by the name that the player is told."""

    do: Literal["draw"] = "draw"
    item: str

    def __str__(self) -> str:
        return f"draw {self.item}"


class Apply(Record):
    """Walk up to something and use the item in hand on it, having drawn `item` if one is named."""

    do: Literal["apply"] = "apply"
    target: Ref
    item: str | None = None

    def __str__(self) -> str:
        return f"apply {self.item} to {self.target}" if self.item else f"apply {self.target}"


class Wait(Record):
    """Stand still for some seconds of game time."""

    do: Literal["wait"] = "wait"
    seconds: float = Field(default=1.0, gt=0, le=LONGEST_WAIT_SECONDS)

    def __str__(self) -> str:
        return f"wait {self.seconds:g}"


class Malformed(Record):
    """What a player said in place of an action. It costs a decision, and `problem` is told back."""

    do: Literal["malformed"] = "malformed"
    problem: str

    def __str__(self) -> str:
        return "(no action)"


Action = Annotated[Walk | Approach | Go | Use | Attack | Draw | Apply | Wait | Malformed, Field(discriminator="do")]
