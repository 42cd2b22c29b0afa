"""Compiles a generated mission to a WAD. The WAD holds the site, and nothing of the puzzles but their candidates."""

import tomllib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import accumulate, pairwise
from random import Random

from jinja2 import StrictUndefined, Template

from playproof.play.assignment import LevelText, Place, ThingKind, ThingRole
from playproof.play.doom.level.legend import SIGNAL, ThingClass
from playproof.play.doom.missions.actors import FIRST_NUMBER
from playproof.play.doom.missions.compiler import DRAFTS, EXIT, PLAYER_START, CompiledMission, write_wad
from playproof.play.doom.missions.layout import CELL, DIRECTIONS, Box, Corridor, NoRoomError, Room, RoomLayout
from playproof.play.doom.missions.mechanics import area_tag, link_tag
from playproof.play.doom.missions.mission import Mission
from playproof.play.doom.missions.passages import JAMB, LEAF, PassageBuilder, build_passage
from playproof.play.doom.missions.rooms import RoomFurnisher
from playproof.play.doom.missions.sketch import Edge, Sketch
from playproof.play.doom.missions.sprites import detail
from playproof.play.doom.missions.stock import ThingTemplate, thing_templates
from playproof.play.generated.mission import GeneratedMission, SiteThing
from playproof.play.generated.site import FeatureKind

FOLDER = files(__package__)
# Half the side of a room, by the most things that it has space for.
HALF_SIDES = {2: 3 * CELL, 5: 4 * CELL, 10: 5 * CELL, 18: 6 * CELL}
WING_FALL = 96
# The mean of the engine's pistol.
ROUND_DAMAGE = 10
LOOKS = {
    FeatureKind.RECORD: "server",
    FeatureKind.GUARD: "guard",
    FeatureKind.FIRST_AID: "cabinet",
    FeatureKind.AMMUNITION: "chest",
    FeatureKind.KEY_BOX: "locker",
    FeatureKind.ALARM_PANEL: "console",
}


@dataclass(frozen=True)
class SiteActor:
    """The engine class of one thing."""

    engine_class: str
    number: int
    look: str
    rounds: int
    """What it takes to kill a guard. Nothing else can be shot."""

    @property
    def template(self) -> ThingTemplate:
        return _templates()[self.look]

    @property
    def sprite(self) -> str:
        return self.template.sprite or f"M{list(_templates()).index(self.look):03d}"

    @property
    def body(self) -> ThingClass:
        size = {"radius": self.template.radius, "height": self.template.height}
        return ThingClass.model_validate(
            size | {"number": self.number, "name": self.engine_class, "solid": True, "shootable": bool(self.rounds)}
        )


def engine_class(thing: SiteThing) -> str:
    return f"Thing{thing.id.number}"


def compile_site(generated: GeneratedMission, seed: int) -> CompiledMission:
    """Things are placed at random, so a full room may need another go."""
    random, mission = Random(seed), _areas_and_links(generated)
    layout = _lay_out(generated, mission, random)
    for _ in range(DRAFTS - 1):
        with suppress(NoRoomError):
            return _draft(generated, mission, layout, random)
    return _draft(generated, mission, layout, random)


def _areas_and_links(generated: GeneratedMission) -> Mission:
    """The site in the terms of a written mission, whose rooms and passages are built in the same way."""
    site, names = generated.site, [room.name for room in generated.site.rooms]
    links = [
        {
            "from": names[door.start],
            "to": names[door.end],
            "kind": "drop" if door.drop else "door",
            "key": door.colour and f"{door.colour} keycard",
        }
        for door in site.doors
    ]
    return Mission.model_validate(
        generated.recipe.model_dump(include={"title", "brief", "sky"})
        | {
            "start": names[site.start],
            "areas": {room.name: {"theme": room.theme, "floor": -WING_FALL * room.wing} for room in site.rooms},
            "links": links,
            "objectives": [{"id": "exit", "text": "Leave.", "aim": "exit", "area": names[site.exit]}],
        }
    )


