"""Carries out each kind of action, and says truthfully how it went."""

import math

import numpy as np

from playproof.play.actions import Action, Apply, Approach, Attack, Draw, Go, RefKind, Use, Wait, Walk
from playproof.play.assignment import ThingRole
from playproof.play.doom.level.arrays import Array, cross, norm
from playproof.play.doom.level.kinds import WEAPONS
from playproof.play.doom.level.layout import Activation
from playproof.play.doom.level.links import Link, Switch
from playproof.play.doom.level.scene import TICS_PER_SECOND, Lock, Obstacle, Point, Way, WayKind
from playproof.play.doom.level.triggers import Trigger
from playproof.play.doom.level.ways import LinkSide
from playproof.play.doom.walker import marks
from playproof.play.doom.walker.combat import BLAST, Gunner
from playproof.play.doom.walker.outcome import ActionOutcome, ActionResult
from playproof.play.doom.walker.steering import face, lean
from playproof.play.doom.walker.survey import SHOOTING_RANGE, Survey
from playproof.play.doom.walker.tracking import TrackedThing
from playproof.play.doom.walker.travel import POLL_TICS, PRESS_TICS, Trip
from playproof.play.doom.walker.world import World

USE_REACH = 64
# How often the walker goes after a thing that has moved, or finds a new place to shoot from.
MOST_TRIES = 4
SHOTS_AT_PANEL = 8
AT_DOORWAY = 96
SURE_RANGE = 480


def _only(result: ActionResult) -> ActionOutcome:
    return ActionOutcome(result=result)


