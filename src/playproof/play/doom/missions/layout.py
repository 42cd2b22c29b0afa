"""Lays a mission's areas out on a grid, differently for each seed, with a straight passage for every link."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice, product
from random import Random
from typing import NamedTuple

from playproof.play.doom.missions.mission import LinkKind, LinkSpec, Mission

# Floor patterns repeat on this grid, so lamps and markings sit squarely.
CELL = 64
RISER, TREAD = 16, 32
VISTA = 640
# An area this many times longer than wide is a stretch, whose first two links are at its ends.
STRETCH = 3
SIZE_SPREAD = 0.12
# How much longer than it need be a passage may get, in order to close a loop.
SLACK, WINDOW_SLACK = 448, 128
# The engine's coordinates are 16-bit, and it draws badly long before they run out.
FURTHEST = 15_000
TRIES_PER_AREA, PLACINGS_PER_ATTEMPT, ATTEMPTS = 3, 80, 150
# East, north, west and south.
DIRECTIONS = ((1, 0), (0, 1), (-1, 0), (0, -1))


class Box(NamedTuple):
    """A rectangle on the map, with its sides along the axes."""

    west: int
    south: int
    east: int
    north: int

    def meets(self, other: "Box", gap: int = 1) -> bool:
        return (
            self.west - gap < other.east
            and other.west - gap < self.east
            and self.south - gap < other.north
            and other.south - gap < self.north
        )

    def span(self, axis: int) -> tuple[int, int]:
        return self[axis], self[axis + 2]

    def length(self, axis: int) -> int:
        return self[axis + 2] - self[axis]

    def beyond(self, side: int, near: int, far: int, across: tuple[int, int] | None = None) -> "Box":
        """The band from `near` to `far` outside one side."""
        axis = side % 2
        edge, sign = (self[axis + 2], 1) if side < 2 else (self[axis], -1)
        low, high = sorted((edge + sign * near, edge + sign * far))
        first, last = across or self.span(1 - axis)
        return Box(first, low, last, high) if axis else Box(low, first, high, last)

    def grown(self, by: int) -> "Box":
        return Box(self.west - by, self.south - by, self.east + by, self.north + by)

    @property
    def centre(self) -> tuple[int, int]:
        return (self.west + self.east) // 2, (self.south + self.north) // 2


class Room(NamedTuple):
    """An area, as it is placed on the map."""

    box: Box
    axis: int
    """0 if its length runs east, and 1 if north."""
    vistas: tuple[int, ...]
    """The sides that look out over a parapet."""

    @property
    def ground(self) -> list[Box]:
        return [self.box, *(self.box.beyond(side, 0, VISTA) for side in self.vistas)]


class Corridor(NamedTuple):
    """A link, as it is placed on the map."""

    link: LinkSpec
    box: Box
    side: int
    """The side of the link's first area that it leaves by."""


@dataclass(frozen=True)
class RoomLayout:
    """The places of all a mission's rooms and corridors."""

    rooms: dict[str, Room] = field(default_factory=dict)
    corridors: tuple[Corridor, ...] = ()


class NoRoomError(Exception):
    """What is asked for does not fit. The message gives the place and the cause."""


def steps_of(mission: Mission, link: LinkSpec) -> int:
    rise = mission.areas[link.to].floor - mission.areas[link.start].floor
    return math.ceil(abs(rise) / RISER) if link.kind in (LinkKind.OPENING, LinkKind.DOOR) else 0


def lay_out(mission: Mission, random: Random) -> RoomLayout:
    search = _Search(mission, random)
    for _ in range(ATTEMPTS):
        if layout := search.attempt():
            return layout
    raise NoRoomError(
        f"area '{search.misses.most_common(1)[0][0]}': it cannot be placed so that all its links are straight "
        "passages. Make it or its neighbours larger, or take a link out of the loop that it is in."
    )


