"""Draws a level from above, for the report."""

from playproof.play.episode import Episode
from playproof.play.events import Mark, Plan
from playproof.play.level.scene import Passage

MARKED = (Passage.DOOR, Passage.LIFT, Passage.TELEPORTER, Passage.EXIT)


def draw_plan(episode: Episode) -> Plan:
    level = episode.game.level
    marks: dict[int, Mark] = {}
    for way in (way for area in level.areas for way in episode.game.ways(area.number) if way.passage in MARKED):
        locked = way.passage is Passage.DOOR and way.lock is not None
        if locked or way.number not in marks:
            label = f"w{way.number} {episode.names.doors.get(way.number, way.passage)}"
            kind = "locked" if locked else way.passage
            marks[way.number] = Mark(kind=kind, x=round(way.at.x), y=round(way.at.y), label=label)
    return Plan(walls=level.walls.round().tolist(), steps=level.steps.round().tolist(), marks=tuple(marks.values()))
