"""The line to steer along: it keeps clear of walls, brinks and bodies where it can, and slows where it cannot."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from playproof.play.doom.level.arrays import Array, shortest
from playproof.play.doom.level.ground import STEP, Ground
from playproof.play.doom.level.moves import DROP_COST, HURT_FACTOR
from playproof.play.doom.level.raster import CELL, RADIUS
from playproof.play.doom.walker.pace import BRAKE, CRUISE

Spot = tuple[float, float]
# The first four are in the order of `Ground.beside`. Each diagonal lies between one of them and the next.
SIDES = ((1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1))
LENGTHS = np.hypot(*np.array(SIDES).T)
SIDE_OF = np.zeros((3, 3), int)
SIDE_OF[tuple(np.array(SIDES).T)] = range(len(SIDES))
# What a cell costs at the very edge of the floor, and at one and two cells in from it.
MARGINS = (3.5, 1.8, 1.25)
OBSTACLE_FACTOR = 40
BRINK_SPEED, DROP_SPEED = 7.0, 4.5
# How much sideways speed a corner may leave to be lost, with room to spare and without.
LOOSE_TURN, TIGHT_TURN = 6.5, 3.5


@dataclass(frozen=True)
class WalkPath:
    points: list[Spot]
    limits: list[float]
    """The speed at each point."""
    caps: list[float]
    """The speed from each point to the next."""
    edges: Array
    """Those that it takes, in order."""

    @classmethod
    def through(cls, points: list[Spot], caps: list[float], turns: list[float], edges: Array) -> "WalkPath":
        limits = [0.0] * len(points)
        for index in range(len(points) - 2, 0, -1):
            before, here, after = points[index - 1 : index + 2]
            headings = [math.atan2(b[1] - a[1], b[0] - a[0]) for a, b in ((before, here), (here, after))]
            bend = abs((headings[1] - headings[0] + math.pi) % math.tau - math.pi)
            corner = turns[index] / max(math.sin(bend), 0.01) if bend < math.pi / 2 else TIGHT_TURN / bend
            stopping = math.sqrt(limits[index + 1] ** 2 + 2 * BRAKE * math.dist(here, after))
            limits[index] = min(corner, stopping, caps[index])
        return cls(points, limits, caps, edges)

    @classmethod
    def straight(cls, start: Spot, end: Spot, speed: float) -> "WalkPath":
        return cls([start, end], [0, 0], [speed], np.zeros(0, int))


class RouteCells:
    """The cells about a route, and the steps between them."""

    def __init__(
        self,
        ground: Ground,
        patches: Array,
        walkable: Array,
        floors: Array,
        hurting: Array,
        obstacles: Sequence[tuple[float, float, float]],
    ) -> None:
        self._ground = ground
        self._cells = cells = ground.cells_around(patches)
        # The last entry answers for "no cell".
        self._local = np.full(len(ground.squares) + 1, -1, np.int32)
        self._local[cells] = np.arange(len(cells))
        to, edge = self._local[ground.beside[cells]], ground.edge[cells]
        open_ = (to >= 0) & ((edge < 0) | walkable[edge])
        height = floors[ground.patch[cells]]
        self._drops = (to >= 0) & (height[:, None] - height[to] > STEP)
        level = open_ & ~self._drops
        onward = np.array([1, 2, 3, 0])
        across = level & level[:, onward] & level[to, onward] & level[to[:, onward], np.arange(4)]
        self._to, self._level = np.hstack([to, to[to, onward]]), np.hstack([level, across])
        self._open = np.hstack([open_, across])
        self._cost = np.ones(len(cells))
        near = np.asarray(~level.all(axis=1))
        for factor in MARGINS:
            self._cost[near & (self._cost == 1)] = factor
            near = near | (near[self._to] & self._level).any(axis=1)
        self._brink = np.asarray((self._drops & open_).any(axis=1))
        self._cost[self._brink] *= 2
        self._cost[hurting[ground.patch[cells]]] += HURT_FACTOR
        xy = ground.xy[cells]
        (west, south), (east, north) = xy.min(axis=0), xy.max(axis=0)
        for x, y, radius in obstacles:
            if west < x < east and south < y < north:
                blocked = self._local[ground.cells_near(x, y, radius + RADIUS + CELL / 2)]
                self._cost[blocked[blocked >= 0]] += OBSTACLE_FACTOR

    def path(self, start: Spot, first: int, last: int) -> WalkPath | None:
        """From a point in one cell to the middle of another."""
        ground, chain = self._ground, self._cheapest(self._local[first], self._local[last])
        if chain is None:
            return None
        cells = self._cells[chain]
        xy = ground.xy[cells]
        spent = np.concatenate([[0], np.cumsum(self._cost[chain[1:]] * np.hypot(*np.diff(xy, axis=0).T) / CELL)])
        corners, caps = [0], []
        while (index := corners[-1]) < len(chain) - 1:
            reached, line = self._pull(xy, spent, index)
            corners.append(reached)
            dropping = line is None and self._brink[chain[index]]
            caps.append(
                DROP_SPEED if dropping else BRINK_SPEED if line is not None and self._brink[line].any() else CRUISE
            )
        points = [start, *((x, y) for x, y in xy[corners[1:] or [0]].tolist())]
        turns = [TIGHT_TURN if self._cost[chain[index]] > MARGINS[2] else LOOSE_TURN for index in corners]
        patches = ground.patch[cells].astype(int)
        wanted = np.array(
            [one * ground.count + other for one, other in pairwise(patches.tolist()) if one != other], int
        )
        edges = np.searchsorted(ground.codes, wanted).clip(max=len(ground.codes) - 1)
        return WalkPath.through(points, caps or [CRUISE], turns, edges[ground.codes[edges] == wanted])

    def _cheapest(self, first: int, last: int) -> Array | None:
        count = len(self._cells)
        heads = np.where(self._open, self._to, np.arange(count, dtype=np.int32)[:, None])
        costs = self._cost[heads] * LENGTHS
        costs[:, :4] += self._drops * (DROP_COST / CELL)
        rows = np.arange(0, heads.size + 1, len(SIDES), dtype=np.int32)
        network = csr_array((costs.ravel(), heads.ravel(), rows), shape=(count, count))
        previous = shortest(network, first)[1]
        chain = [last]
        while previous[chain[-1]] >= 0:
            chain.append(previous[chain[-1]])
        return np.array(chain[::-1]) if chain[-1] == first else None

    def _pull(self, xy: Array, spent: Array, index: int) -> tuple[int, Array | None]:
        """The furthest place on the chain that a straight line reaches as cheaply, and that line's cells."""
        good, line, bad, stride = index, None, len(xy), 16
        while good + 1 < bad:
            trial = min(good + stride, bad - 1) if bad == len(xy) else (good + bad) // 2
            if (cells := self._line(xy[index], xy[trial], spent[trial] - spent[index])) is None:
                bad = trial
            else:
                good, line, stride = trial, cells, stride * 2
        return max(good, index + 1), line

    def _line(self, start: Array, end: Array, most: float) -> Array | None:
        span = (end - start) / CELL
        count = round(max(abs(span[0]), abs(span[1])))
        offsets = np.rint(np.arange(count + 1)[:, None] * (span / count)).astype(int)
        cells = self._local[self._ground.cell_at(start + offsets * CELL)]
        steps = offsets[1:] - offsets[:-1]
        if cells.min() < 0 or not self._level[cells[:-1], SIDE_OF[steps[:, 0], steps[:, 1]]].all():
            return None
        return cells if self._cost[cells[1:]].sum() * math.hypot(*span) / count <= 1.03 * most else None
