"""Follows the doors, lifts and floors from one snapshot to the next, and says how they will stand once they stop."""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

from playproof.play.doom.level.arrays import Array, cross
from playproof.play.doom.level.effects import MoverKind
from playproof.play.doom.level.level import Level
from playproof.play.doom.level.terrain import FAR, MachineryState
from playproof.play.doom.level.triggers import LINTEL, Trigger, destinations

# A lift that has stayed down this much longer than it should is not coming back.
OVERDUE = 40


class Machinery:
    def __init__(self, level: Level) -> None:
        self._terrain = terrain = level.terrain
        self._count = count = terrain.sectors
        self.floor, self.ceiling = terrain.first.floor.copy(), terrain.first.ceiling.copy()
        """Of each sector and prop, at the last snapshot."""
        self._rest, self._highest = self.floor.copy(), self.ceiling.copy()
        self._lifts, self._shuttles = terrain.worked_by(MoverKind.LIFT), terrain.worked_by(MoverKind.SHUTTLE)
        self.crushers = terrain.worked_by(MoverKind.CRUSH)
        self._doors = terrain.worked_by(MoverKind.OPEN, MoverKind.CLOSE)
        self._doors[[seal.sector for seal in level.legend.seals]] = True
        self._doors[:count] |= terrain.layout.ceiling <= terrain.layout.floor
        self._waits = np.zeros(len(self.floor))
        for trigger in terrain.triggers:
            if trigger.move is MoverKind.LIFT:
                self._waits[list(trigger.sectors)] = np.maximum(self._waits[list(trigger.sectors)], trigger.wait)
        self._floor_moved = np.full(len(self.floor), -FAR)
        self.climb = np.zeros(len(self.floor))
        """How far each floor rose between the last two snapshots."""
        self.lift = np.zeros(len(self.floor))
        """The same of each ceiling."""
        self.running = np.zeros(len(self.floor), bool)
        """The lifts that are on their way."""
        self.changes = 0
        """Goes up whenever a snapshot differs from the one before."""
        self.worked: Counter[int] = Counter()
        """How often each trigger has been set off."""
        self.duds: set[int] = set()
        """Teleporters that were stepped on, and did nothing."""
        self._lines = [trigger.line for trigger in terrain.crossed]

    def update(self, tic: int, floors: Array, ceilings: Array, props: Sequence[bool]) -> None:
        """`props` says which still stand where the map put them."""
        floor = np.concatenate([floors, np.where(props, FAR, -FAR)])
        ceiling = np.concatenate([ceilings, self.ceiling[self._count :]])
        self.climb, self.lift = floor - self.floor, ceiling - self.ceiling
        self.floor, self.ceiling = floor, ceiling
        self.changes += bool(self.climb.any() or self.lift.any())
        self._highest = np.maximum(self._highest, ceiling)
        self._floor_moved[self.climb != 0] = tic
        self.running = self._lifts & (floor < self._rest) & (tic - self._floor_moved <= self._waits + OVERDUE)
        self.running |= self._shuttles & (self._floor_moved >= 0)
        self._rest = np.where(self.running, np.maximum(self._rest, floor), floor)

    def note_strides(self, strides: Sequence[tuple[float, float, float, float]]) -> None:
        """Counts the lines that the player has set off by crossing them."""
        layout, steps = self._terrain.layout, np.array(strides).reshape(-1, 1, 4)
        here, there, start, end = steps[..., :2], steps[..., 2:], layout.start[self._lines], layout.end[self._lines]
        in_front = cross(end - start, here - start) < 0
        crossing = in_front != (cross(end - start, there - start) < 0)
        crossing &= cross(there - here, start - here) * cross(there - here, end - here) <= 0
        for step, line in np.argwhere(crossing).tolist():
            trigger = self._terrain.crossed[line]
            self.worked[trigger.number] += bool(trigger.move is not MoverKind.TELEPORT or in_front[step, line])

    def spent(self, trigger: Trigger) -> bool:
        return trigger.number in self.duds or (not trigger.repeats and self.worked[trigger.number] > 0)

    @property
    def unsettled(self) -> bool:
        """A floor or a ceiling was last seen on its way to a height that only waiting will show."""
        count = self._count
        floors = self.climb * ~(self._lifts | self._shuttles)
        return bool(floors[:count].any() or (self.lift * ~(self._doors | self.crushers)).any())

    def state(self, carried: Collection[str]) -> MachineryState:
        terrain, count = self._terrain, self._count
        floor, ceiling = self._rest.copy(), np.where(self.crushers, self._highest, self.ceiling)
        for sector in np.flatnonzero(self.running & self._shuttles).tolist():
            floor[sector] = max(floor[sector], *floor[terrain.layout.neighbours(sector)])
        opening, closing = self._doors & (self.lift > 0), self._doors & (self.lift < 0) & ~self.crushers
        if opening.any():
            opened = np.maximum(terrain.layout.lowest_around(ceiling) - LINTEL, ceiling[:count])
            ceiling[opening] = opened[opening[:count]]
        ceiling[closing] = floor[closing]
        return MachineryState(
            floor,
            ceiling,
            frozenset(terrain.keys.intersection(carried)),
            frozenset(number for number in {*self.worked, *self.duds} if self.spent(terrain.triggers[number])),
            frozenset(np.flatnonzero(self.running).tolist()),
        )

    def would_move(self, trigger: Trigger) -> bool:
        """Whether setting it off now would show."""
        moved = destinations(self._terrain.layout, trigger, self.floor, self.ceiling)
        return any(not (self.running[sector] or self.climb[sector] or self.lift[sector]) for sector, _, _ in moved)
