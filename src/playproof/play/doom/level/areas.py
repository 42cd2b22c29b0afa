"""Divides the ground into what a player would call rooms, and the doors and lifts between them.

Level stretches of one sector are merged, widest join first, until what is left is parted by necks, drops or machinery.
"""

import heapq
import math
from collections import Counter, defaultdict
from dataclasses import dataclass, field

import numpy as np
from scipy.sparse.csgraph import connected_components, dijkstra

from playproof.play.doom.level.arrays import Array, graph, least, norm
from playproof.play.doom.level.effects import MoverKind
from playproof.play.doom.level.ground import HEIGHT, STEP
from playproof.play.doom.level.legend import Legend
from playproof.play.doom.level.moves import flood
from playproof.play.doom.level.raster import CELL, RADIUS
from playproof.play.doom.level.scene import Area, Point
from playproof.play.doom.level.terrain import FAR, Terrain

# Sizes are in cells, each 8 units square.
ALCOVE = 320
"""Less than this is part of whatever it opens on to."""
LEDGE = 48
"""Less than this is part of whatever it drops into."""
PLATFORM = 600
"""A sector that moves and has more than this is a place, not a passage."""
# A join is a neck if it is narrower than this share of the smaller side's breadth.
NECK = 0.55
WIDEST_AREA = 1400
MOST_SIDES = 4


@dataclass
class Piece:
    """A connected part of the ground, before small ones are merged into areas."""

    size: int
    box: list[float]
    machine: int
    """Pieces merge only if the same machinery moves them. 0 for none."""
    hurts: bool
    named: bool
    joins: Counter[int] = field(default_factory=Counter)


