"""The site of a generated mission, and what each action costs there. All of it is in the plan that a player is given.

The search for a route, the proof and the game itself all follow these rules.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

CARDS = ("blue", "yellow")
# The colour of the doors that are locked while the alarm sounds.
RED = "red"
ALARM_FACTOR = 2


@dataclass(frozen=True)
class SiteRoom:
    name: str
    theme: str
    wing: int
    cell: tuple[int, int]
    """Its column and row in the whole site."""


@dataclass(frozen=True)
class SiteDoor:
    """A door between two rooms, or the drop from one wing into the next."""

    start: int
    end: int
    one_way: bool = False
    colour: str | None = None
    drop: bool = False

    def other(self, room: int) -> int:
        return self.end if room == self.start else self.start

    def opens_from(self, room: int) -> bool:
        return room == self.start or (room == self.end and not self.one_way)


class FeatureKind(StrEnum):
    RECORD = "record"
    CHOICE = "choice"
    GUARD = "guard"
    FIRST_AID = "first-aid cabinet"
    AMMUNITION = "ammunition chest"
    KEY_BOX = "key box"
    ALARM_PANEL = "alarm panel"


@dataclass(frozen=True)
class SiteFeature:
    """Something in a room that can be dealt with once. All the candidates of one puzzle are one feature."""

    number: int
    kind: FeatureKind
    name: str
    room: int
    health: int = 0
    rounds: int = 0
    """Both are what dealing with it adds, so a guard's rounds are negative."""
    shot: int = 0
    """The health that a living guard takes from a player who leaves the room."""
    card: str | None = None
    raises_alarm: bool = False
    decisions: int = 1
    puzzle: int | None = None
    needs: int = 0
    """The records that a choice cannot be worked out without, as one bit for each feature."""

    @property
    def bit(self) -> int:
        return 1 << self.number


class SiteState(NamedTuple):
    room: int
    done: int = 0
    """One bit for each feature that has been dealt with."""
    alarm: bool = False
    health: int = 0
    rounds: int = 0


@dataclass(frozen=True)
class Site:
    rooms: tuple[SiteRoom, ...]
    doors: tuple[SiteDoor, ...]
    features: tuple[SiteFeature, ...]
    start: int
    exit: int

    @cached_property
    def doors_of(self) -> list[list[SiteDoor]]:
        return [[door for door in self.doors if room in (door.start, door.end)] for room in range(len(self.rooms))]

    @cached_property
    def features_of(self) -> list[list[SiteFeature]]:
        return [[feature for feature in self.features if feature.room == room] for room in range(len(self.rooms))]

    @cached_property
    def _card_bits(self) -> dict[str, int]:
        return {feature.card: feature.bit for feature in self.features if feature.card}

    def cards(self, state: SiteState) -> Iterator[str]:
        return (card for card, bit in self._card_bits.items() if state.done & bit)

    def barred(self, state: SiteState, door: SiteDoor) -> str | None:
        """Why the door cannot be passed just now."""
        if not door.opens_from(state.room):
            return "too high to climb" if door.drop else "no handle on this side"
        if door.colour == RED:
            return "locked while the alarm sounds" if state.alarm else None
        if door.colour and not state.done & self._card_bits[door.colour]:
            return f"locked without the {door.colour} keycard"
        return None

    def through(self, state: SiteState, door: SiteDoor) -> SiteState:
        shot = sum(each.shot for each in self.features_of[state.room] if not state.done & each.bit)
        health = state.health - shot * (ALARM_FACTOR if state.alarm else 1)
        return SiteState(door.other(state.room), state.done, state.alarm, health, state.rounds)

    def dealt_with(self, state: SiteState, feature: SiteFeature) -> SiteState:
        if state.done & feature.bit or (feature.kind is FeatureKind.ALARM_PANEL and not state.alarm):
            return state
        alarm = feature.raises_alarm or (state.alarm and feature.kind is not FeatureKind.ALARM_PANEL)
        done = state.done | feature.bit
        return SiteState(state.room, done, alarm, state.health + feature.health, state.rounds + feature.rounds)

    def after(self, state: SiteState, step: SiteDoor | SiteFeature) -> SiteState:
        return self.through(state, step) if isinstance(step, SiteDoor) else self.dealt_with(state, step)
