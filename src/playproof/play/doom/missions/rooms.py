"""Builds and furnishes one area. Whatever is solid stands clear of all else, so every part can be walked to."""

import math
from dataclasses import replace
from itertools import product
from random import Random

from playproof.play.doom.missions.layout import CELL, VISTA, Box, NoRoomError, RoomLayout
from playproof.play.doom.missions.mission import LinkKind, Mission
from playproof.play.doom.missions.passages import HEADROOM
from playproof.play.doom.missions.sketch import SKY, Corner, Edge, Sector, Sketch
from playproof.play.doom.missions.stock import Block, themes

# Twice the player's width.
AISLE = 64
BUTTRESS = 16
NICHE, SWITCH_HEIGHT = 8, 72
PARAPET, SHORE = 16, 16
LAMP_SPACING, WALL_SPACING, PILLAR_SPACING = 256, 192, 320
FLOOR_PER_BLOCK, FLOOR_PER_ORNAMENT = 90_000, 160_000
TRIES = 200
# How far down each lies, its floor, and the texture and height of its far side.
VISTAS = {"water": (56, "FWATER1", "SP_ROCK1", 144), "valley": (448, "RROCK19", "ZIMMER8", 320)}


class RoomFurnisher:
    def __init__(
        self, sketch: Sketch, mission: Mission, layout: RoomLayout, name: str, tag: int, random: Random
    ) -> None:
        area, room = mission.areas[name], layout.rooms[name]
        self._sketch, self._name, self._room, self._random = sketch, name, room, random
        self._theme = theme = themes()[area.theme]
        self.box = room.box
        overlooks = (
            link for link in mission.links_of(name) if link.kind in (LinkKind.DROP, LinkKind.WINDOW, LinkKind.BALCONY)
        )
        above = [mission.areas[link.other(name)].floor + HEADROOM for link in overlooks]
        ceiling = max([area.floor + theme.height, *above])
        self.sector = Sector(area.floor, ceiling, theme.floor, theme.ceiling or SKY, theme.light, theme.wall, name, tag)
        mouths = [passage.box for passage in layout.corridors if passage.box.meets(room.box)]
        self._solids: list[Box] = []
        self._clear = [mouth.grown(AISLE) for mouth in mouths]
        self._slots = [
            (side, first)
            for side in range(4)
            for first in range(room.box[1 - side % 2] + CELL, room.box[3 - side % 2] - CELL, CELL)
            if side not in room.vistas and not any(self._wall(side, first, 0, 1).meets(each, 0) for each in mouths)
        ]
        self._shell()
        for side, vista in zip(room.vistas, area.beside, strict=True):
            self._vista(side, vista)

    def spot(self, radius: int, *, solid: bool) -> Corner:
        """Reserves a place for a thing."""
        if box := self._free(2 * radius, 2 * radius, solid=solid):
            return box.centre
        raise NoRoomError(f"area '{self._name}': its things do not fit. Make it larger, or put fewer in it.")

    def heading(self) -> int:
        """Along the area, one way or the other."""
        return 90 * self._room.axis + self._random.choice((0, 180))

    def switch(self, special: int, tag: int, *, is_exit: bool = False) -> Corner:
        if not self._slots:
            raise NoRoomError(f"area '{self._name}': no wall is left for a panel or the exit. Make it larger.")
        side, first = self._random.choice(self._slots)
        self._slots = [slot for slot in self._slots if slot[0] != side or abs(slot[1] - first) > CELL]
        floor, depth = self.sector.floor, NICHE * (1 + is_exit)
        niche = replace(self.sector, ceiling=floor + SWITCH_HEIGHT, ceiling_flat="FLAT23", wall="LITE5", light=255)
        if is_exit:
            self._sketch.paint(self._wall(side, first, 0, NICHE), replace(niche, ceiling=niche.ceiling + 16))
            self._sketch.mark(self._wall(side, first, NICHE, NICHE), Edge(shift=-16))
            niche = replace(niche, face="EXITSIGN")
        self._sketch.paint(self._wall(side, first, depth - NICHE, depth), niche)
        edge = Edge(niche, special, tag, "DOOR3" if is_exit else "SW1COMM")
        self._sketch.mark(self._wall(side, first, depth, depth), edge)
        self._clear.append(self._wall(side, first, -2 * AISLE, 0))
        return self._wall(side, first, 0, 0).centre

    def furnish(self) -> None:
        """Called last, since furniture takes only the room that is left."""
        theme, floor = self._theme, self.box.length(0) * self.box.length(1)
        self._dress_walls()
        if theme.pillar:
            self._pillars(theme.pillar)
        for _ in range(floor // FLOOR_PER_BLOCK if theme.blocks else 0):
            self._block(self._random.choice(theme.blocks))
        for _ in range(floor // FLOOR_PER_ORNAMENT if theme.ornament else 0):
            if theme.ornament and (box := self._free(CELL, CELL, solid=True, off_road=True)):
                self._sketch.place(theme.ornament, box.centre)

    def _wall(self, side: int, first: int, near: int, far: int) -> Box:
        return self.box.beyond(side, near, far, (first, first + CELL))

    def _shell(self) -> None:
        box, theme = self.box, self._theme
        cut = 0 if self._room.vistas else self._random.choice((0, 32, 48) if theme.ceiling else (48,))
        self._sketch.paint(_octagon(box, cut), self.sector)
        axis = self._room.axis
        for strip in theme.strips:
            middle = box.centre[1 - axis] + strip.offset
            # A strip stops short of the walls, so that it never cuts the line of a doorway.
            low, high = box[axis] + CELL, box[axis + 2] - CELL
            spans = [(at, at + CELL // 2) for at in range(low, high, CELL + CELL // 2)] if strip.dashed else []
            painted = replace(self.sector, floor_flat=strip.floor)
            for span in spans or [(low - 48, high + 48)]:
                across = middle - strip.width // 2, middle + strip.width // 2
                self._sketch.paint(_box(axis, span, across), painted)
        if theme.lamp:
            self._lamps(theme.lamp)

    def _lamps(self, flat: str) -> None:
        for x, y in product(*(_spread(self.box.span(axis), LAMP_SPACING) for axis in (0, 1))):
            lamp = Box(x, y, x + CELL, y + CELL)
            under = self._theme.strips[0].floor if self._theme.strips else self._theme.floor
            lit = replace(self.sector, ceiling=self.sector.ceiling - 4, ceiling_flat=flat, floor_flat=under)
            self._sketch.paint(lamp, replace(lit, light=min(lit.light + 32, 255), face="SHAWN2"))

    def _vista(self, side: int, vista: str) -> None:
        depth, flat, bank, height = VISTAS[vista]
        outside = replace(self.sector, area=None, tag=0, scenery=True)
        low = replace(outside, floor=outside.floor - depth, floor_flat=flat)
        # Its sky comes down to its floor, so the far bank is all that is drawn of it.
        rim = replace(low, floor=low.floor + height, ceiling=low.floor + height, side=bank)
        first, last = self.box.span(1 - side % 2)
        self._sketch.paint(self.box.beyond(side, PARAPET, VISTA), rim)
        self._sketch.paint(self.box.beyond(side, PARAPET, VISTA - SHORE, (first + SHORE, last - SHORE)), low)
        parapet = replace(outside, floor=outside.floor + 28, floor_flat="FLAT19", side="A-CONCTE")
        self._sketch.paint(self.box.beyond(side, 0, PARAPET), parapet)

    def _dress_walls(self) -> None:
        theme, sector = self._theme, self.sector
        for side, first in self._slots:
            turn = (first - self.box[1 - side % 2]) % WALL_SPACING // CELL
            if turn == 1 and theme.accents:
                top = sector.ceiling if theme.ceiling is None else min(sector.ceiling, sector.floor + HEADROOM)
                niche = replace(sector, ceiling=top, wall="DOORTRAK", light=min(sector.light + 32, 255), scenery=True)
                self._sketch.paint(self._wall(side, first, 0, NICHE), replace(niche, area=None))
                edge = Edge(texture=self._random.choice(theme.accents))
                self._sketch.mark(self._wall(side, first, NICHE, NICHE), edge)
            elif turn == 2 and theme.buttress:
                height = sector.ceiling - (0 if theme.ceiling else self._random.choice((32, 64, 96)))
                self._solid(self.box.beyond(side, -BUTTRESS, 0, (first + 8, first + 56)), height, theme.buttress)

    def _pillars(self, texture: str) -> None:
        inner = self.box.grown(-CELL)
        for x, y in product(*(_spread(inner.span(axis), PILLAR_SPACING) for axis in (0, 1))):
            if self._fits(box := Box(x, y, x + CELL, y + CELL), solid=True):
                self._solids.append(box)
                self._solid(_octagon(box.grown(-4), 16), self.sector.ceiling, texture)

    def _block(self, block: Block) -> None:
        box = self._free(*self._random.sample(block.size, 2), solid=True, off_road=True)
        if not box:
            return
        outline: Box | list[Corner] = _octagon(box, min(block.size) * 3 // 10) if block.shape == "round" else box
        if block.shape == "rough":
            (x, y), reach = box.centre, min(block.size) / 2
            rays = [(math.tau * turn / 7, reach * self._random.uniform(0.7, 1)) for turn in range(7)]
            outline = [(round(x + far * math.cos(angle)), round(y + far * math.sin(angle))) for angle, far in rays]
        self._solid(outline, self.sector.floor + self._random.choice(block.heights), block.side, block.top)

    def _solid(self, outline: Box | list[Corner], height: int, side: str, top: str = "FLAT19") -> None:
        solid = replace(self.sector, floor=height, floor_flat=top, side=side, wall=side, area=None, scenery=True)
        self._sketch.paint(outline, solid)

    def _free(self, width: int, depth: int, *, solid: bool, off_road: bool = False) -> Box | None:
        inner = self.box.grown(-AISLE - (BUTTRESS if solid else 0))
        if inner.length(0) < width or inner.length(1) < depth:
            return None
        across = 1 - self._room.axis
        road = max((strip.width for strip in self._theme.strips), default=0) if off_road else 0
        for _ in range(TRIES):
            x = self._random.randrange(inner.west, inner.east - width + 1, 8)
            y = self._random.randrange(inner.south, inner.north - depth + 1, 8)
            box = Box(x, y, x + width, y + depth)
            if 2 * abs(box.centre[across] - self.box.centre[across]) >= road and self._fits(box, solid=solid):
                (self._solids if solid else self._clear).append(box)
                return box
        return None

    def _fits(self, box: Box, *, solid: bool) -> bool:
        crowded = any(box.meets(other, AISLE if solid else 8) for other in self._solids)
        return not crowded and not any(box.meets(other, 8) for other in self._clear)


def _box(axis: int, along: tuple[int, int], across: tuple[int, int]) -> Box:
    (west, east), (south, north) = (across, along) if axis else (along, across)
    return Box(west, south, east, north)


def _spread(span: tuple[int, int], spacing: int) -> range:
    """The first edges of cells that are evenly spaced about the middle, and off the walls."""
    count = max((span[1] - span[0] - 3 * CELL) // spacing + 1, 1)
    first = (sum(span) - CELL - (count - 1) * spacing) // 2 // CELL * CELL
    return range(first, first + count * spacing, spacing)


def _octagon(box: Box, cut: int) -> list[Corner]:
    west, south, east, north = box
    return [
        *((west + cut, south), (east - cut, south), (east, south + cut), (east, north - cut)),
        *((east - cut, north), (west + cut, north), (west, north - cut), (west, south + cut)),
    ]
