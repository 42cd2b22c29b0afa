"""The running game as the walker sees it: time passes here, and what comes into view is remembered."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from playproof.errors import HarnessError
from playproof.play.assignment import ThingKind, ThingRole
from playproof.play.doom.engine.doom import Controls, Engine, EngineState
from playproof.play.doom.level.arrays import Array, norm
from playproof.play.doom.level.ground import HEIGHT, STEP
from playproof.play.doom.level.level import Level
from playproof.play.doom.level.moves import Moves, Reachability
from playproof.play.doom.level.scene import Point
from playproof.play.doom.level.sight import EYE, visible
from playproof.play.doom.walker.body import STILL, Intent, PlayerBody
from playproof.play.doom.walker.machinery import Machinery
from playproof.play.doom.walker.tracking import ThingTracker

# Tics between readings of the pose, and between snapshots with and without an enemy near.
READ_TICS, AIRBORNE_READ_TICS = 6, 3
WARY_TICS, CALM_TICS = 12, 35
WARY_RANGE = 1200
SIGHT_RANGE, SEARCH_SPACING = 2400, 96
LONGEST_FALL = 140


class LevelOver(Exception):
    """The player has died or left, so whatever was being done stops."""


class World:
    def __init__(self, engine: Engine, level: Level, kinds: Mapping[str, ThingKind]) -> None:
        self.engine, self.level = engine, level
        self.terrain, self.ground = level.terrain, level.terrain.ground
        self.machinery, self.tracker = Machinery(level), ThingTracker(level, kinds)
        self.messages: list[tuple[int, str]] = []
        self.visited: dict[int, None] = {}
        self.panels_seen: set[int] = set()
        self.looks = 0
        self.item: str | None = None
        """The class of the item that has been drawn."""
        self._moves: Moves | None = None
        self._reach = lru_cache(maxsize=2)(Moves.reach)
        self._area_at = lru_cache(maxsize=4096)(level.area_at)
        self._changes = -1
        self._trail_seen = 0
        if not (snapshot := engine.snapshot(Controls())):
            raise HarnessError("The level ended before the player could move.")
        self.body = PlayerBody(engine.pose())
        self._searched_from = self.body.at
        self._absorb(snapshot)
        self.notice(thorough=True)

    def tic(self, intent: Intent = STILL, *, read: bool = False, look: bool = False) -> None:
        body, engine = self.body, self.engine
        controls = body.steer(intent)
        snapshot = None
        if look or engine.tic + 1 >= self._next_look:
            snapshot, read = engine.snapshot(controls), True
        else:
            read = read or body.unread >= (READ_TICS if body.pose.grounded else AIRBORNE_READ_TICS)
            engine.step(controls, read=read)
        if engine.over:
            body.correct(body.pose._replace(x=body.x, y=body.y, health=0 if engine.dead else body.pose.health))
            raise LevelOver
        if read:
            body.correct(engine.pose())
        if snapshot:
            self._absorb(snapshot)

    def pause(self, tics: int, intent: Intent = STILL) -> None:
        """Stands still, and then looks."""
        for left in range(tics, 0, -1):
            self.tic(intent, look=left == 1)

    def look(self) -> None:
        """Brings everything up to date, with both feet on the ground."""
        for _ in range(LONGEST_FALL):
            if self.body.pose.grounded and self.looked_at == self.engine.tic:
                return
            self.tic(look=bool(self.body.pose.grounded))

    def clear_trail(self) -> None:
        self.body.trail, self._trail_seen = [self.body.at], 1

    def _absorb(self, snapshot: EngineState) -> None:
        self.looks += 1
        self.looked_at = tic = self.engine.tic
        self.carried, self.picture = snapshot.carried, snapshot.picture
        self.messages += [(tic, line) for line in snapshot.messages]
        self.tracker.update(snapshot.objects)
        machinery = self.machinery
        machinery.update(tic, snapshot.floors, snapshot.ceilings, self.tracker.standing_props())
        machinery.note_strides(self.body.strides)
        self.body.strides.clear()
        if self._changes != machinery.changes:
            self._changes = machinery.changes
            self.floors, self.ceilings = self.ground.floors(machinery.floor), self.ground.ceilings(machinery.ceiling)
            """Of each patch, at the last snapshot."""
        self.cell = self._own_cell()
        self.patch = int(self.ground.patch[self.cell])
        self.area = max(int(self.level.area_map.nearest[self.patch]), 0)
        self._visit()
        self.notice(thorough=self.body.distance(self._searched_from) > SEARCH_SPACING)
        near = any(self.body.distance(it.at) < WARY_RANGE for it in self.tracker.living(ThingRole.ENEMY))
        self._next_look = tic + (WARY_TICS if near else CALM_TICS)

    def _own_cell(self) -> int:
        ground, (x, y, z) = self.ground, self.body.at
        cells = next(it for reach in (14, 48, 32768) if len(it := ground.cells_near(x, y, reach)))
        floors, ceilings = self.floors[ground.patch[cells]], self.ceilings[ground.patch[cells]]
        misfit = (
            np.minimum(np.abs(floors - z), 4 * STEP) + 100 * (floors - z > STEP) + 100 * (ceilings - floors < HEIGHT)
        )
        return int(cells[np.argmin(norm(ground.xy[cells] - (x, y)) + misfit)])

    def _visit(self) -> None:
        trail = np.array(self.body.trail[self._trail_seen :]).reshape(-1, 3)
        self._trail_seen = len(self.body.trail)
        cells = self.ground.cell_at(trail[:, :2])
        patches = self.ground.patch[cells]
        areas = self.level.area_map.of_patch[patches[(cells >= 0) & (np.abs(self.floors[patches] - trail[:, 2]) < 1)]]
        self.visited |= dict.fromkeys([*areas[areas >= 0].tolist(), self.area])

    def notice(self, *, thorough: bool) -> None:
        """The player looks all round: for who is about, and if thorough for pickups and panels too.

        What lies in the same area is found, even if a pillar hides it just now.
        """
        body, level = self.body, self.level
        self._searched_from = body.at if thorough else self._searched_from
        for tracked in self.tracker.things.values():
            tracked.in_sight = False
        things = [
            it
            for it in self.tracker.things.values()
            if it.alive and ((thorough and it.seen_at != it.at) or not it.pickup) and body.distance(it.at) < SIGHT_RANGE
        ]
        panels = [it for it in level.switches.values() if thorough and it.number not in self.panels_seen]
        points = [it.middle for it in things] + [self.face_of(it.face, it.sector) for it in panels]
        if not points:
            return
        seen = self.sees(body.eye, np.array(points))
        west, south, east, north = level.areas[self.area].bounds
        for tracked, in_sight in zip(things, seen.tolist(), strict=False):
            tracked.in_sight, (x, y, _) = in_sight, tracked.at
            near = (
                west - 64 < x < east + 64 and south - 64 < y < north + 64 and tracked.kind.role is not ThingRole.ENEMY
            )
            if in_sight or (near and self._area_at(x, y) == self.area):
                tracked.seen_at = tracked.at
        for panel, in_sight in zip(panels, seen[len(things) :].tolist(), strict=True):
            if panel.area in self.visited or (in_sight and body.distance(panel.at) < SIGHT_RANGE / 2):
                self.panels_seen.add(panel.number)

    def face_of(self, at: tuple[float, float], sector: int) -> Point:
        """A point on a wall, as near to eye level as the sector before it allows."""
        floor, ceiling = self.machinery.floor[sector], self.machinery.ceiling[sector]
        return Point(*at, float(min(floor + EYE, (floor + ceiling) / 2)))

    def sees(self, eye: Point, points: Array) -> Array:
        return visible(self.terrain.layout, self.machinery.floor, self.machinery.ceiling, np.array(eye), points)

    def moves(self) -> Moves:
        state = self.machinery.state(self.carried)
        if not self._moves or self._moves.state.identity != state.identity:
            self._moves = Moves(self.level.gates, state)
        return self._moves

    def reach(self) -> Reachability:
        return self._reach(self.moves(), self.patch)

    def open_now(self) -> Array:
        """The edges that can be walked at this moment. Nobody steps under a ceiling that is coming down."""
        ground = self.ground
        edges = ground.steps(self.floors, self.ceilings)
        if (self.machinery.lift < 0).any():
            falling = ground.floors(self.machinery.lift < 0)
            edges &= falling[ground.tail] | ~falling[ground.head]
        return edges
