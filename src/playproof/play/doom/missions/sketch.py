"""A map as shapes painted over one another, and its conversion to the engine's lines and sectors."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import omg
import shapely

from playproof.play.doom.missions.layout import Box

Corner = tuple[int, int]
SKY = "F_SKY1"
NONE = "-"
EVERY_SKILL = 7


@dataclass(frozen=True, eq=False)
class Sector:
    floor: int
    ceiling: int
    floor_flat: str
    ceiling_flat: str
    light: int
    wall: str
    """What is seen from inside it."""
    area: str | None = None
    tag: int = 0
    side: str | None = None
    """What is seen of its raised floor from outside, if not the neighbour's wall."""
    face: str | None = None
    """The same for its lowered ceiling."""
    scenery: bool = False


@dataclass(frozen=True)
class Edge:
    """What is special about one line."""

    front: Sector | None = None
    """The side that it is worked from."""
    special: int = 0
    tag: int = 0
    texture: str | None = None
    shift: int = 0
    blocking: bool = False
    holds_guards: bool = False


def corners(box: Box) -> list[Corner]:
    return [(box.west, box.south), (box.east, box.south), (box.east, box.north), (box.west, box.north)]


@dataclass
class Sketch:
    shapes: list[tuple[shapely.Polygon, Sector]] = field(default_factory=list)
    edges: dict[frozenset[Corner], Edge] = field(default_factory=dict)
    things: list[omg.Thing] = field(default_factory=list)

    def paint(self, outline: Box | Sequence[Corner], sector: Sector) -> Sector:
        self.shapes.append((shapely.Polygon(corners(outline) if isinstance(outline, Box) else outline), sector))
        return sector

    def mark(self, line: Box, edge: Edge) -> None:
        """`line` is a box with no thickness."""
        self.edges[frozenset(corners(line))] = edge

    def place(self, editor_number: int, at: Corner, angle: int = 0) -> None:
        self.things.append(omg.Thing(*at, angle, editor_number, EVERY_SKILL))

    def draw(self) -> tuple[omg.MapEditor, list[Sector]]:
        """The map, and its sectors in the engine's order."""
        sides = self._sides()
        sectors = list(dict.fromkeys(sides.values()))
        numbers = {sector: number for number, sector in enumerate(sectors)}
        editor = omg.MapEditor()
        vertices: dict[Corner, int] = {}
        for (start, end), front in sides.items():
            back, edge = sides.get((end, start)), self.edges.get(frozenset((start, end)), Edge())
            if back is front or (back and (edge.front is back if edge.front else numbers[back] < numbers[front])):
                continue
            line = omg.Linedef(*(vertices.setdefault(corner, len(vertices)) for corner in (start, end)))
            line.action, line.tag, line.front = edge.special, edge.tag, len(editor.sidedefs)
            editor.sidedefs.append(_side(start, end, front, back, edge, numbers[front]))
            if back:
                line.back, line.two_sided = len(editor.sidedefs), True
                editor.sidedefs.append(_side(end, start, back, front, edge, numbers[back]))
            line.impassable = not back or edge.blocking or front.scenery or back.scenery
            line.block_monsters = edge.holds_guards
            line.lower_unpeg = not back or bool(edge.blocking and edge.texture)
            editor.linedefs.append(line)
        editor.vertexes = [omg.Vertex(*corner) for corner in vertices]
        editor.sectors = [
            omg.Sector(each.floor, each.ceiling, each.floor_flat, each.ceiling_flat, each.light, 0, each.tag)
            for each in sectors
        ]
        editor.things = self.things
        return editor, sectors

    def _sides(self) -> dict[tuple[Corner, Corner], Sector]:
        """The sector to the right of each piece of outline."""
        polygons = [polygon for polygon, _ in self.shapes]
        outlines = shapely.union_all(shapely.boundary(polygons), grid_size=1)
        parts = shapely.get_parts(shapely.polygonize(shapely.get_parts(outlines)))
        faces = sorted(shapely.normalize(parts), key=lambda face: face.wkb)
        inside = shapely.STRtree(polygons).query(shapely.point_on_surface(faces), predicate="within")
        topmost = dict(sorted(zip(*inside.tolist(), strict=True)))
        sides: dict[tuple[Corner, Corner], Sector] = {}
        for face, shape in topmost.items():
            polygon = shapely.orient_polygons(faces[face], exterior_cw=True)
            for ring in (polygon.exterior, *polygon.interiors):
                points = [(round(x), round(y)) for x, y in ring.coords]
                sides |= dict.fromkeys(pairwise(points), self.shapes[shape][1])
        return sides


def _side(start: Corner, end: Corner, near: Sector, far: Sector | None, edge: Edge, number: int) -> omg.Sidedef:
    axis = int(abs(end[1] - start[1]) > abs(end[0] - start[0]))
    # A wall's pattern runs on from line to line. A door's or a switch's begins at its edge.
    along = start[axis] * (1 if end[axis] > start[axis] else -1) % 256
    shift = edge.shift if edge.texture or (far and (far.face or far.scenery)) else along
    if not far:
        return omg.Sidedef(shift, 0, NONE, NONE, edge.texture or near.wall, number)
    return omg.Sidedef(shift, 0, far.face or near.wall, far.side or near.wall, edge.texture or NONE, number)
