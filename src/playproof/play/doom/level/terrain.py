"""All that can be known of a map before it is played, short of what a player would call its parts."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from playproof.play.doom.engine.definitions import Actor, Keys
from playproof.play.doom.level.arrays import Array, norm
from playproof.play.doom.level.effects import MoverKind
from playproof.play.doom.level.ground import HEIGHT, STEP, Ground
from playproof.play.doom.level.layout import Activation, MapGeometry
from playproof.play.doom.level.raster import Raster
from playproof.play.doom.level.scene import Point
from playproof.play.doom.level.stands import Stands
from playproof.play.doom.level.triggers import LINTEL, Trigger, destinations, find_triggers

PLAYER_START = 1
# Beyond any height in a map.
FAR = 1e6
# The engine lowers the floors with this tag, or opens them as doors, when a map's bosses die.
BOSS_TAG = 666


class PlacedActor(NamedTuple):
    """A thing where the map puts it."""

    actor: Actor
    x: float
    y: float
    z: float


@dataclass(frozen=True, eq=False)
class MachineryState:
    """How the machinery stands, or will once it has stopped."""

    floor: Array
    """Of each sector, and then of each prop. A lift counts as being at the top."""
    ceiling: Array
    keys: frozenset[str] = frozenset()
    spent: frozenset[int] = frozenset()
    """Triggers that worked once."""
    running: frozenset[int] = frozenset()
    """Lifts that are on their way, and need no call."""

    @property
    def identity(self) -> tuple[object, ...]:
        return self.floor.tobytes(), self.ceiling.tobytes(), self.keys, self.spent, self.running


class Terrain:
    """A map's ground, triggers and placed things."""

    def __init__(self, layout: MapGeometry, actors: Mapping[int, Actor], locks: Mapping[int, Keys], skill: int) -> None:
        self.layout = layout
        self.sectors = len(layout.floor)
        raster = Raster(layout)
        under = raster.sector[raster.square(np.array([(spawn.x, spawn.y) for spawn in layout.spawns]))]
        self.things: list[PlacedActor] = []
        start = None
        for spawn, sector in zip(layout.spawns, under, strict=True):
            if spawn.number == PLAYER_START and sector >= 0:
                start = Point(spawn.x, spawn.y, float(layout.floor[sector]))
            elif (actor := actors.get(spawn.number)) and spawn.skills[skill - 1] and sector >= 0:
                z = layout.ceiling[sector] - actor.height if actor.hanging else layout.floor[sector]
                if not actor.hanging or z - layout.floor[sector] < HEIGHT + STEP:
                    self.things.append(PlacedActor(actor, spawn.x, spawn.y, float(z)))
        if not start:
            raise ValueError("it has no place for the player to start")
        self.start = start
        self.triggers = find_triggers(layout, locks, under)
        self.keys = frozenset(key for trigger in self.triggers for group in trigger.keys for key in group)
        self.movers: dict[int, list[Trigger]] = {}
        """The triggers that move each sector."""
        for trigger in self.triggers:
            for sector in trigger.sectors:
                self.movers.setdefault(sector, []).append(trigger)

        solid = [thing for thing in self.things if thing.actor.solid and not thing.actor.monster]
        self.props = [thing for thing in solid if thing.actor.shootable]
        posts = [thing for thing in solid if not thing.actor.shootable]
        self.ground = Ground(layout, raster, self.triggers, _footprints(posts), _footprints(self.props))
        self.stands = Stands(layout, self.ground, self.triggers)
        far = np.full(len(self.props), FAR)
        self.first = MachineryState(np.concatenate([layout.floor, far]), np.concatenate([layout.ceiling, far]))
        self.first_floors = self.ground.floors(np.concatenate([layout.floor, -far]))
        """Of each patch, without props."""
        self.landing = np.full(len(self.triggers), -1)
        """The patch that each teleporter leads to."""
        for trigger in self.triggers:
            if trigger.destination and (cell := self.cell_of(*trigger.destination)) is not None:
                self.landing[trigger.number] = self.ground.patch[cell]
        self.ends = np.array([trigger.move is MoverKind.EXIT for trigger in self.triggers], bool)
        self.crossed = [trigger for trigger in self.triggers if trigger.how is Activation.CROSS]

    def worked_by(self, *moves: MoverKind) -> Array:
        """Which sectors have a trigger of these kinds."""
        worked = np.zeros(len(self.first.floor), bool)
        worked[[sector for it in self.triggers if it.move in moves for sector in it.sectors]] = True
        return worked

    def sector_at(self, x: float, y: float) -> int:
        """-1 outside the map."""
        raster = self.ground.raster
        return int(raster.sector[raster.square(np.array([x, y]))])

    def cell_of(self, x: float, y: float, reach: float = 24) -> int | None:
        """The nearest cell, and on the point's own storey if there is one."""
        cells = self.ground.cells_near(x, y, reach)
        if not len(cells):
            return None
        rise = np.abs(self.first_floors[self.ground.patch[cells]] - self.layout.floor[self.sector_at(x, y)])
        return int(cells[np.argmin(norm(self.ground.xy[cells] - (x, y)) + 2 * reach * (rise > STEP))])

    def middle_of(self, trigger: Trigger) -> Array:
        middle: Array = (self.layout.start[trigger.line] + self.layout.end[trigger.line]) / 2
        return middle

    def extremes(self) -> tuple[Array, Array, Array]:
        """The lowest floor, highest floor and highest ceiling that each sector can come to have."""
        layout = self.layout
        low, high, top = layout.floor.copy(), layout.floor.copy(), layout.ceiling.copy()
        for trigger in self.triggers * 2:
            for floor in (layout.floor, low, high):
                for sector, bottom, roof in list(destinations(layout, trigger, floor, top)):
                    low[sector], high[sector] = min(low[sector], bottom), max(high[sector], bottom)
                    top[sector] = max(top[sector], roof)
        sunk = (layout.tag == BOSS_TAG) | self.worked_by(MoverKind.SHUTTLE)[: self.sectors]
        low[sunk] = np.minimum(low, layout.lowest_around(low))[sunk]
        # A script, or a death, may open a shut sector that no line names.
        shut = (layout.tag > 0) & (top <= low)
        top[shut] = np.maximum(top, layout.lowest_around(top) - LINTEL)[shut]
        return low, high, top


def _footprints(things: list[PlacedActor]) -> Array:
    return np.array([(thing.x, thing.y, thing.actor.radius) for thing in things], float).reshape(-1, 3)
