"""Compiles a mission, at one seed and difficulty, to a WAD and the words that go with it."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from types import MappingProxyType

import omg

from playproof.play.assignment import Difficulty, EngineFiles, LevelText, ObjectiveKind, Place, ThingKind, ThingRole
from playproof.play.doom.level.legend import LUMP, Legend, SealedDoor, SpecialAlias, ThingClass
from playproof.play.doom.level.scene import TICS_PER_SECOND
from playproof.play.doom.level.wads import stock_iwad
from playproof.play.doom.maps import heading
from playproof.play.doom.missions.actors import FIRST_NUMBER, SOLID, ActorGroup, actor_groups
from playproof.play.doom.missions.layout import Corridor, NoRoomError, RoomLayout, lay_out
from playproof.play.doom.missions.mechanics import DIRECTOR, area_tag, decorate, link_tag
from playproof.play.doom.missions.mission import KEYS, Mission, ThingSpec
from playproof.play.doom.missions.passages import JAMB, LEAF, PassageBuilder, build_passage
from playproof.play.doom.missions.rooms import RoomFurnisher
from playproof.play.doom.missions.sketch import Corner, Sector, Sketch
from playproof.play.doom.missions.sprites import pictures
from playproof.play.doom.missions.stock import ThingTemplate

MAP = "map01"
SKIES = {"overcast": "P-SKY1", "dusk": "T-SKY1", "city": "SKY2", "stars": "SKY4"}
PLAYER_START = 1
# The engine's line specials, and the first number that it leaves free.
EXIT, PANEL_OPENS, PANEL_RAISES, FIRST_OWN_SPECIAL = 11, 103, 63, 600
PADLOCK_NUMBERS = FIRST_NUMBER + 1000
# Things are placed at random, so a tight fit may need another go.
DRAFTS = 8
# The difficulty is in the mission's own guards, so the engine's skill stays at the one that scales nothing.
SKILL = 3


@dataclass(frozen=True)
class CompiledMission:
    wad: omg.WAD
    level_text: LevelText
    spots: dict[str, Corner]
    """A free point in each area."""

    def write(self, folder: TemporaryDirectory[str]) -> EngineFiles:
        path = Path(folder.name, "mission.wad")
        self.wad.to_file(str(path))
        return EngineFiles(stock_iwad(MAP), path, MAP, SKILL)


def compile_mission(mission: Mission, seed: int, difficulty: Difficulty, *, monsters: bool) -> CompiledMission:
    """The layout and every placement depend on the seed alone."""
    random = Random(seed)
    layout = lay_out(mission, random)
    for _ in range(DRAFTS - 1):
        with suppress(NoRoomError):
            return _MissionDraft(mission, layout, random, difficulty, monsters).finish()
    return _MissionDraft(mission, layout, random, difficulty, monsters).finish()


class _MissionDraft:
    """One attempt to furnish a layout and place its things."""

    def __init__(
        self, mission: Mission, layout: RoomLayout, random: Random, difficulty: Difficulty, monsters: bool
    ) -> None:
        self._mission, self._layout, self._random = mission, layout, random
        self._difficulty, self._monsters = difficulty, monsters
        self._sketch = Sketch()
        self._groups = actor_groups(mission)
        self._padlocks: list[ActorGroup] = []
        self._seals: list[tuple[Sector, SealedDoor]] = []
        self._aliases: dict[int, SpecialAlias] = {}
        self._doors: list[Place] = []
        self._furnishers = {
            name: RoomFurnisher(self._sketch, mission, layout, name, area_tag(mission, name), random)
            for name in mission.areas
        }

    def finish(self) -> CompiledMission:
        mission, furnishers = self._mission, self._furnishers
        for passage in self._layout.corridors:
            self._join(passage)
        way_out = furnishers[str(mission.objectives[-1].area)].switch(EXIT, 0, is_exit=True)
        spots = {name: furnisher.spot(16, solid=False) for name, furnisher in furnishers.items()}
        start, ahead = spots[mission.start], furnishers[mission.start].box.centre
        facing = round(math.degrees(math.atan2(ahead[1] - start[1], ahead[0] - start[0]))) % 360
        self._sketch.place(PLAYER_START, start, facing)
        self._sketch.place(DIRECTOR, start)
        for thing in sorted(mission.things, key=lambda thing: -thing.template.radius):
            for _ in range(thing.count if thing.areas else 0):
                self._place(thing)
        for furnisher in furnishers.values():
            furnisher.furnish()
        actors = [*self._groups.values(), *self._padlocks]
        kinds = {name: kind for actor in actors for name, kind in actor.kinds().items()}
        level_text = LevelText(
            brief=f"{mission.brief} You started at {start}. The exit is {heading(start, way_out)} of there.",
            kinds=kinds | {engine_class: ThingKind(name, ThingRole.KEY) for name, engine_class in KEYS.items()},
            areas=[Place(name, *spot) for name, spot in spots.items()],
            doors=self._doors,
            rules=[mission.gas.rule] if mission.gas else [],
        )
        return CompiledMission(self._wad(actors), level_text, spots)

    def _join(self, passage: Corridor) -> None:
        mission, link, tag = self._mission, passage.link, link_tag(self._mission, passage.link)
        rooms = {name: furnisher.sector for name, furnisher in self._furnishers.items()}
        if not (leaf := build_passage(self._sketch, mission, passage, rooms, tag)):
            return
        band = PassageBuilder(self._sketch, passage).band
        if link.name:
            self._doors.append(Place(link.name, *band(JAMB, JAMB + LEAF).centre))
        if link.padlock:
            padlock = ActorGroup(f"Padlock{tag}", PADLOCK_NUMBERS + tag, "padlock", "padlock", opens=tag)
            self._padlocks.append(padlock)
            self._sketch.place(padlock.number, band(0, JAMB).centre)
            self._seals.append((leaf, SealedDoor(sector=0, padlock=padlock.engine_class)))
        if link.until:
            goal = next(goal for goal in mission.objectives if goal.id == link.until)
            order = goal.text.rstrip(".").replace(";", ",")
            self._seals.append((leaf, SealedDoor(sector=0, until=f"you {order[0].lower()}{order[1:]}")))
        if link.panel and link.seconds:
            self._aliases[FIRST_OWN_SPECIAL + tag] = SpecialAlias(
                like=PANEL_RAISES, wait_tics=link.seconds * TICS_PER_SECOND
            )
        if link.panel:
            self._furnishers[link.panel].switch(FIRST_OWN_SPECIAL + tag if link.seconds else PANEL_OPENS, tag)

    def _place(self, thing: ThingSpec) -> None:
        template, actor = thing.template, self._groups.get(thing.name)
        furnisher = self._furnishers[self._random.choice(thing.areas)]
        at = furnisher.spot(template.radius, solid=template.role in SOLID and template.role is not ThingRole.ENEMY)
        angle = furnisher.heading() if template.role is ThingRole.VEHICLE else 45 * self._random.randrange(8)
        # With no monsters, an enemy that the mission needs stands there and does not fight.
        needed = actor and (actor.drops or actor.aim is ObjectiveKind.DESTROY)
        if template.role is ThingRole.ENEMY and not (self._monsters or needed):
            return
        self._sketch.place(actor.number if actor else int(template.stock or 0), at, angle)

    def _wad(self, actors: list[ActorGroup]) -> omg.WAD:
        mechanics = decorate(self._mission, self._layout, actors, self._difficulty, monsters=self._monsters)
        bodies = [body for actor in actors for body in actor.bodies()]
        drawn = {actor.sprite: actor.template for actor in actors if actor.template.parts}
        return write_wad(self._sketch, self._mission, mechanics, bodies, drawn, self._seals, self._aliases)


def write_wad(
    sketch: Sketch,
    mission: Mission,
    mechanics: str,
    bodies: Sequence[ThingClass],
    drawn: Mapping[str, ThingTemplate],
    seals: Sequence[tuple[Sector, SealedDoor]] = (),
    aliases: Mapping[int, SpecialAlias] = MappingProxyType({}),
) -> omg.WAD:
    """`mechanics` is the DECORATE lump, and `drawn` has the things that need a sprite, by its name."""
    editor, sectors = sketch.draw()
    legend = Legend(
        areas=tuple(tuple(n for n, each in enumerate(sectors) if each.area == name) for name in mission.areas),
        scenery=tuple(number for number, sector in enumerate(sectors) if sector.scenery),
        bodies=tuple(bodies),
        seals=tuple(seal.model_copy(update={"sector": sectors.index(leaf)}) for leaf, seal in seals),
        specials=dict(aliases),
    )
    timed = (f"{n} = USE|REP, Door_Raise (tag, D_SLOW, {alias.wait_tics})" for n, alias in aliases.items())
    texts = {
        LUMP: legend.model_dump_json(),
        "DECORATE": mechanics,
        "SPECIALS": "\n".join(['include "xlat/doom.txt"', *timed, ""]),
        "MAPINFO": f'map {MAP} "Map" {{ sky1 = "{SKIES[mission.sky]}" translator = "SPECIALS" next = "{MAP}" }}',
    }
    wad = omg.WAD()
    wad.maps[MAP.upper()] = editor.to_lumps()
    for name, text in texts.items():
        wad.data[name] = omg.Lump(text.encode())
    for sprite, template in drawn.items():
        for ending, png in pictures(template).items():
            wad.sprites[sprite + ending] = omg.Lump(png)
    return wad
