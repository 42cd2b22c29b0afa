"""A level being played: actions go in, and outcomes and scenes come out."""

import hashlib
import math
from collections.abc import Mapping
from contextlib import suppress

from playproof.play.actions import Action
from playproof.play.assignment import EngineReport, ThingKind
from playproof.play.doom.engine.doom import Engine
from playproof.play.doom.level.kinds import WEAPONS
from playproof.play.doom.level.level import Level
from playproof.play.doom.level.scene import PlayerState, Point, Scene
from playproof.play.doom.walker.combat import Gunner
from playproof.play.doom.walker.outcome import ActionOutcome, ActionResult
from playproof.play.doom.walker.performing import ActionPerformer
from playproof.play.doom.walker.steering import halt
from playproof.play.doom.walker.survey import Survey
from playproof.play.doom.walker.travel import Interrupted
from playproof.play.doom.walker.world import LevelOver, World

SAME_STALL = 64


class DoomGame:
    def __init__(self, engine: Engine, level: Level, kinds: Mapping[str, ThingKind], *, auto_press: bool) -> None:
        self.level = level
        self.world = World(engine, level, kinds)
        self.survey, self.gunner = Survey(self.world), Gunner(self.world)
        self._engine = engine
        self._auto_press = auto_press
        self._stalls: list[Point] = []
        self._heard = 0

    @property
    def tic(self) -> int:
        return self._engine.tic

    def perform(self, action: Action) -> ActionOutcome:
        """Items are named by their engine classes, and things by their numbers in the scene."""
        world, body, tracker = self.world, self.world.body, self.world.tracker
        world.clear_trail()
        lost, taken, fallen = body.lost, len(tracker.taken), len(tracker.fallen)
        performer = ActionPerformer(world, self.survey, self.gunner, auto_press=self._auto_press)
        try:
            outcome = self._see_through(performer, action)
        except LevelOver:
            outcome = ActionOutcome(result=ActionResult.DIED if self._engine.dead else ActionResult.EXITED)
        result = outcome.result
        if result is ActionResult.STALLED:
            if any(math.dist(it, body.at) < SAME_STALL for it in self._stalls):
                result = ActionResult.STALLED_AGAIN
            self._stalls.append(body.at)
        facts = {
            "result": result,
            "short": round(body.distance(performer.target), 1) if performer.target else 0.0,
            "above": round(performer.target.z - body.at.z, 1) if performer.target else 0.0,
            "killed": tuple(tracker.fallen[fallen:]),
            "taken": tuple(tracker.taken[taken:]),
            "damage": body.lost - lost,
        }
        return outcome.model_copy(update=facts)

    def _see_through(self, performer: ActionPerformer, action: Action) -> ActionOutcome:
        """Whatever takes time ends at a standstill, with a fresh look round."""
        world, began = self.world, self.tic
        try:
            outcome = performer.do(action)
        except Interrupted as danger:
            outcome = ActionOutcome(result=ActionResult.INTERRUPTED, threat=danger.threat)
        else:
            if self.tic != began:
                with suppress(Interrupted):
                    performer.trip.settle()
        if self.tic != began:
            halt(world)
            world.look()
            world.notice(thorough=True)
            self.survey.refresh()
        arrived = outcome.result is ActionResult.ARRIVED
        return ActionOutcome(result=ActionResult.STALLED) if arrived and not performer.still_there() else outcome

    def scene(self) -> Scene:
        """Only what has been seen."""
        world, survey, body, weapon = self.world, self.survey, self.world.body, self.gunner.weapon
        ammo = WEAPONS[weapon].ammo if weapon else None
        me = PlayerState(
            at=body.at,
            angle=body.angle,
            area=world.area,
            health=max(round(body.pose.health), 0),
            armour=round(body.pose.armour),
            weapon=weapon,
            ammo=world.carried.get(ammo, 0) if ammo else None,
            item=world.item if world.item in world.carried else None,
            carried=world.carried,
            hurting=bool(survey.reach.moves.hurting[world.patch]),
        )
        return Scene(
            me=me,
            things=tuple(survey.thing(tracked) for tracked in world.tracker.things.values() if tracked.seen_at),
            ways=survey.ways_of(world.area),
            panels={number: survey.panel(self.level.switches[number]) for number in sorted(world.panels_seen)},
            visited=tuple(world.visited),
        )

    def route_to_way(self, number: int) -> float | None:
        """To its near side, in units of walking."""
        length = self.survey.route_to(self.survey.near_side(self.level.links[number]))
        return None if math.isinf(length) else length

    def kind(self, engine_class: str) -> ThingKind:
        return self.world.tracker.kind(engine_class)

    def engine_report(self) -> EngineReport:
        """With the messages since the last call."""
        world = self.world
        messages, self._heard = world.messages[self._heard :], len(world.messages)
        health = max(round(world.body.pose.health), 0)
        return EngineReport(self.tic, messages, health, exited=self._engine.over and not self._engine.dead)

    def digest(self) -> str:
        """Of every height, every thing and all that is carried. Two games that agree in it are in the same state."""
        world = self.world
        things = [(it.number, it.at, it.alive) for it in world.tracker.things.values()]
        digest = hashlib.sha256(repr((things, sorted(world.carried.items()))).encode())
        digest.update(world.machinery.floor.tobytes() + world.machinery.ceiling.tobytes())
        return digest.hexdigest()[:16]
