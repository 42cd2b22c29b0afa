"""A map's lines, sectors and things, in the same terms whichever format they were saved in."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

import numpy as np

from playproof.play.doom.level.arrays import Array, distinct, starts


class Activation(Enum):
    """What sets a line off."""

    USE = auto()
    CROSS = auto()
    SHOOT = auto()


class Special(NamedTuple):
    """What a line does, by the engine's name for it."""

    line: int
    name: str
    args: tuple[int, ...]
    how: Activation
    repeats: bool
    lock: int = 0
    wait: int | None = None
    """Tics, in place of those in `args`."""


class Spawn(NamedTuple):
    """A thing as the map lists it."""

    number: int
    """Its type in an editor."""
    x: float
    y: float
    tid: int
    skills: tuple[bool, ...]
    """Whether it is there in a game for one player, at each of the five skills."""


@dataclass(frozen=True)
class MapGeometry:
    """A map's lines and sectors as parallel arrays, with its specials and things."""

    start: Array
    """Of each line, as are the next five. Its front is on the right, going from `start` to `end`."""
    end: Array
    front: Array
    back: Array
    """-1 for a wall."""
    blocking: Array
    secret: Array
    floor: Array
    """Of each sector, as are the next five."""
    ceiling: Array
    tag: Array
    hurts: Array
    flat: Array
    """The floor's texture."""
    specials: list[Special]
    spawns: list[Spawn]

    @cached_property
    def _adjacency(self) -> tuple[Array, Array]:
        """A sector with no neighbour is given itself."""
        count = len(self.floor)
        joins = (self.back >= 0) & (self.back != self.front)
        front, back = self.front[joins], self.back[joins]
        alone = np.setdiff1d(np.arange(count), np.concatenate([front, back]))
        pairs = distinct(np.concatenate([front * count + back, back * count + front, alone * (count + 1)]))
        return starts(pairs // count, count), pairs % count

    def neighbours(self, sector: int) -> Array:
        first, others = self._adjacency
        return others[first[sector] : first[sector + 1]]

    def lowest_around(self, heights: Array) -> Array:
        """For each sector, the least of its neighbours' heights."""
        first, others = self._adjacency
        return np.minimum.reduceat(heights[others], first[:-1])

    def opening(self, lines: Array, floor: Array, ceiling: Array) -> tuple[Array, Array]:
        """The bottom and top of the gap in each line. A wall has none."""
        front, back = self.front[lines], self.back[lines]
        top = np.where(back < 0, -np.inf, np.minimum(ceiling[front], ceiling[back]))
        return np.maximum(floor[front], floor[back]), top
