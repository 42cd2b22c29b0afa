"""Everywhere that the player's box could stand, whatever the heights: cells, the patches they form, and their edges.

The engine holds a player up by the highest floor that the box touches, and under the lowest ceiling. So cells that
touch the same sectors are alike however those sectors move. A *patch* is a connected run of such cells, and an *edge*
is a step from one patch to the next. Reach and routes are worked out on patches; only the path to steer needs cells.
"""

from collections.abc import Sequence

import numpy as np
from scipy.sparse.csgraph import connected_components

from playproof.play.doom.level.arrays import Array, cross, distinct, gather, graph, least, norm, starts
from playproof.play.doom.level.layout import Activation, MapGeometry
from playproof.play.doom.level.raster import CELL, RADIUS, Raster
from playproof.play.doom.level.triggers import Trigger

HEIGHT = 56
STEP = 24
# No patch is wider than this many cells, so that the distance between patches means something.
TILE = 16
# Freedoom's largest map has an eighth as many.
MOST_CELLS = 4_000_000


class Ground:
    def __init__(
        self, layout: MapGeometry, raster: Raster, triggers: Sequence[Trigger], posts: Array, props: Array
    ) -> None:
        """`posts` and `props` are solid things, as rows of x, y and radius. Posts stay for good.

        A prop can be destroyed, so it counts as one more sector, whose floor is out of reach while it stands.
        """
        self.raster = raster
        free = raster.sector >= 0
        free[raster.touching(np.flatnonzero(layout.blocking))[1]] = False
        free[self._under(posts)[1]] = False
        self.squares = np.flatnonzero(free)
        if not 0 < len(self.squares) <= MOST_CELLS:
            raise ValueError("it has no floor to stand on" if not len(self.squares) else "it has too much floor")
        self._cell = np.full(len(free), -1, np.int32)
        self._cell[self.squares] = np.arange(len(self.squares))
        self.xy = raster.centre(self.squares)
        self.beside = self._cell[self.squares[:, None] + np.array([1, raster.columns, -1, -raster.columns])]
        """Each cell's neighbours to the east, north, west and south, or -1."""
        row, column = np.divmod(self.squares, raster.columns)
        self.tiles_across = raster.columns // TILE + 2
        self.tile = row // TILE * self.tiles_across + column // TILE
        self._by_tile = np.argsort(self.tile, kind="stable")
        self._tile_starts = starts(self.tile, (raster.rows // TILE + 3) * self.tiles_across)

        cells, sectors = self._touched(layout, props)
        tripwires = self._tripwires(layout, triggers)
        self._form_patches(cells, sectors, tripwires)
        self._form_edges(layout, tripwires)

    def cell_at(self, points: Array) -> Array:
        """-1 where the player does not fit."""
        cells: Array = self._cell[self.raster.square(points)]
        return cells

    def cells_near(self, x: float, y: float, reach: float) -> Array:
        """In a square about a point."""
        point = np.array([[x, y]])
        cells = self._cell[self.raster.within(point - reach, point + reach)[1]]
        return cells[cells >= 0]

    def cells_around(self, patches: Array) -> Array:
        """All those in the patches' tiles and the tiles next to them."""
        ring = (np.array([-1, 0, 1])[:, None] * self.tiles_across + [-1, 0, 1]).ravel()
        tiles = distinct((self.tile[self.middle[patches]][:, None] + ring).ravel())
        return np.sort(self._by_tile[gather(self._tile_starts, tiles[tiles >= 0])[1]])

    def floors(self, of_sectors: Array) -> Array:
        """Of each patch."""
        return np.maximum.reduceat(of_sectors[self.touched], self.touched_starts[:-1])

    def ceilings(self, of_sectors: Array) -> Array:
        return np.minimum.reduceat(of_sectors[self.touched], self.touched_starts[:-1])

    def sectors_of(self, patches: Array) -> Array:
        return distinct(self.touched[gather(self.touched_starts, patches)[1]])

    def steps(self, floors: Array, ceilings: Array) -> Array:
        """Which edges can be walked, given the patches' heights."""
        here, there = floors[self.tail], floors[self.head]
        room = np.minimum(ceilings[self.tail], ceilings[self.head]) - np.maximum(here, there)
        walkable: Array = (there - here <= STEP) & (room >= HEIGHT)
        return walkable

    def _under(self, things: Array) -> tuple[Array, Array]:
        reach = things[:, 2:] + RADIUS
        return self.raster.within(things[:, :2] - reach, things[:, :2] + reach)

    def _touched(self, layout: MapGeometry, props: Array) -> tuple[Array, Array]:
        """Pairs of a cell and a sector, sorted by cell."""
        lines, squares = self.raster.touching(np.flatnonzero(~layout.blocking & (layout.front != layout.back)))
        prop, beneath = self._under(props)
        cells = self._cell[np.concatenate([self.squares, squares, squares, beneath])].astype(int)
        own, count = self.raster.sector[self.squares], len(layout.floor)
        sectors = np.concatenate([own, layout.front[lines], layout.back[lines], count + prop])
        count += len(props)
        return np.divmod(distinct((cells * count + sectors)[cells >= 0]), count)

    def _tripwires(self, layout: MapGeometry, triggers: Sequence[Trigger]) -> Array:
        """Rows of a cell, a line that is set off by crossing and that it touches, its trigger, and 1 if in front."""
        count = len(layout.front)
        number = np.full(count, -1)
        for trigger in triggers:
            if trigger.how is Activation.CROSS:
                number[trigger.line] = trigger.number
        lines, squares = self.raster.touching(np.flatnonzero(number >= 0))
        cells = self._cell[squares].astype(int)
        cells, lines = np.divmod(distinct((cells * count + lines)[cells >= 0]), count)
        in_front = cross(layout.end[lines] - layout.start[lines], self.xy[cells] - layout.start[lines]) < 0
        return np.column_stack([cells, lines, number[lines], in_front])

    def _form_patches(self, cells: Array, sectors: Array, tripwires: Array) -> None:
        count, own = len(self.squares), self.raster.sector[self.squares]
        first = starts(cells, count)
        # Sums of random numbers stand for sets.
        marks = np.random.default_rng(0).integers(2**48, size=(3, max(sectors.max(), 2 * tripwires.max(initial=0)) + 2))
        likeness = np.add.reduceat(marks[0][sectors], first[:-1]) + marks[1][own] + self.tile
        np.add.at(likeness, tripwires[:, 0], marks[2][tripwires[:, 2] * 2 + tripwires[:, 3]])
        onward = self.beside[:, :2]
        tails, sides = np.nonzero((onward >= 0) & (likeness[onward] == likeness[:, None]))
        self.count, self.patch = connected_components(graph(tails, onward[tails, sides], count), directed=False)
        self.size = np.bincount(self.patch)
        mean = np.column_stack([np.bincount(self.patch, axis) / self.size for axis in self.xy.T])
        self.middle = least(self.patch, norm(self.xy - mean[self.patch]))
        """A cell of each patch."""
        self.at = self.xy[self.middle]
        self.sector = own[self.middle].astype(int)
        owners, pairs = gather(first, self.middle)
        self.touched, self.touched_starts = sectors[pairs], starts(owners, self.count)

    def _form_edges(self, layout: MapGeometry, tripwires: Array) -> None:
        cells, sides = np.nonzero((self.beside >= 0) & (self.patch[self.beside] != self.patch[:, None]))
        others = self.beside[cells, sides]
        codes = self.patch[cells].astype(int) * self.count + self.patch[others]
        self.codes = edges = distinct(codes)
        """Of each edge, in order: its tail times `count`, plus its head."""
        edge = np.searchsorted(edges, codes)
        self.tail, self.head = np.divmod(edges, self.count)
        self.edge_starts = starts(self.tail, self.count)
        self.reverse = np.searchsorted(edges, self.head * self.count + self.tail)
        self.width = np.bincount(edge, minlength=len(edges))
        self.length = np.maximum(norm(self.at[self.head] - self.at[self.tail]), CELL)
        self.edge = np.full(self.beside.shape, -1, np.int32)
        """The edge that a step to each neighbour takes, or -1."""
        self.edge[cells, sides] = edge

        cell, line, trigger, in_front = np.repeat(tripwires, 4, axis=0).T
        side = np.tile(np.arange(4), len(tripwires))
        here, there = self.xy[cell], self.xy[self.beside[cell, side]]
        start, end = layout.start[line], layout.end[line]
        crosses = (self.edge[cell, side] >= 0) & ((cross(end - start, there - start) < 0) != in_front)
        crosses &= cross(there - here, start - here) * cross(there - here, end - here) < 0
        rows = np.column_stack([self.edge[cell, side], trigger, in_front])[crosses]
        self.crossings = np.unique(rows, axis=0)
        """Rows of an edge, a trigger that it sets off, and 1 if from the front."""

        tripping = np.zeros(self.beside.shape, bool)
        tripping[cell[crosses], side[crosses]] = True
        mean = np.column_stack([np.bincount(edge, axis, len(edges)) / self.width for axis in self.xy[cells].T])
        best = least(edge, norm(self.xy[cells] - mean[edge]) - TILE * CELL * tripping[cells, sides])
        self.sill = np.column_stack([cells[best], others[best]])
        """For each edge, two cells that it can be taken between."""