def _lay_out(generated: GeneratedMission, mission: Mission, random: Random) -> RoomLayout:
    site, halves = generated.site, []
    for number in range(len(site.rooms)):
        count = sum(thing.feature.room == number for thing in generated.things) + (number in (site.start, site.exit))
        halves.append(next(half for most, half in HALF_SIDES.items() if count <= most))
    xs, ys = (_middles([room.cell[axis] for room in site.rooms], halves) for axis in (0, 1))
    boxes = [Box(x, y, x, y).grown(half) for x, y, half in zip(xs, ys, halves, strict=True)]
    corridors = []
    for door, link in zip(site.doors, mission.links, strict=True):
        start, end = boxes[door.start], boxes[door.end]
        (column, row), (to_column, to_row) = site.rooms[door.start].cell, site.rooms[door.end].cell
        side = DIRECTIONS.index((to_column - column, to_row - row))
        first = start.centre[1 - side % 2] - CELL * random.randrange(3)
        gap = abs(end.centre[side % 2] - start.centre[side % 2]) - halves[door.start] - halves[door.end]
        corridors.append(Corridor(link, start.beyond(side, 0, gap, (first, first + link.width)), side))
    return RoomLayout(
        {name: Room(box, 0, ()) for name, box in zip(mission.areas, boxes, strict=True)}, tuple(corridors)
    )


def _middles(lines: Sequence[int], halves: Sequence[int]) -> list[int]:
    """Each room's middle along one axis, given its column or row. Each of those is as wide as its largest room."""
    widest = [0] * (max(lines) + 1)
    for line, half in zip(lines, halves, strict=True):
        widest[line] = max(widest[line], half)
    middles = list(accumulate((one + CELL + other for one, other in pairwise(widest)), initial=0))
    return [middles[line] for line in lines]


def _draft(generated: GeneratedMission, mission: Mission, layout: RoomLayout, random: Random) -> CompiledMission:
    site, sketch = generated.site, Sketch()
    rooms = [RoomFurnisher(sketch, mission, layout, name, area_tag(mission, name), random) for name in mission.areas]
    sectors = {name: room.sector for name, room in zip(mission.areas, rooms, strict=True)}
    for door, corridor in zip(site.doors, layout.corridors, strict=True):
        if build_passage(sketch, mission, corridor, sectors, link_tag(mission, corridor.link)) and door.one_way:
            # This takes the handle off its far side.
            PassageBuilder(sketch, corridor).mark(JAMB + LEAF, Edge())
    rooms[site.exit].switch(EXIT, 0, is_exit=True)
    actors = [_actor(generated, thing) for thing in generated.things]
    for thing, actor in zip(generated.things, actors, strict=True):
        at = rooms[thing.feature.room].spot(actor.template.radius, solid=True)
        sketch.place(actor.number, at, 90 * random.randrange(4))
    spots = {name: room.spot(16, solid=False) for name, room in zip(mission.areas, rooms, strict=True)}
    sketch.place(PLAYER_START, spots[mission.start])
    for room in rooms:
        room.furnish()
    decorate = _decorate().render(things=actors, detail=detail, signal=SIGNAL, round_damage=ROUND_DAMAGE)
    drawn = {actor.sprite: actor.template for actor in actors if actor.template.parts}
    # To the walker a guard is a fixture, so it fires at one only when it is told to.
    kinds = {engine_class(thing): ThingKind(thing.name, ThingRole.FIXTURE) for thing in generated.things}
    level_text = LevelText(
        f"{mission.title}. {mission.brief}", kinds, [Place(name, *spot) for name, spot in spots.items()]
    )
    return CompiledMission(write_wad(sketch, mission, decorate, [it.body for it in actors], drawn), level_text, spots)


def _actor(generated: GeneratedMission, thing: SiteThing) -> SiteActor:
    feature = thing.feature
    look = LOOKS.get(feature.kind) or generated.puzzle_of(feature).look
    return SiteActor(engine_class(thing), FIRST_NUMBER + thing.id.number, look, max(-feature.rounds, 0))


@cache
def _templates() -> dict[str, ThingTemplate]:
    looks = tomllib.loads((FOLDER / "looks.toml").read_text("utf-8"))
    return thing_templates() | {name: ThingTemplate(**fields) for name, fields in looks.items()}


@cache
def _decorate() -> Template:
    text = (FOLDER / "decorate.jinja").read_text("utf-8")
    template: Template = Template(text, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    return template