class ActionPerformer:
    """One action. Its outcome lacks what any action can bring: time, damage, kills and things picked up."""

    def __init__(self, world: World, survey: Survey, gunner: Gunner, *, auto_press: bool) -> None:
        self._world, self._survey, self._gunner, self._auto_press = world, survey, gunner, auto_press
        self.trip = Trip(world, gunner)
        self.target: Point | None = None
        self._place: Point | None = None

    def still_there(self) -> bool:
        """A blast or a moving floor can carry the player off after the walk has ended."""
        body, place = self._world.body, self._place
        return not place or body.distance(place) <= marks.ARRIVAL

    def do(self, action: Action) -> ActionOutcome:
        world = self._world
        match action:
            case Walk():
                return self._walk(action)
            case Wait():
                return self._wait(action.seconds)
            case Draw():
                return self._draw(action.item)
            case Use(target=None):
                return self._press_ahead()
            case Approach() | Go() | Use() | Attack() | Apply() if action.target:
                number = action.target.number
                if action.target.sort is RefKind.WAY and (link := world.level.links.get(number)):
                    return self._at_way(action, link)
                if action.target.sort is RefKind.PANEL and (switch := world.level.switches.get(number)):
                    return self._at_panel(action, switch)
                tracked = world.tracker.things.get(number)
                if action.target.sort is RefKind.THING and tracked and tracked.alive:
                    return self._at_thing(action, tracked)
        return _only(ActionResult.GONE)

    def _walk(self, walk: Walk) -> ActionOutcome:
        world = self._world
        z = marks.floor_at(world, walk.x, walk.y) if walk.z is None else walk.z
        self.target = Point(walk.x, walk.y, world.body.at.z if z is None else z)
        mark = marks.at_point(world, world.reach(), walk.x, walk.y, walk.z)
        self._place = self.target
        return self._reach(mark) or _only(ActionResult.ARRIVED)

    def _reach(self, mark: marks.TargetCell | None) -> ActionOutcome | None:
        """None if the player is now at the target."""
        world = self._world
        assert self.target
        if not mark:
            return self._unreachable_at(self.target, marks.ARRIVAL)
        if not self.trip.to(mark.cell):
            return self._stalled(world.ground.patch[[mark.cell]])
        return None if mark.level else _only(ActionResult.WRONG_STOREY)

    def _unreachable_at(self, at: Point, reach: float) -> ActionOutcome:
        cell = self._world.terrain.cell_of(at.x, at.y, reach)
        return self._unreachable(self._world.ground.patch[[] if cell is None else [cell]])

    def _unreachable(self, patches: Array) -> ActionOutcome:
        if way := self._survey.blocker(patches):
            return ActionOutcome(result=ActionResult.UNREACHABLE, lock=way.lock, way=way.number)
        return _only(ActionResult.UNREACHABLE)

    def _stalled(self, patches: Array) -> ActionOutcome:
        """A door may have shut on the way."""
        self._world.look()
        cut_off = np.isinf(self._survey.reach.cost[patches]).all()
        way = self._survey.blocker(patches) if cut_off else None
        return _barred(way) if way and _barred(way).result is ActionResult.LOCKED else _only(ActionResult.STALLED)

    def _wait(self, seconds: float) -> ActionOutcome:
        world = self._world
        until = world.engine.tic + max(round(seconds * TICS_PER_SECOND), 1)
        while (left := until - world.engine.tic) > 0:
            world.pause(min(left, 2 * POLL_TICS))
            self.trip.fight()
        return _only(ActionResult.WAITED)

    def _draw(self, item: str) -> ActionOutcome:
        if item not in self._world.carried:
            return _only(ActionResult.NOT_CARRIED)
        if item in WEAPONS:
            self._gunner.drawn = item
            self._gunner.draw(item)
        else:
            self._world.item = item
        return _only(ActionResult.DRAWN)

    def _press_ahead(self) -> ActionOutcome:
        world, trigger = self._world, self._trigger_ahead()
        if trigger and (lacking := trigger.lacking(world.carried)):
            return ActionOutcome(result=ActionResult.LOCKED, lock=Lock(Obstacle.KEY, lacking))
        if not self.trip.push(trigger):
            return _only(ActionResult.NO_EFFECT)
        switch = next((it for it in world.level.switches.values() if trigger in it.triggers), None)
        return ActionOutcome(result=ActionResult.PRESSED, pressed=switch.number if switch else None)

    def _trigger_ahead(self) -> Trigger | None:
        body, layout = self._world.body, self._world.terrain.layout
        ray = USE_REACH * np.array([math.cos(math.radians(body.angle)), math.sin(math.radians(body.angle))])
        found = []
        for trigger in self._world.terrain.triggers:
            start = layout.start[trigger.line] - body.at[:2]
            span = layout.end[trigger.line] - layout.start[trigger.line]
            if trigger.how is Activation.USE and (turn := cross(ray, span)) < 0:
                ahead, along = cross(start, span) / turn, cross(start, ray) / turn
                if 0 <= ahead <= 1 and 0 <= along <= 1:
                    found.append((ahead, trigger))
        return min(found, key=lambda pair: pair[0])[1] if found else None

    def _at_way(self, action: Action, link: Link) -> ActionOutcome:
        world, survey, ground = self._world, self._survey, self._world.ground
        side = survey.near_side(link)
        way = survey.way(side)
        self.target = way.at
        if link.kind is WayKind.EXIT and not len(link.edges):
            switches = world.level.switches.values()
            return self._at_panel(action, next(it for it in switches if it.triggers == link.triggers))
        if isinstance(action, Approach):
            return self._to_doorway(side, way)
        if way.lock:
            return _barred(way)
        if math.isinf(survey.route_to(side)):
            return self._unreachable(ground.tail[side.entries])
        if isinstance(action, Use) and not link.triggers:
            stand = self.trip.stand_for(it for it in side.handles if survey.reach.moves.usable[it.number])
            return self._to_doorway(side, way) if stand is None else self._press(stand, None)
        landings = survey.ways.landings(side, survey.reach.moves.passable, np.isfinite(survey.reach.cost))
        if link.triggers:
            self.trip.cross(landings.tolist())
        elif len(landings := landings[np.isfinite(survey.reach.cost[ground.head[landings]])]):
            self.trip.to(marks.inside(world, survey.reach, landings, side.at))
        else:
            return _only(ActionResult.UNREACHABLE)
        world.look()
        if world.area == side.to and (side.to != side.area or world.body.distance(way.at) > AT_DOORWAY):
            self.target = None
            return _only(ActionResult.ARRIVED)
        if (way := survey.way(side)).lock:
            return _barred(way) if _barred(way).result is ActionResult.LOCKED else _only(ActionResult.STALLED)
        return _only(ActionResult.AT_DOORWAY if world.body.distance(way.at) <= AT_DOORWAY else ActionResult.STALLED)

    def _to_doorway(self, side: LinkSide, way: Way) -> ActionOutcome:
        world, ground, reach = self._world, self._world.ground, self._survey.reach
        cells = ground.sill[side.entries, 0] if len(side.entries) else ground.cells_near(*side.at, AT_DOORWAY)
        cells = cells[world.level.area_map.of_patch[ground.patch[cells]] == side.area]
        near = cells[np.isfinite(reach.cost[ground.patch[cells]])]
        if not len(near):
            return self._unreachable(ground.patch[cells])
        if failed := self._reach(marks.TargetCell(int(near[np.argmin(norm(ground.xy[near] - side.at))]))):
            return failed
        face(world, side.at)
        return ActionOutcome(result=ActionResult.AT_DOORWAY, lock=way.lock, way=way.number)

    def _at_panel(self, action: Action, switch: Switch) -> ActionOutcome:
        world, panel = self._world, self._survey.panel(switch)
        self.target = panel.at
        pressing = not isinstance(action, Approach) or (self._auto_press and not panel.presses)
        if pressing and panel.lock:
            return ActionOutcome(result=ActionResult.LOCKED, lock=panel.lock)
        if pressing and panel.spent:
            return _only(ActionResult.NO_EFFECT)
        if panel.shoot:
            return self._shoot_panel(switch) if pressing else self._walk(Walk(x=switch.face[0], y=switch.face[1]))
        stands = world.terrain.stands
        if (stand := self.trip.stand_for(switch.triggers)) is None:
            return self._unreachable(stands.patch[np.concatenate([stands.of(it.number) for it in switch.triggers])])
        if pressing:
            return self._press(stand, switch.number)
        if failed := self._reach(marks.TargetCell(int(stands.cell[stand]))):
            return failed
        face(world, tuple(stands.aim[stand]))
        return _only(ActionResult.ARRIVED)

    def _press(self, stand: int, panel: int | None) -> ActionOutcome:
        worked = self.trip.press(stand)
        if worked is None:
            return self._stalled(self._world.terrain.stands.patch[[stand]])
        return ActionOutcome(result=ActionResult.PRESSED, pressed=panel) if worked else _only(ActionResult.NO_EFFECT)

    def _shoot_panel(self, switch: Switch) -> ActionOutcome:
        world, gunner, machinery = self._world, self._gunner, self._world.machinery
        aim, trigger = world.face_of(switch.face, switch.sector), switch.triggers[0]
        most = min(SHOOTING_RANGE, gunner.longest_range)
        cell = marks.vantage(world, world.reach(), aim, 0, most, lambda at: gunner.line_is_safe(at, aim))
        if cell is None:
            return _only(ActionResult.UNREACHABLE if most == SHOOTING_RANGE else ActionResult.NO_AMMO)
        if failed := self._reach(marks.TargetCell(cell)):
            return failed
        if not (weapon := gunner.choose(world.body.distance(aim))):
            return _only(ActionResult.NO_AMMO)
        gunner.draw(weapon)
        sectors = list(trigger.sectors)
        for _ in range(SHOTS_AT_PANEL):
            gunner.burst(aim._replace(x=switch.at[0], y=switch.at[1]))
            if machinery.climb[sectors].any() or machinery.lift[sectors].any():
                machinery.worked[trigger.number] += 1
                return ActionOutcome(result=ActionResult.PRESSED, pressed=switch.number)
        return _only(ActionResult.NO_EFFECT)

    def _at_thing(self, action: Action, tracked: TrackedThing) -> ActionOutcome:
        world = self._world
        self.target = tracked.at
        if isinstance(action, Attack):
            return self._attack(tracked)
        if isinstance(action, Apply):
            if (action.item or world.item) not in world.carried:
                return _only(ActionResult.NOT_CARRIED)
            world.item = action.item or world.item
        if failed := self._go_up_to(tracked):
            return failed
        if isinstance(action, Approach) or tracked.pickup or not tracked.alive:
            return _only(ActionResult.ARRIVED)
        face(world, tracked.at)
        if isinstance(action, Use):
            return _only(ActionResult.PRESSED if self.trip.push(None) else ActionResult.NO_EFFECT)
        world.look()
        before = len(world.messages), dict(world.carried)
        world.engine.command(f"use {world.item}")
        world.pause(PRESS_TICS)
        return _only(ActionResult.NO_EFFECT if before == (len(world.messages), world.carried) else ActionResult.APPLIED)

    def _go_up_to(self, tracked: TrackedThing) -> ActionOutcome | None:
        world = self._world
        for attempt in range(MOST_TRIES):
            self.target, mark = tracked.at, marks.by_thing(world, world.reach(), tracked)
            failed = self._reach(mark) if mark or not attempt else _only(ActionResult.STALLED)
            world.look()
            if tracked.pickup and tracked.alive and not failed:
                lean(world, tracked.at)
            if tracked.pickup and not tracked.alive:
                return None
            if failed or not tracked.alive or math.dist(tracked.at[:2], self.target[:2]) < marks.ARMS_LENGTH / 2:
                return failed
        return _only(ActionResult.STALLED)

    def _attack(self, tracked: TrackedThing) -> ActionOutcome:
        world, gunner, began = self._world, self._gunner, self._world.engine.tic
        if not tracked.actor.shootable:
            return _only(ActionResult.NO_EFFECT)
        hits = world.body.pose.hits
        for attempt in range(MOST_TRIES):
            most = min(gunner.longest_range, SURE_RANGE / (1 + attempt)) + tracked.actor.radius
            least = BLAST + 24 if tracked.kind.role is ThingRole.BARREL else tracked.actor.radius + 20
            far = tracked.kind.role is not ThingRole.ENEMY and world.body.distance(tracked.at) > max(most, least + 64)
            if attempt or far or not gunner.can_hit(tracked):
                safe = lambda at: gunner.line_is_safe(at, tracked.at, tracked)  # noqa: E731
                cell = marks.vantage(world, world.reach(), tracked.middle, least, max(most, least + 64), safe)
                if cell is None and gunner.longest_range > most:
                    cell = marks.vantage(world, world.reach(), tracked.middle, least, gunner.longest_range, safe)
                if cell is not None:
                    self.trip.to(cell)
                    world.look()
                elif not gunner.can_hit(tracked):
                    break
            gunner.duel(tracked, self.trip.allowance)
            if not tracked.alive:
                world.pause(PRESS_TICS)
                return _only(ActionResult.DESTROYED)
            self.trip.fight()
        if not tracked.alive:
            return _only(ActionResult.DESTROYED)
        if gunner.longest_range <= USE_REACH:
            return _only(ActionResult.NO_AMMO)
        if world.engine.tic == began:
            return self._unreachable_at(tracked.at, 2 * marks.ARRIVAL)
        return _only(ActionResult.NO_EFFECT if hits == world.body.pose.hits else ActionResult.SURVIVED)


def _barred(way: Way) -> ActionOutcome:
    assert way.lock
    result = ActionResult.UNREACHABLE if way.lock.bar in (Obstacle.HEIGHT, Obstacle.OBSTACLE) else ActionResult.LOCKED
    return ActionOutcome(result=result, lock=way.lock, way=way.number)
