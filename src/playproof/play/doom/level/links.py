"""What joins each area to the next, and the panels on the walls. `ways.py` says how they stand just now."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations

import numpy as np

from playproof.play.doom.level.areas import Areas
from playproof.play.doom.level.arrays import Array, norm
from playproof.play.doom.level.effects import MoverKind
from playproof.play.doom.level.layout import Activation
from playproof.play.doom.level.scene import WayKind
from playproof.play.doom.level.terrain import Terrain
from playproof.play.doom.level.triggers import Trigger

# Lines that do the same and are this close are one panel, or one exit.
SAME_FIXTURE = 160
# How far behind a window its room may begin.
SILL_DEPTHS = (24, 48, 80, 152, 216)


@dataclass(frozen=True, eq=False)
class Link:
    """What joins one area to another, or leads out of the level."""

    area: int
    to: int | None
    edges: Array = field(default_factory=lambda: np.zeros(0, int))
    """Into it, through it and out of it, in both directions."""
    movers: tuple[int, ...] = ()
    kind: WayKind | None = None
    """Unless it depends on the heights."""
    triggers: tuple[Trigger, ...] = ()
    """Of a teleporter or an exit."""
    at: tuple[float, float] = (0, 0)
    """Of one that has no edges."""
    number: int = 0


@dataclass(frozen=True, eq=False)
class Switch:
    """A line on a wall that can be pressed or shot. The player is told of it as a panel."""

    number: int
    triggers: tuple[Trigger, ...]
    area: int
    at: tuple[float, float]
    sector: int
    """In front of it."""
    face: tuple[float, float]
    """A point just off its wall."""


def find_switches(terrain: Terrain, areas: Areas) -> list[Switch]:
    layout, stands = terrain.layout, terrain.stands
    switches: list[Switch] = []
    for group in _fixtures(terrain, [it for it in terrain.triggers if it.how is not Activation.CROSS and it.remote]):
        places = np.concatenate([stands.of(trigger.number) for trigger in group])
        places = places[areas.nearest[stands.patch[places]] >= 0]
        trigger = group[0]
        if len(places):
            patches = stands.patch[places]
            best = places[np.argmin(stands.awkward[places] + 1000 * ~areas.attainable[patches])]
            trigger, patch = terrain.triggers[stands.trigger[best]], stands.patch[best]
        elif trigger.how is Activation.SHOOT:
            distance = norm(terrain.ground.at - terrain.middle_of(trigger))
            patch = np.argmin(np.where(areas.attainable & (areas.nearest >= 0), distance, np.inf))
        else:
            continue
        (x, y), (dx, dy) = terrain.middle_of(trigger).tolist(), layout.end[trigger.line] - layout.start[trigger.line]
        face = (x + 2 * dy / np.hypot(dx, dy), y - 2 * dx / np.hypot(dx, dy))
        switches.append(
            Switch(0, tuple(group), int(areas.nearest[patch]), (x, y), int(layout.front[trigger.line]), face)
        )
    return [replace(it, number=number) for number, it in enumerate(sorted(switches, key=lambda it: it.area), 1)]


def find_links(terrain: Terrain, areas: Areas, switches: Sequence[Switch]) -> list[Link]:
    links = [*_walked(terrain, areas), *_crossed(terrain, areas)]
    links += [
        Link(switch.area, None, kind=WayKind.EXIT, triggers=switch.triggers, at=switch.at)
        for switch in switches
        if switch.triggers[0].move is MoverKind.EXIT
    ]
    links += _windows(terrain, areas, {(link.area, link.to) for link in links})
    return [replace(link, number=number) for number, link in enumerate(sorted(links, key=lambda it: it.area), 1)]


def _fixtures(terrain: Terrain, triggers: Sequence[Trigger]) -> Iterator[list[Trigger]]:
    alike: dict[object, list[list[Trigger]]] = defaultdict(list)
    for trigger in triggers:
        groups = alike[trigger.effect, trigger.sectors, trigger.how, trigger.destination, trigger.secret]
        middle = terrain.middle_of(trigger)
        near = (it for it in groups if any(norm(terrain.middle_of(other) - middle) < SAME_FIXTURE for other in it))
        if (group := next(near, None)) is None:
            groups.append(group := [])
        group.append(trigger)
    for groups in alike.values():
        yield from groups


def _walked(terrain: Terrain, areas: Areas) -> Iterator[Link]:
    ground = terrain.ground
    edge, trigger, from_front = ground.crossings.T
    joined = areas.possible | areas.possible[ground.reverse]
    joined &= areas.attainable[ground.tail] & areas.attainable[ground.head]
    lasting = np.array([it.repeats and it.move is MoverKind.TELEPORT for it in terrain.triggers], bool)
    joined[edge[(lasting[trigger] & (from_front > 0)) | terrain.ends[trigger]]] = False
    here, there = areas.of_patch[ground.tail], areas.of_patch[ground.head]
    passage = np.maximum(areas.passage[ground.tail], areas.passage[ground.head])

    def link(one: int, other: int, edges: Array) -> Link:
        sectors = ground.sectors_of(np.concatenate([ground.tail[edges], ground.head[edges]]))
        sectors = sectors[sectors < terrain.sectors]
        return Link(one, other, edges, tuple(sectors[areas.moving[sectors]].tolist()))

    direct: dict[tuple[int, int], list[int]] = defaultdict(list)
    for edge in np.flatnonzero(joined & (here != there) & (here >= 0) & (there >= 0)).tolist():
        direct[min(here[edge], there[edge]), max(here[edge], there[edge])].append(edge)
    for (one, other), edges in direct.items():
        yield link(int(one), int(other), np.array(edges))
    for number in np.unique(passage[joined & (passage >= 0)]):
        through = np.flatnonzero(joined & (passage == number))
        side = np.maximum(here[through], there[through])
        for one, other in combinations(np.unique(side[side >= 0]).tolist(), 2):
            yield link(one, other, through[np.isin(side, (-1, one, other))])


def _crossed(terrain: Terrain, areas: Areas) -> Iterator[Link]:
    """Teleporters, and exits that are walked into."""
    ground = terrain.ground
    edge, crossed, from_front = ground.crossings.T
    leaving = [it for it in terrain.crossed if it.move is MoverKind.EXIT or terrain.landing[it.number] >= 0]
    for group in _fixtures(terrain, leaving):
        ends = group[0].move is MoverKind.EXIT
        edges = edge[np.isin(crossed, [it.number for it in group]) & ((from_front > 0) | ends)]
        edges = edges[areas.possible[edges] & areas.attainable[ground.tail[edges]]]
        sides = areas.of_patch[ground.tail[edges]]
        to = None if ends else int(areas.nearest[terrain.landing[group[0].number]])
        for side in np.unique(sides[sides >= 0]).tolist():
            mine = edges[sides == side]
            sectors = ground.sectors_of(ground.head[mine])
            movers = tuple(it for it in sectors[sectors < terrain.sectors].tolist() if areas.moving[it])
            yield Link(side, to, mine, movers, WayKind.EXIT if ends else WayKind.TELEPORTER, tuple(group))


def _windows(terrain: Terrain, areas: Areas, linked: set[tuple[int, int | None]]) -> Iterator[Link]:
    """Gaps that can be seen through, between areas that nothing else joins."""
    layout, ground = terrain.layout, terrain.ground
    bottom, top = layout.opening(np.arange(len(layout.front)), layout.floor, layout.ceiling)
    span = layout.end - layout.start
    lines = np.flatnonzero((top > bottom) & (norm(span) >= 32))
    middle = (layout.start + span / 2)[lines]
    outward = (span[lines] / norm(span[lines])[:, None])[:, ::-1] * (1, -1)
    rooms = areas.attainable | (areas.of_patch < areas.named)
    sides = np.full((2, len(lines)), -1)
    for side, sign in zip(sides, (1, -1), strict=True):
        walled = np.zeros(len(lines), bool)
        for depth in range(8, SILL_DEPTHS[-1] + 1, 8):
            points = middle + sign * depth * outward
            sector = ground.raster.sector[ground.raster.square(points)]
            walled |= (sector < 0) | (layout.ceiling[sector] <= layout.floor[sector])
            if depth in SILL_DEPTHS:
                cells = ground.cell_at(points)
                found = (side < 0) & ~walled & (cells >= 0) & rooms[ground.patch[cells]]
                side[found] = areas.of_patch[ground.patch[cells[found]]]
    for (one, other), (x, y) in zip(np.sort(sides, axis=0).T.tolist(), middle.tolist(), strict=True):
        if 0 <= one < other and (one, other) not in linked:
            linked.add((one, other))
            yield Link(one, other, kind=WayKind.WINDOW, at=(x, y))
