"""Draws a level from above, for the report."""

from playproof.play.doom.level.scene import WayKind
from playproof.play.episode import Episode
from playproof.play.events import MapMark, MapPlan

MARKED = (WayKind.DOOR, WayKind.LIFT, WayKind.TELEPORTER, WayKind.EXIT)


def draw_plan(episode: Episode) -> MapPlan:
    level = episode.game.level
    marks: dict[int, MapMark] = {}
    for way in (way for area in level.areas for way in episode.game.ways(area.number) if way.passage in MARKED):
        locked = way.passage is WayKind.DOOR and way.lock is not None
        if locked or way.number not in marks:
            label = f"w{way.number} {episode.names.doors.get(way.number, way.passage)}"
            kind = "locked" if locked else way.passage
            marks[way.number] = MapMark(kind=kind, x=round(way.at.x), y=round(way.at.y), label=label)
    return MapPlan(walls=level.walls.round().tolist(), steps=level.steps.round().tolist(), marks=tuple(marks.values()))
