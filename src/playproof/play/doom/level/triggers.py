"""The lines that do something, and where they send the floors and ceilings."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from playproof.play.doom.engine.definitions import Keys
from playproof.play.doom.level.arrays import Array, norm
from playproof.play.doom.level.effects import Destination, Effect, MoverKind, effect_of
from playproof.play.doom.level.layout import Activation, MapGeometry, Special

# An open door stops this far below the lowest ceiling beside it.
LINTEL = 4
ONE_DOORWAY = 200
PLAYER_TELEPORT_SPOTS = (14, 9043, 9044)


@dataclass(frozen=True)
class Trigger:
    """A line that does something, with the sectors that it moves."""

    number: int
    line: int
    how: Activation
    repeats: bool
    effect: Effect
    sectors: tuple[int, ...]
    """For stairs, in the order in which they rise, with `ranks`."""
    speed: float
    """Units a tic."""
    wait: int
    keys: Keys
    handle: bool
    """It is the face of the door or lift that it works."""
    remote: bool
    """It is no handle, or is one that also works something elsewhere."""
    secret: bool
    ranks: tuple[int, ...] = ()
    destination: tuple[float, float] | None = None

    @property
    def move(self) -> MoverKind:
        return self.effect.move

    @property
    def passing(self) -> bool:
        """What it does is undone after a wait."""
        return self.move is MoverKind.LIFT or (self.move is MoverKind.OPEN and self.wait > 0)

    def lacking(self, carried: Collection[str]) -> Keys:
        return tuple(group for group in self.keys if not any(key in carried for key in group))


def find_triggers(layout: MapGeometry, locks: Mapping[int, Keys], spawn_sectors: Array) -> list[Trigger]:
    triggers: list[Trigger] = []
    spots = [
        (spawn, int(layout.tag[sector]))
        for spawn, sector in zip(layout.spawns, spawn_sectors, strict=True)
        if spawn.number in PLAYER_TELEPORT_SPOTS and sector >= 0
    ]
    for special in layout.specials:
        if not (effect := effect_of(special.name, special.args)):
            continue
        sectors, ranks = _sectors(layout, special, effect)
        destination = None
        if effect.move is MoverKind.TELEPORT:
            tid, tag = special.args[0], special.args[1 if special.name == "Teleport" else 2]
            fitting = [it for it, under in spots if (tid or tag) and tid in (0, it.tid) and tag in (0, under)]
            destination = (fitting[0].x, fitting[0].y) if fitting else None
        if not (sectors or destination or effect.move in (MoverKind.EXIT, MoverKind.SCRIPT)):
            continue
        faced = special.how is Activation.USE and layout.back[special.line] in sectors
        handle = faced and effect.move in (MoverKind.OPEN, MoverKind.LIFT)
        triggers.append(
            Trigger(
                number=len(triggers),
                line=special.line,
                how=special.how,
                repeats=special.repeats,
                effect=effect,
                sectors=sectors,
                speed=max(special.args[1], 1) / 8,
                wait=effect.wait if special.wait is None else special.wait,
                keys=locks.get(special.lock or effect.lock, ()),
                handle=handle,
                remote=not handle or (len(sectors) > 1 and _furthest(layout, special.line, sectors) > ONE_DOORWAY),
                secret=special.name == "Exit_Secret" or (effect.move is MoverKind.OPEN and layout.secret[special.line]),
                ranks=ranks,
                destination=destination,
            )
        )
    return triggers


def _furthest(layout: MapGeometry, line: int, sectors: tuple[int, ...]) -> float:
    distance = norm(layout.start - layout.start[line])
    return max(float(distance[(layout.front == it) | (layout.back == it)].min(initial=32768)) for it in sectors)


def _sectors(layout: MapGeometry, special: Special, effect: Effect) -> tuple[tuple[int, ...], tuple[int, ...]]:
    if effect.move in (MoverKind.TELEPORT, MoverKind.EXIT, MoverKind.SCRIPT):
        return (), ()
    tag, behind = special.args[0], int(layout.back[special.line])
    named: list[int] = []
    if tag:
        named = np.flatnonzero(layout.tag == tag).tolist()
    elif behind >= 0:
        named = [behind]
    if effect.move is MoverKind.DONUT:
        named += [int(layout.neighbours(sector)[0]) for sector in named]
    if effect.move is not MoverKind.STAIRS:
        return tuple(named), ()
    ranks: dict[int, int] = {}
    for sector in named:
        rank = 1
        while sector >= 0 and sector not in ranks:
            ranks[sector], rank = rank, rank + 1
            # The next step lies behind the first of this one's lines that faces inwards, and has the same flat.
            beyond = layout.back[(layout.front == sector) & (layout.back >= 0)].tolist()
            sector = next((it for it in beyond if it not in ranks and layout.flat[it] == layout.flat[sector]), -1)
    return tuple(ranks), tuple(ranks.values())


def destinations(
    layout: MapGeometry, trigger: Trigger, floor: Array, ceiling: Array
) -> Iterator[tuple[int, float, float]]:
    """Each sector that the trigger would move, with the floor and the ceiling that it would move to."""
    effect, foot = trigger.effect, 0.0
    for index, sector in enumerate(trigger.sectors):
        bottom, top = floor[sector], ceiling[sector]
        around = layout.neighbours(sector)
        match effect.move:
            case MoverKind.OPEN:
                top = max(top, ceiling[around].min() - LINTEL)
            case MoverKind.CLOSE:
                top = bottom
            case MoverKind.LIFT:
                bottom = min(bottom, floor[around].min())
            case MoverKind.SHUTTLE:
                bottom = max(bottom, floor[around].max())
            case MoverKind.FLOOR:
                stop = _height(effect.to, bottom, bottom, top, floor[around], ceiling[around])
                unmoved = stop == bottom and effect.to is Destination.HIGHEST_FLOOR
                bottom = min(top, stop if unmoved else stop + effect.offset)
            case MoverKind.CEILING:
                top = max(bottom, _height(effect.to, top, bottom, top, floor[around], ceiling[around]) + effect.offset)
            case MoverKind.STAIRS:
                foot = bottom if trigger.ranks[index] == 1 else foot
                bottom = foot + trigger.ranks[index] * effect.offset
            case MoverKind.DONUT:
                half = len(trigger.sectors) // 2
                outside = np.setdiff1d(layout.neighbours(trigger.sectors[index % half + half]), trigger.sectors)
                bottom = floor[outside[0]] if len(outside) else bottom
        if (bottom, top) != (floor[sector], ceiling[sector]):
            yield sector, float(bottom), float(top)


def _height(to: Destination, here: float, bottom: float, top: float, floors: Array, ceilings: Array) -> float:
    heights = {
        Destination.HERE: here,
        Destination.OWN_FLOOR: bottom,
        Destination.OWN_CEILING: top,
        Destination.LOWEST_FLOOR: min(bottom, *floors),
        Destination.HIGHEST_FLOOR: max(floors),
        Destination.NEXT_FLOOR_UP: min(floors[floors > bottom], default=bottom),
        Destination.NEXT_FLOOR_DOWN: max(floors[floors < bottom], default=bottom),
        Destination.LOWEST_CEILING: min(top, *ceilings),
        Destination.HIGHEST_CEILING: max(ceilings),
    }
    return float(heights[to])