class _Search:
    """A search for a layout in which every room and corridor fits."""

    def __init__(self, mission: Mission, random: Random) -> None:
        self._mission = mission
        self._random = random
        self._links = {name: mission.links_of(name) for name in mission.areas}
        self._order = self._loops_first()
        self.misses: Counter[str] = Counter()

    def attempt(self) -> RoomLayout | None:
        self._placings = 0
        self._sizes = {
            name: [self._vary(side) for side in sorted(area.size, reverse=True)]
            for name, area in self._mission.areas.items()
        }
        first = self._order[0]
        return self._extend(RoomLayout({first: self._random.choice(self._shapes(first))}))

    def _vary(self, side: int) -> int:
        return round(side * (1 + self._random.uniform(0, SIZE_SPREAD)) / CELL) * CELL

    def _loops_first(self) -> list[str]:
        """Each loop is closed as soon as it can be, before dead ends take up the room."""
        neighbours = {name: {link.other(name) for link in links} for name, links in self._links.items()}
        core = set(neighbours)
        while ends := {name for name in core if len(neighbours[name] & core) < 2}:
            core -= ends
        order = [next((name for name in neighbours if name in core), self._mission.start)]

        def urgency(name: str) -> tuple[bool, bool, int, int]:
            placed = [order.index(other) for other in neighbours[name] if other in order]
            return bool(placed), name in core, len(placed), max(placed, default=0)

        while len(order) < len(neighbours):
            order.append(max((name for name in neighbours if name not in order), key=urgency))
        return order

    def _extend(self, layout: RoomLayout) -> RoomLayout | None:
        if len(layout.rooms) == len(self._order):
            return layout
        name = self._order[len(layout.rooms)]
        self._placings += 1
        placed = False
        for longer in islice(self._placements(layout, name), TRIES_PER_AREA):
            placed = True
            if (whole := self._extend(longer)) or self._placings > PLACINGS_PER_ATTEMPT:
                return whole
        self.misses[name] += not placed
        return None

    def _shapes(self, name: str) -> list[Room]:
        length, width = self._sizes[name]
        vistas = len(self._mission.areas[name].beside)
        return [
            Room(box, axis, tuple((1 - axis + turn + 2 * each) % 4 for each in range(vistas)))
            for axis, box in enumerate((Box(0, 0, length, width), Box(0, 0, width, length)))
            for turn in ((0, 2) if vistas else (0,))
        ]

    def _placements(self, layout: RoomLayout, name: str) -> Iterator[RoomLayout]:
        links = sorted((link for link in self._links[name] if link.other(name) in layout.rooms), key=self._slack)
        link, neighbour = links[0], links[0].other(name)
        anchor, least = layout.rooms[neighbour], self._shortest(link)
        options = [
            (shape, side, gap, offset)
            for shape, side in product(self._shapes(name), range(4))
            if self._allows(neighbour, anchor, side, link) and self._allows(name, shape, (side + 2) % 4, link)
            for gap in range(least, least + min(self._slack(link), CELL * (2 * len(links) - 1)) + 1, CELL)
            for offset in range(-shape.box.length(1 - side % 2), anchor.box.length(1 - side % 2), CELL)
        ]
        self._random.shuffle(options)
        taken = [box for room in layout.rooms.values() for box in room.ground] + [each.box for each in layout.corridors]
        for shape, side, gap, offset in options:
            first = anchor.box[1 - side % 2] + offset
            across = first, first + shape.box.length(1 - side % 2)
            room = shape._replace(box=anchor.box.beyond(side, gap, gap + shape.box.length(side % 2), across))
            longer: RoomLayout | None = RoomLayout(layout.rooms | {name: room}, layout.corridors)
            for each in reversed(links):
                longer = longer and self._join(longer, each)
            if longer and max(map(abs, room.box)) < FURTHEST and not _clash(room.ground, taken):
                yield longer

    def _join(self, layout: RoomLayout, link: LinkSpec) -> RoomLayout | None:
        start, end = layout.rooms[link.start], layout.rooms[link.to]
        for side in range(4):
            axis, least = side % 2, self._shortest(link)
            gap = end.box[axis] - start.box[axis + 2] if side < 2 else start.box[axis] - end.box[axis + 2]
            if not least <= gap <= least + self._slack(link):
                continue
            if not (self._allows(link.start, start, side, link) and self._allows(link.to, end, (side + 2) % 4, link)):
                continue
            low = max(start.box[1 - axis], end.box[1 - axis]) + CELL
            high = min(start.box[3 - axis], end.box[3 - axis]) - CELL
            firsts = list(range(low, high - link.width + 1, CELL))
            self._random.shuffle(firsts)
            others = [box for room in layout.rooms.values() for box in room.ground if box not in (start.box, end.box)]
            others += [each.box for each in layout.corridors]
            for first in firsts:
                box = start.box.beyond(side, 0, gap, (first, first + link.width))
                if not _clash([box], others):
                    return RoomLayout(layout.rooms, (*layout.corridors, Corridor(link, box, side)))
        return None

    def _allows(self, name: str, room: Room, side: int, link: LinkSpec) -> bool:
        size = self._mission.areas[name].size
        if max(size) >= STRETCH * min(size):
            return side not in room.vistas and (side % 2 == room.axis) == (link in self._links[name][:2])
        return side not in room.vistas

    def _shortest(self, link: LinkSpec) -> int:
        length = 3 * CELL if link.kind is LinkKind.LIFT else CELL + TREAD * steps_of(self._mission, link)
        return math.ceil(length / CELL) * CELL

    @staticmethod
    def _slack(link: LinkSpec) -> int:
        return SLACK if link.walkable else WINDOW_SLACK


def _clash(boxes: list[Box], others: list[Box]) -> bool:
    return any(box.meets(other) for box in boxes for other in others)
