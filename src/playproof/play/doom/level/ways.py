"""How each link stands just now, from one side: what kind of way it is, and what bars it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from playproof.play.doom.level.arrays import Array, norm
from playproof.play.doom.level.effects import MoverKind
from playproof.play.doom.level.ground import HEIGHT, STEP
from playproof.play.doom.level.layout import Activation
from playproof.play.doom.level.level import Level
from playproof.play.doom.level.links import Link
from playproof.play.doom.level.moves import Moves
from playproof.play.doom.level.scene import TICS_PER_SECOND, Lock, Obstacle, Point, Way, WayKind
from playproof.play.doom.level.triggers import LINTEL, Trigger

HELPING = (
    MoverKind.OPEN,
    MoverKind.LIFT,
    MoverKind.SHUTTLE,
    MoverKind.FLOOR,
    MoverKind.CEILING,
    MoverKind.STAIRS,
    MoverKind.DONUT,
)


@dataclass(frozen=True, eq=False)
class LinkSide:
    """A link, as it is come to from one area."""

    link: Link
    area: int
    to: int | None
    entries: Array
    """The edges that leave the area."""
    exits: Array
    """The edges that enter the next."""
    at: tuple[float, float]
    handles: tuple[Trigger, ...]
    """Those that face this side."""


class Ways:
    def __init__(self, level: Level) -> None:
        self._level, self._terrain, self._ground = level, level.terrain, level.terrain.ground
        self._sides: dict[tuple[int, int], LinkSide] = {}
        self._known: dict[LinkSide, tuple[object, Way]] = {}
        self._seals = {seal.sector: seal for seal in level.legend.seals}
        self._doors = self._terrain.worked_by(MoverKind.OPEN, MoverKind.CLOSE, MoverKind.CEILING)
        self._doors[: self._terrain.sectors] |= self._terrain.layout.ceiling <= self._terrain.layout.floor
        self.panels_of: dict[int, list[int]] = defaultdict(list)
        """The switches that work each link."""
        self.links_of: dict[int, list[int]] = defaultdict(list)
        for switch in level.switches.values():
            moved = {sector for trigger in switch.triggers if trigger.move in HELPING for sector in trigger.sectors}
            for link in level.links.values():
                if not moved.isdisjoint(link.movers):
                    self.panels_of[link.number].append(switch.number)
                    self.links_of[switch.number].append(link.number)

    def side(self, link: Link, area: int) -> LinkSide:
        if (link.number, area) not in self._sides:
            self._sides[link.number, area] = self._survey(link, area)
        return self._sides[link.number, area]

    def _survey(self, link: Link, area: int) -> LinkSide:
        ground, gates, of_patch = self._ground, self._level.gates, self._level.area_map.of_patch
        to = link.to if area == link.area else link.area
        entries = link.edges[of_patch[ground.tail[link.edges]] == area]
        exits = entries if link.triggers else link.edges[of_patch[ground.head[link.edges]] == to]
        at = link.at
        if len(entries):
            sills = ground.xy[ground.sill[entries, 1]]
            middle = np.average(sills, axis=0, weights=ground.width[entries])
            nearest = sills[np.argmin(norm(sills - middle))]
            at = tuple((middle if norm(nearest - middle) < 32 else nearest).tolist())
        calls = np.unique(gates.call_trigger[np.isin(gates.edge[gates.call_gate], entries)])
        handles = tuple(it for number in calls if (it := self._terrain.triggers[number]).handle)
        return LinkSide(link, area, to, entries, exits, at, handles)

    def landings(self, side: LinkSide, edges: Array, reachable: Array | None = None) -> Array:
        """The edges into the next area that these edges lead to, by this link."""
        ground, entries = self._ground, side.entries[edges[side.entries]]
        entries = entries if reachable is None else entries[reachable[ground.tail[entries]]]
        inner = side.link.edges[edges[side.link.edges]]
        inner = inner[self._level.area_map.of_patch[ground.tail[inner]] < 0]
        onward = defaultdict(list)
        for edge, tail in zip(inner.tolist(), ground.tail[inner].tolist(), strict=True):
            onward[tail].append(edge)
        taken = entries.tolist()
        for edge in taken:
            taken += onward.pop(ground.head[edge], [])
        return np.intersect1d(np.array(taken, int), side.exits)

    def way(self, side: LinkSide, moves: Moves, reachable: Array | None, padlocks: Mapping[str, int]) -> Way:
        """`reachable` is of each patch, and None if the player cannot get to the area at all."""
        link, state, movers = side.link, moves.state, list(side.link.movers)
        inputs = (
            moves.passable[link.edges].tobytes(),
            reachable is None or reachable[self._ground.tail[side.entries]].tobytes(),
            movers and (state.floor[movers].tobytes(), state.ceiling[movers].tobytes()),
            (movers or link.triggers) and (state.keys, state.spent, tuple(padlocks)),
        )
        if side not in self._known or self._known[side][0] != inputs:
            self._known[side] = inputs, self._describe(side, moves, reachable, padlocks)
        return self._known[side][1]

    def _describe(self, side: LinkSide, moves: Moves, reachable: Array | None, padlocks: Mapping[str, int]) -> Way:
        link, ground, state, areas = side.link, self._ground, moves.state, self._level.areas
        landings = self.landings(side, moves.passable, reachable)
        here, there = areas[side.area].at.z, areas[side.area if side.to is None else side.to].at.z
        if len(side.entries):
            floors = np.where(moves.floors > 32768, self._terrain.first_floors, moves.floors)
            here = float(np.median(floors[ground.tail[side.entries]]))
            beyond = landings if len(landings) else side.exits
            there = here if link.triggers else float(np.median(floors[ground.head[beyond]]))
        elif link.triggers:
            here = there = float(state.floor[self._terrain.layout.front[link.triggers[0].line]])
        triggers = [it for sector in link.movers for it in self._terrain.movers.get(sector, ()) if it.move in HELPING]
        doors = [sector for sector in link.movers if self._doors[sector]]
        shut = [sector for sector in doors if state.ceiling[sector] - state.floor[sector] < HEIGHT]
        if link.kind is WayKind.WINDOW:
            lock: Lock | None = Lock(Obstacle.OBSTACLE)
        elif len(landings) or not len(link.edges):
            lock = _locked(link.triggers, moves)
        else:
            lock = self._lock(side, moves, triggers, there - here, padlocks)
        panels = self.panels_of.get(link.number, [])
        worked = [it for number in panels for it in self._level.switches[number].triggers]
        return Way(
            number=link.number,
            kind=link.kind or self._kind(side, moves, lock, there - here, bool(doors)),
            at=Point(*side.at, here),
            area=side.area,
            to=side.to,
            rise=there - here,
            lock=lock,
            shut=bool(shut),
            keys=min((it.keys for it in side.handles), key=len, default=()),
            panels=tuple(panels),
            open_seconds=self.open_seconds(worked[0]) if worked else None,
            secret=all(it.secret for it in link.triggers or side.handles) and bool(link.triggers or side.handles),
        )

    def _kind(self, side: LinkSide, moves: Moves, lock: Lock | None, rise: float, door: bool) -> WayKind:
        link = side.link
        if lock and lock.bar in (Obstacle.HEIGHT, Obstacle.OBSTACLE):
            return WayKind.LEDGE if lock.bar is Obstacle.HEIGHT else WayKind.OPENING
        if door:
            return WayKind.DOOR
        assert side.to is not None
        back = len(self.landings(self.side(link, side.to), moves.passable))
        if not lock and not back and rise < -STEP:
            return WayKind.DROP
        if self._level.gates.is_lift[list(link.movers)].any():
            return WayKind.LIFT
        return WayKind.BARRIER if lock else WayKind.OPENING

    def _lock(
        self, side: LinkSide, moves: Moves, triggers: Sequence[Trigger], rise: float, padlocks: Mapping[str, int]
    ) -> Lock:
        link, state = side.link, moves.state
        plain = Lock(Obstacle.HEIGHT if rise > STEP else Obstacle.OBSTACLE)
        for sector in link.movers:
            if (seal := self._seals.get(sector)) and state.ceiling[sector] - state.floor[sector] < HEIGHT:
                if seal.padlock:
                    return Lock(Obstacle.PADLOCK, padlock=padlocks.get(seal.padlock))
                return Lock(Obstacle.ELSEWHERE, until=seal.until)
        if len(self.landings(side, moves.passable)) or not len(self.landings(side, self._level.area_map.possible)):
            return plain
        triggers = [it for it in triggers if it.number not in state.spent]
        if side.handles and all(it.lacking(state.keys) for it in side.handles):
            free = any(it.handle and not it.keys for it in triggers)
            return Lock(Obstacle.KEY, side.handles[0].lacking(state.keys), one_sided=free)
        if any(it.how is not Activation.CROSS and it.remote for it in triggers) and link.number in self.panels_of:
            return Lock(Obstacle.PANEL)
        if any(it.how is Activation.CROSS for it in triggers):
            return Lock(Obstacle.ELSEWHERE)
        if any(it.handle and it not in side.handles and it.move is MoverKind.OPEN for it in triggers):
            return Lock(Obstacle.OTHER_SIDE)
        unexplained = any(sector not in self._terrain.movers for sector in link.movers)
        return Lock(Obstacle.ELSEWHERE) if unexplained else plain

    def open_seconds(self, trigger: Trigger) -> float | None:
        """From the press until the player no longer fits."""
        if not trigger.passing:
            return None
        layout, sector = self._terrain.layout, trigger.sectors[0]
        around = layout.neighbours(sector)
        if trigger.move is MoverKind.LIFT:
            travel = layout.floor[sector] - layout.floor[around].min()
        else:
            travel = layout.ceiling[around].min() - LINTEL - layout.floor[sector]
        return float(max(travel, 0) / trigger.speed + trigger.wait) / TICS_PER_SECOND


def _locked(triggers: Sequence[Trigger], moves: Moves) -> Lock | None:
    """Of a teleporter or an exit."""
    if not triggers or any(moves.usable[trigger.number] for trigger in triggers):
        return None
    lacking = triggers[0].lacking(moves.state.keys)
    return Lock(Obstacle.KEY, lacking) if lacking else Lock(Obstacle.OBSTACLE)
