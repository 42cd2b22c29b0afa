"""A level as its WAD describes it."""

from collections import defaultdict
from dataclasses import replace
from functools import lru_cache

import numpy as np

from playproof.errors import UsageError
from playproof.play.assignment import EngineFiles
from playproof.play.doom.engine.definitions import Actor, read_actors, read_locks, stock_actors, stock_locks
from playproof.play.doom.level.areas import Areas
from playproof.play.doom.level.effects import MoverKind
from playproof.play.doom.level.formats import read_layout
from playproof.play.doom.level.gates import Gates
from playproof.play.doom.level.ground import STEP
from playproof.play.doom.level.legend import LUMP, Legend
from playproof.play.doom.level.links import Link, find_links, find_switches
from playproof.play.doom.level.scene import Point
from playproof.play.doom.level.terrain import Terrain
from playproof.play.doom.level.wads import Wad


class Level:
    def __init__(self, wad: Wad, name: str, skill: int, patch: Wad | None) -> None:
        """`patch` is the PWAD, whose classes and locks count even if the map is not in it."""
        text = wad.text(LUMP)
        self.legend = legend = Legend.model_validate_json(text) if text else Legend()
        stock, numbers = stock_actors()
        self.actors, more = read_actors(patch.text("DECORATE") if patch else "", stock)
        numbers = {**numbers, **more, **{body.number: body.name for body in legend.bodies}}
        for body in legend.bodies:
            actor = Actor(body.name, body.radius, body.height, body.solid, body.shootable)
            self.actors[body.name] = replace(actor, monster=body.hostile or body.friendly)
        locks = {**stock_locks(), **read_locks(patch.text("LOCKDEFS") if patch else "")}
        layout = read_layout(wad.map_lumps(name), legend.specials)
        placed = {number: self.actors[name] for number, name in numbers.items() if name in self.actors}

        self.terrain = terrain = Terrain(layout, placed, locks, skill)
        self.gates = Gates(terrain)
        self.area_map = Areas(terrain, legend)
        self.areas = self.area_map.areas
        self.switches = {switch.number: switch for switch in find_switches(terrain, self.area_map)}
        self.links = {it.number: it for it in find_links(terrain, self.area_map, list(self.switches.values()))}
        self.links_of: dict[int, list[Link]] = defaultdict(list)
        for link in self.links.values():
            self.links_of[link.area].append(link)
            if link.to is not None and not link.triggers:
                self.links_of[link.to].append(link)
        self.start = terrain.start
        self.exits: list[Point] = []
        """The middle of each line that ends the level, with those that lead to a secret level last."""
        for trigger in sorted(terrain.triggers, key=lambda trigger: trigger.secret):
            if trigger.move is MoverKind.EXIT:
                x, y = terrain.middle_of(trigger).tolist()
                self.exits.append(Point(x, y, float(layout.floor[layout.front[trigger.line]])))
        lines = np.hstack([layout.start, layout.end])
        self.walls = lines[layout.blocking]
        self.steps = lines[~layout.blocking & (np.abs(layout.floor[layout.front] - layout.floor[layout.back]) > STEP)]

    def area_at(self, x: float, y: float) -> int | None:
        """The area that a point is in or beside."""
        for reach in (24, 96):
            cell = self.terrain.cell_of(x, y, reach)
            if cell is not None and (area := self.area_map.nearest[self.terrain.ground.patch[cell]]) >= 0:
                return int(area)
        return None

    def door_at(self, x: float, y: float) -> tuple[int, ...]:
        """The ways that go through the door or lift at a point."""
        sector = self.terrain.sector_at(x, y)
        return tuple(number for number, link in self.links.items() if sector in link.movers)


def read_level(engine_files: EngineFiles) -> Level:
    path = engine_files.pwad or engine_files.iwad
    return _read_level(engine_files, path.stat().st_mtime_ns if path.exists() else 0)


@lru_cache(maxsize=1)
def _read_level(engine_files: EngineFiles, _saved: int) -> Level:
    patch = Wad(engine_files.pwad) if engine_files.pwad else None
    wad = patch if patch and engine_files.map.lower() in patch.maps else Wad(engine_files.iwad)
    if engine_files.map.lower() not in wad.maps:
        source = patch if patch and patch.maps else wad
        raise UsageError(f"{source.path} has no map {engine_files.map}. It has: {', '.join(source.maps) or 'none'}.")
    try:
        return Level(wad, engine_files.map, engine_files.skill, patch)
    except ValueError as error:
        raise UsageError(f"The map {engine_files.map} of {wad.path} cannot be played: {error}.") from error
