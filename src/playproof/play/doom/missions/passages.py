"""Builds what joins two areas: a doorway, stairs, a lift, a drop, a window or a balcony."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from playproof.play.doom.missions.layout import CELL, TREAD, Box, Corridor, steps_of
from playproof.play.doom.missions.mission import LinkKind, Mission
from playproof.play.doom.missions.sketch import SKY, Edge, Sector, Sketch
from playproof.play.doom.missions.stock import themes

HEADROOM = 128
JAMB, LEAF = 24, 16
SILL, PANE = 32, 112
# The engine's line specials.
HANDLE, OPEN_FOR_GOOD, CALL_LIFT, RIDE_LIFT = 1, 31, 62, 88
LOCKS = {"blue keycard": (26, "DOORBLU"), "yellow keycard": (27, "DOORYEL"), "red keycard": (28, "DOORRED")}


@dataclass
class PassageBuilder:
    """Lays slices across a passage, one after another from its first area."""

    sketch: Sketch
    passage: Corridor
    reached: int = 0

    def band(self, near: int, far: int) -> Box:
        back = (self.passage.side + 2) % 4
        return self.passage.box.beyond(back, -near, -far)

    @property
    def length(self) -> int:
        return self.passage.box.length(self.passage.side % 2)

    def lay(self, depth: int | None, sector: Sector) -> Sector:
        """None is all that is left."""
        near, self.reached = self.reached, self.length if depth is None else self.reached + depth
        return self.sketch.paint(self.band(near, self.reached), sector) if self.reached > near else sector

    def mark(self, at: int, edge: Edge) -> None:
        self.sketch.mark(self.band(at, at), edge)


def build_passage(
    sketch: Sketch, mission: Mission, passage: Corridor, rooms: Mapping[str, Sector], tag: int
) -> Sector | None:
    """Returns the leaf of a door."""
    link, build = passage.link, PassageBuilder(sketch, passage)
    start, end = rooms[link.start], rooms[link.to]
    open_air = link.kind in (LinkKind.OPENING, LinkKind.DROP) and start.ceiling_flat == end.ceiling_flat == SKY
    near, far = (room if open_air else _roofed(room) for room in (start, end))
    for at in (0, build.length):
        build.mark(at, Edge(holds_guards=True))
    leaf = None
    match link.kind:
        case LinkKind.DOOR:
            leaf = _door(build, near, replace(far, floor=near.floor, ceiling=near.ceiling), mission, tag)
            _stairs(build, near.floor, far, steps_of(mission, link))
        case LinkKind.OPENING:
            build.lay(TREAD, replace(near))
            _stairs(build, near.floor, far, steps_of(mission, link))
        case LinkKind.LIFT:
            _lift(build, near, far, tag)
        case LinkKind.DROP:
            build.lay(None, replace(near))
        case LinkKind.WINDOW | LinkKind.BALCONY:
            _lookout(build, near, far)
    return leaf


def _roofed(room: Sector) -> Sector:
    flat = "FLAT19" if room.ceiling_flat == SKY else room.ceiling_flat
    return replace(room, ceiling=room.floor + HEADROOM, ceiling_flat=flat, light=min(room.light, 176))


def _door(build: PassageBuilder, near: Sector, far: Sector, mission: Mission, tag: int) -> Sector:
    link = build.passage.link
    special, frame = LOCKS[link.key] if link.key else (HANDLE, "AQCONC05" if link.panel or link.until else "SUPPORT2")
    face = themes()[mission.areas[link.to].theme].door
    before = build.lay(JAMB, replace(near, wall=frame))
    leaf = build.lay(LEAF, replace(near, ceiling=near.floor, wall="DOORTRAK", face=face, area=None, tag=tag))
    behind = build.lay(JAMB, replace(far, wall="SUPPORT2" if link.one_sided else frame))
    if link.bolted:
        specials = 0, OPEN_FOR_GOOD
    elif link.panel or link.padlock or link.until:
        specials = 0, HANDLE if link.seconds else 0
    else:
        specials = special, HANDLE if link.one_sided else special
    build.mark(JAMB, Edge(before, specials[0]))
    build.mark(JAMB + LEAF, Edge(behind, specials[1]))
    return leaf


def _stairs(build: PassageBuilder, floor: int, far: Sector, steps: int) -> None:
    for step in range(1, steps + 1):
        height = floor + (far.floor - floor) * step // steps
        ceiling = far.ceiling if far.ceiling_flat == SKY else height + HEADROOM
        build.lay(TREAD, replace(far, floor=height, ceiling=max(ceiling, height + HEADROOM), side="STEP4"))
    build.lay(None, replace(far))


def _lift(build: PassageBuilder, near: Sector, far: Sector, tag: int) -> None:
    top = max(near, far, key=lambda sector: sector.floor)
    platform = replace(top, floor_flat="STEP1", wall="SUPPORT2", side="AQMETL07", area=None, tag=tag)
    before = build.lay(TREAD, replace(near))
    build.lay(2 * CELL, platform)
    behind = build.lay(None, replace(far))
    for at, landing in ((TREAD, before), (TREAD + 2 * CELL, behind)):
        build.mark(at, Edge(landing, RIDE_LIFT if landing.floor == top.floor else CALL_LIFT, tag))


def _lookout(build: PassageBuilder, near: Sector, far: Sector) -> None:
    """It belongs to the higher area, and is barred where it meets the other."""
    top = max(near, far, key=lambda sector: sector.floor)
    window = build.passage.link.kind is LinkKind.WINDOW
    sill = replace(top, floor=top.floor + SILL, ceiling=top.floor + PANE, wall="SUPPORT2", floor_flat="FLAT23")
    build.lay(None, sill if window else replace(top))
    inner, outer = (0, build.length) if top is near else (build.length, 0)
    build.mark(outer, Edge(texture="MIDSPACE" if window else "A-RAIL1", blocking=True))
    build.mark(inner, Edge(blocking=window, holds_guards=True))