class Areas:
    def __init__(self, terrain: Terrain, legend: Legend) -> None:
        self._terrain, self._legend = terrain, legend
        self.named = len(legend.areas)
        """The areas below this number are a mission's own."""
        ground = terrain.ground
        self._survey_machinery()
        self.possible = self._possible_edges()
        """The edges that can be taken in some setting or other."""
        self.attainable = self._attainable()
        """Of each patch: some setting or other might let the player get there."""
        live = np.zeros(ground.count, bool)
        live[ground.tail[self.possible]] = live[ground.head[self.possible]] = True
        live[self._tops - self._lows >= HEIGHT] = True
        live &= ~np.isin(ground.sector, legend.scenery)
        passing = live & (ground.floors(self.narrow) > 0)
        label = self._merge(live & ~passing)
        self.passage = np.where(passing, self._components(self.possible, passing), -1)
        """Of each patch: the door, lift or other machinery between areas that it is part of, or -1."""
        self._settle_passages(label)
        self.of_patch = self._number(label)
        """-1 in a passage, and where nobody fits."""
        self.nearest = self._nearest()
        self.areas = [self._describe(number) for number in range(self.of_patch.max() + 1)]

    def _survey_machinery(self) -> None:
        terrain, ground, layout = self._terrain, self._terrain.ground, self._terrain.layout
        low, high, top = terrain.extremes()
        seals = [seal.sector for seal in self._legend.seals]
        top[seals] = layout.lowest_around(top)[seals]
        far = np.full(len(terrain.props), FAR)
        self._lows, self._highs = (ground.floors(np.concatenate([floor, -far])) for floor in (low, high))
        self._tops = ground.ceilings(np.concatenate([top, far]))
        self.moving = (low < high) | (top > layout.ceiling) | terrain.worked_by(MoverKind.CLOSE)[: terrain.sectors]
        """Of each sector."""
        roomy = np.bincount(ground.sector, ground.size, terrain.sectors) > PLATFORM
        roomy[[sector for sectors in self._legend.areas for sector in sectors]] = True
        self.narrow = np.concatenate([self.moving & ~roomy, far < 0])
        machines = np.where(self.moving & roomy, layout.tag + 1, 0)
        self._machine = ground.floors(np.concatenate([machines, 0 * far])).astype(int)

    def _possible_edges(self) -> Array:
        tail, head = self._terrain.ground.tail, self._terrain.ground.head
        room = np.minimum(self._tops[tail], self._tops[head]) - np.maximum(self._lows[tail], self._lows[head])
        possible: Array = (self._lows[head] - self._highs[tail] <= STEP) & (room >= HEIGHT)
        return possible

    def _attainable(self) -> Array:
        terrain, ground = self._terrain, self._terrain.ground
        sent = [(ground.tail[edge], terrain.landing[trigger]) for edge, trigger, _ in ground.crossings]
        sent += zip(terrain.stands.patch, terrain.landing[terrain.stands.trigger], strict=True)
        edges = np.column_stack([ground.tail, ground.head])[self.possible]
        edges = np.concatenate([edges, np.array([pair for pair in sent if pair[1] >= 0], int).reshape(-1, 2)])
        cell = terrain.cell_of(*terrain.start[:2])
        if cell is None:
            raise ValueError("the player starts inside a wall")
        tails, heads = edges[np.argsort(edges[:, 0], kind="stable")].T
        return flood(tails, heads, ground.count, ground.patch[cell])

    def _components(self, edges: Array, patches: Array) -> Array:
        ground = self._terrain.ground
        edges = edges & patches[ground.tail] & patches[ground.head]
        return connected_components(graph(ground.tail[edges], ground.head[edges], ground.count), directed=False)[1]

    def _merge(self, fixed: Array) -> Array:
        """A label for each patch that is not part of a passage, and -1 for the others."""
        terrain, ground, floors = self._terrain, self._terrain.ground, self._terrain.first_floors
        tail, head = ground.tail, ground.head
        both = self.possible & self.possible[ground.reverse] & fixed[tail] & fixed[head]
        both &= np.abs(floors[tail] - floors[head]) <= STEP
        alike = both & (ground.sector[tail] == ground.sector[head]) & (floors[tail] == floors[head])
        alike &= self._machine[tail] == self._machine[head]
        label: Array = self._components(alike, fixed).astype(int) + len(self._legend.areas)
        level = floors - terrain.layout.floor[ground.sector] <= STEP
        for number, sectors in enumerate(self._legend.areas):
            label[np.isin(ground.sector, sectors) & level] = number
        label[~fixed] = -1

        pieces: dict[int, Piece] = {}
        hurts = terrain.layout.hurts[ground.sector] & level
        rows = zip(*(it[fixed].tolist() for it in (label, ground.size, ground.at, self._machine, hurts)), strict=True)
        for number, size, (x, y), machine, hurting in rows:
            named = number < len(self._legend.areas)
            piece = pieces.setdefault(number, Piece(0, [x, y, x, y], machine, hurting, named))
            piece.size += size
            piece.box = _union(piece.box, [x, y, x, y])
        joins = both & (label[tail] != label[head])
        for one, other, width in np.column_stack([label[tail], label[head], ground.width])[joins].tolist():
            pieces[one].joins[other] += width
        into = _agglomerate(pieces)
        label[fixed] = into[label[fixed]]

        drops = self.possible & fixed[tail] & fixed[head] & (label[tail] != label[head])
        sizes = np.bincount(label[fixed], ground.size[fixed], len(into))
        drops &= (sizes[label[tail]] < LEDGE) & (sizes[label[head]] >= LEDGE) & (label[tail] >= len(self._legend.areas))
        chosen = np.flatnonzero(drops)[least(label[tail[drops]], floors[tail[drops]] - floors[head[drops]])]
        into = np.arange(len(into))
        into[label[tail[chosen]]] = label[head[chosen]]
        label[fixed] = into[label[fixed]]
        return label

    def _settle_passages(self, label: Array) -> None:
        """One that leads nowhere joins its only area, unless there is something in it. Then it is an area itself."""
        terrain, ground = self._terrain, self._terrain.ground
        sides: dict[int, set[int]] = defaultdict(set)
        joined = self.possible | self.possible[ground.reverse]
        joined &= (self.passage[ground.tail] >= 0) & (label[ground.head] >= 0) & self.attainable[ground.head]
        for passage, side in zip(self.passage[ground.tail[joined]], label[ground.head[joined]], strict=True):
            sides[passage].add(side)
        edge, trigger, _ = ground.crossings.T
        leaving = (terrain.landing[trigger] >= 0) | terrain.ends[trigger]
        start = terrain.cell_of(*terrain.start[:2])
        ends = [ground.tail[edge[leaving]], terrain.landing[terrain.landing >= 0], ground.patch[[start or 0]]]
        terminal = set(self.passage[np.concatenate(ends)].tolist())
        things = ground.cell_at(np.array([(it.x, it.y) for it in terrain.things if not it.actor.solid]).reshape(-1, 2))
        holding = set(self.passage[ground.patch[things[things >= 0]]].tolist())
        fresh = max(label.max() + 1, len(self._legend.areas))
        for passage in np.unique(self.passage[self.passage >= 0]).tolist():
            around = sides[passage]
            if 2 <= len(around) <= MOST_SIDES and passage not in terminal:
                continue
            inside = self.passage == passage
            joins = len(around) == 1 and passage not in holding and passage not in terminal
            label[inside] = min(around) if joins else fresh + passage
            self.passage[inside] = -1

    def _number(self, label: Array) -> Array:
        """The legend's areas first, and then the others outwards from the start."""
        ground, named, placed = self._terrain.ground, len(self._legend.areas), label >= 0
        rank = np.full(max(label.max() + 1, named), np.inf)
        distance = norm(ground.at - self._terrain.start[:2]) + FAR * ~self.attainable
        np.minimum.at(rank, label[placed], distance[placed])
        rank[:named] = np.arange(named) - named
        return np.where(placed, np.argsort(np.argsort(rank, kind="stable"))[label], -1)

    def _nearest(self) -> Array:
        """Of each patch: its own area, or the one that is the shortest walk away. -1 if it is walled in."""
        ground = self._terrain.ground
        network = graph(ground.tail, ground.head, ground.count, ground.length + 1000.0 * ~self.possible[ground.reverse])
        placed = np.flatnonzero(self.of_patch >= 0)
        source = dijkstra(network, indices=placed, min_only=True, return_predecessors=True)[2]
        return np.where(source >= 0, self.of_patch[np.maximum(source, 0)], -1)

    def _describe(self, number: int) -> Area:
        ground, layout = self._terrain.ground, self._terrain.layout
        patches = np.flatnonzero(self.of_patch == number)
        if not len(patches):
            raise ValueError(f"its area {number} has no room to stand in")
        at, size, sector = ground.at[patches], ground.size[patches], ground.sector[patches]
        middle = np.argmin(norm(at - np.average(at, axis=0, weights=size)) + 600 * (size < size.max() / 3))
        margin = RADIUS + np.sqrt(size)[:, None] * CELL / 2
        (west, south), (east, north) = (at - margin).min(axis=0).round(), (at + margin).max(axis=0).round()
        return Area(
            number,
            Point(*at[middle].round().tolist(), float(self._terrain.first_floors[patches[middle]])),  # type: ignore[call-arg]
            (float(west), float(south), float(east), float(north)),
            hurting=bool(size[layout.hurts[sector]].sum() > size.sum() / 2),
        )


