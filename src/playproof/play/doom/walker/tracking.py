"""Every thing in the level that a player would name, and which of them the player has seen."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from playproof.play.assignment import ThingKind, ThingRole
from playproof.play.doom.engine.definitions import Actor
from playproof.play.doom.engine.doom import EngineObject
from playproof.play.doom.level.kinds import PICKUPS, STOCK
from playproof.play.doom.level.level import Level
from playproof.play.doom.level.scene import Point

# A prop that has been pushed further than this no longer blocks the place where the map put it.
NUDGED = 12


@dataclass(eq=False)
class TrackedThing:
    """A thing in the level, followed from one reading of the engine to the next."""

    number: int
    name: str
    kind: ThingKind
    actor: Actor
    at: Point
    """Where it really is."""
    home: Point
    alive: bool = True
    seen_at: Point | None = None
    in_sight: bool = False

    @property
    def pickup(self) -> bool:
        return self.kind.role in PICKUPS

    @property
    def middle(self) -> Point:
        return Point(self.at.x, self.at.y, self.at.z + 0.6 * self.actor.height)

    @property
    def awake(self) -> bool:
        return self.at[:2] != self.home[:2]


class ThingTracker:
    def __init__(self, level: Level, kinds: Mapping[str, ThingKind]) -> None:
        self._level = level
        self._kinds = {name.lower(): kind for name, kind in {**STOCK, **kinds}.items()}
        self._actors = {name.lower(): actor for name, actor in level.actors.items()}
        self._objects: set[EngineObject] = set()
        self._by_id: dict[int, TrackedThing] = {}
        self._numbered = 0
        self.things: dict[int, TrackedThing] = {}
        """By number, without those that have been picked up."""
        self.taken: list[str] = []
        self.fallen: list[int] = []

    def kind(self, name: str) -> ThingKind:
        """A WAD's own class is called by its name, if it is something that matters."""
        if (key := name.lower()) not in self._kinds:
            actor = self._actors.get(key, Actor(name))
            role = ThingRole.SCENERY
            if name in self._level.terrain.keys:
                role = ThingRole.KEY
            elif actor.monster or actor.shootable:
                role = ThingRole.ENEMY if actor.monster else ThingRole.FIXTURE
            self._kinds[key] = ThingKind(name, role)
        return self._kinds[key]

    def update(self, objects: Sequence[EngineObject]) -> None:
        now = set(objects)
        changed, gone = now - self._objects, self._objects - now
        self._objects = now
        vanished = {it.id for it in gone} - {it.id for it in changed}
        for it in sorted(changed, key=lambda it: (math.dist((it.x, it.y), self._level.start[:2]), it.id)):
            at = Point(it.x, it.y, it.z)
            if tracked := self._by_id.get(it.id):
                tracked.at = at
                self._mark(tracked, alive=it.name == tracked.name)
            elif (kind := self.kind(it.name)).role is not ThingRole.SCENERY:
                if heir := self._inherit(it, kind, vanished):
                    self._by_id[it.id] = heir
                    continue
                self._numbered += 1
                actor = self._actors.get(it.name.lower(), Actor(it.name))
                self.things[self._numbered] = self._by_id[it.id] = TrackedThing(
                    self._numbered, it.name, kind, actor, at, at
                )
        for number in sorted(vanished):
            if not (tracked := self._by_id.pop(number, None)):
                continue
            if tracked.pickup:
                self.taken.append(self.things.pop(tracked.number).name)
                tracked.alive = False
            self._mark(tracked, alive=False)

    def _inherit(self, it: EngineObject, kind: ThingKind, vanished: set[int]) -> TrackedThing | None:
        """A character or a fixture that has been used gives way to another class, which keeps its number."""
        for number in sorted(vanished & self._by_id.keys()):
            tracked = self._by_id[number]
            if tracked.kind.role is kind.role and not tracked.pickup and tracked.at[:2] == (it.x, it.y):
                tracked.name, tracked.kind = it.name, kind
                return self._by_id.pop(number)
        return None

    def _mark(self, tracked: TrackedThing, *, alive: bool) -> None:
        if tracked.alive and not alive:
            self.fallen.append(tracked.number)
        tracked.alive = alive

    @cached_property
    def props(self) -> list[TrackedThing | None]:
        """In the terrain's order."""
        solid = {(it.home.x, it.home.y): it for it in self.things.values() if it.actor.shootable}
        return [solid.get((prop.x, prop.y)) for prop in self._level.terrain.props]

    def standing_props(self) -> list[bool]:
        return [bool(it and it.alive and math.dist(it.at[:2], it.home[:2]) <= NUDGED) for it in self.props]

    def living(self, *roles: ThingRole) -> list[TrackedThing]:
        return [tracked for tracked in self.things.values() if tracked.alive and tracked.kind.role in roles]

    def obstacles(self) -> list[tuple[float, float, float]]:
        """What is solid and is not where the terrain has it, as x, y and radius."""
        solid = (it for it in self.things.values() if it.alive and it.actor.solid and (it.actor.monster or it.awake))
        return [(it.at.x, it.at.y, it.actor.radius) for it in solid]