def _union(one: list[float], other: list[float]) -> list[float]:
    return [min(one[0], other[0]), min(one[1], other[1]), max(one[2], other[2]), max(one[3], other[3])]


def _affinity(one: Piece, other: Piece, width: int) -> float:
    """How much two pieces are one place. 0 if they are two."""
    small, large = sorted((one, other), key=lambda piece: (piece.named, piece.size))
    openness = (width + 2 * RADIUS / CELL) / math.sqrt(small.size)
    if small.named or (one.machine != other.machine and small.size >= LEDGE):
        return 0
    if small.size < ALCOVE or large.named:
        return openness
    west, south, east, north = _union(one.box, other.box)
    apart = openness < NECK or one.hurts != other.hurts or max(east - west, north - south) > WIDEST_AREA
    return 0 if apart else openness


def _agglomerate(pieces: dict[int, Piece]) -> Array:
    """What each piece's number has become."""
    into = np.arange(max(pieces, default=0) + 1)
    queue = [
        (-_affinity(piece, pieces[other], width), one, other)
        for one, piece in pieces.items()
        for other, width in piece.joins.items()
        if one < other
    ]
    heapq.heapify(queue)
    while queue:
        rank, one, other = heapq.heappop(queue)
        if one not in pieces or other not in pieces:
            continue
        affinity = _affinity(pieces[one], pieces[other], pieces[one].joins[other])
        if affinity and affinity < -rank:
            heapq.heappush(queue, (-affinity, one, other))
        elif affinity:
            lost, kept = sorted((one, other), key=lambda number: (pieces[number].named, pieces[number].size))
            gone, piece = pieces.pop(lost), pieces[kept]
            into[into == lost] = kept
            piece.size, piece.box = piece.size + gone.size, _union(piece.box, gone.box)
            del piece.joins[lost], gone.joins[kept]
            for third, width in gone.joins.items():
                del pieces[third].joins[lost]
                pieces[third].joins[kept] += width
                piece.joins[third] += width
                heapq.heappush(queue, (-_affinity(piece, pieces[third], piece.joins[third]), kept, third))
    return into
