"""For the reference player: what can be done from here, and what each thing done would open."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from playproof.play.actions import Action, Approach, Attack, Go, Use, Walk, panel, thing, way
from playproof.play.assignment import ThingRole
from playproof.play.doom.level.arrays import Array, norm
from playproof.play.doom.level.effects import MoverKind
from playproof.play.doom.level.layout import Activation
from playproof.play.doom.level.moves import Moves, Reachability, flood
from playproof.play.doom.level.scene import WayKind
from playproof.play.doom.level.terrain import FAR, MachineryState
from playproof.play.doom.level.triggers import Trigger, destinations
from playproof.play.doom.walker.game import DoomGame
from playproof.play.doom.walker.marks import cells_by
from playproof.play.doom.walker.tracking import TrackedThing

IDLE = (MoverKind.CLOSE, MoverKind.CRUSH, MoverKind.EXIT)
MOST_TRIES, MOST_REPEATS = 4, 12
# How many trips in a row it thinks through, when none alone leads to anything new.
DEEPEST = 3


@dataclass(frozen=True)
class CandidateTrip:
    """Somewhere that the reference player could go next, and what it would do there."""

    key: object
    action: Action
    why: str
    cost: float
    patch: int
    """Where it leaves the player."""
    trigger: Trigger | None = None
    tracked: TrackedThing | None = None


Goals = Callable[[Reachability], Iterator[CandidateTrip]]


class TripPlanner:
    def __init__(self, game: DoomGame) -> None:
        self._game, self._world = game, game.world
        self._level, self._terrain, self._ground = game.level, game.level.terrain, game.level.terrain.ground
        self._returning: tuple[Reachability, Array] | None = None
        self._plan: list[object] = []

    def choose(self, reach: Reachability, goals: Goals, tries: Counter[object]) -> CandidateTrip | None:
        """A goal if one is in reach. Or else the nearest trip that gets somewhere, with a way back if any has."""
        if goal := next(goals(reach), None):
            return goal
        trips = self._trips(reach, tries)
        while self._plan:
            planned = trips.get(self._plan[0])
            if planned and not (len(self._plan) > 1 and self._plan[1] in trips):
                return planned
            self._plan.pop(0)
        ordered = sorted(trips.values(), key=lambda trip: trip.cost)
        for returning in (True, False):
            some = [trip for trip in ordered if self.returns(reach, trip.patch) == returning]
            for trip in some:
                if plan := self._leads_on(reach, trip, set(trips), goals, tries, DEEPEST):
                    self._plan = plan
                    return trip
            if untried := [trip for trip in some if self._fresh(trip, tries) and not _passing(trip)]:
                return untried[0]
        return None

    def _leads_on(
        self,
        reach: Reachability,
        trip: CandidateTrip,
        known: set[object],
        goals: Goals,
        tries: Counter[object],
        depth: int,
    ) -> list[object]:
        """The trips from this one to something new, or none."""
        if trip.tracked and trip.tracked.kind.role is not ThingRole.BARREL:
            return [trip.key]
        after = Moves(self._level.gates, self._after(reach.moves.state, trip)).reach(trip.patch)
        if not (np.isfinite(after.cost) & np.isinf(reach.cost)).any():
            return []
        if next(goals(after), None):
            return [trip.key]
        opened = [it for key, it in self._trips(after, tries).items() if key not in known]
        opened.sort(key=lambda it: it.cost)
        if fresh := [it for it in opened if self._fresh(it, tries) and not _passing(it)]:
            return [trip.key, fresh[0].key]
        for onward in opened if depth > 1 else ():
            if plan := self._leads_on(after, onward, known | {it.key for it in opened}, goals, tries, depth - 1):
                return [trip.key, *plan]
        return []

    def _fresh(self, trip: CandidateTrip, tries: Counter[object]) -> bool:
        if trip.trigger:
            return not self._world.machinery.worked[trip.trigger.number] and tries[trip.key] < MOST_TRIES
        return bool(trip.tracked and trip.tracked.kind.role is not ThingRole.BARREL)

    def _after(self, state: MachineryState, trip: CandidateTrip) -> MachineryState:
        floor, ceiling, trigger = state.floor.copy(), state.ceiling.copy(), trip.trigger
        if not trigger:
            floor[self._terrain.sectors + self._world.tracker.props.index(trip.tracked)] = -FAR
            return replace(state, floor=floor)
        running = state.running | set(trigger.sectors if trigger.move in (MoverKind.LIFT, MoverKind.SHUTTLE) else ())
        if trigger.move is not MoverKind.LIFT:
            for sector, bottom, top in destinations(self._terrain.layout, trigger, state.floor, state.ceiling):
                floor[sector], ceiling[sector] = bottom, top
        spent = state.spent if trigger.repeats else state.spent | {trigger.number}
        return MachineryState(floor, ceiling, state.keys, spent, running)

    def returns(self, reach: Reachability, patch: int) -> bool:
        """Whether the player could come back from there."""
        if not self._returning or self._returning[0] is not reach:
            tails, heads = reach.moves.head[reach.allowed], self._ground.tail[reach.allowed]
            order = np.argsort(tails, kind="stable")
            self._returning = reach, flood(tails[order], heads[order], self._ground.count, self._world.patch)
        return bool(self._returning[1][patch])

    def _trips(self, reach: Reachability, tries: Counter[object]) -> dict[object, CandidateTrip]:
        trips = [*self._things(reach), *self._switches(reach), *self._tripwires(reach)]
        return {it.key: it for it in trips if tries[it.key] < (MOST_REPEATS if it.trigger else MOST_TRIES)}

    def visit(self, reach: Reachability, tracked: TrackedThing, action: Action, why: str) -> Iterator[CandidateTrip]:
        patches = self._ground.patch[cells_by(self._world, reach, tracked, tracked.at)]
        if len(patches):
            patch = int(patches[np.argmin(reach.cost[patches])])
            yield CandidateTrip(tracked.number, action, why, reach.cost[patch], patch, tracked=tracked)

    def _things(self, reach: Reachability) -> Iterator[CandidateTrip]:
        tracker, carried = self._world.tracker, self._world.carried
        standing = {it for it, stands in zip(tracker.props, tracker.standing_props(), strict=True) if stands}
        for tracked in tracker.things.values():
            target, role = thing(tracked.number), tracked.kind.role
            if not tracked.alive:
                continue
            if role in (ThingRole.KEY, ThingRole.ITEM) and tracked.name not in carried:
                yield from self.visit(reach, tracked, Approach(target=target), "it will be needed")
            elif tracked.kind.carries and tracked.kind.carries not in {*carried, *tracker.taken}:
                action = Use(target=target) if role is ThingRole.FRIEND else Attack(target=target)
                yield from self.visit(reach, tracked, action, "it carries what is needed")
            elif role is ThingRole.PADLOCK or (
                role is ThingRole.BARREL and tracked in standing and self._plugs(reach, tracked)
            ):
                yield from self.visit(reach, tracked, Attack(target=target), "it bars the way")

    def _plugs(self, reach: Reachability, barrel: TrackedThing) -> bool:
        """There is floor beside it that cannot be reached."""
        patches = self._ground.patch[self._ground.cells_near(barrel.at.x, barrel.at.y, 40)]
        level = np.abs(reach.moves.floors[patches] - barrel.at.z) <= 24
        return bool(np.isinf(reach.cost[patches[level]]).any())

    def _useful(self, trigger: Trigger, moves: Moves) -> bool:
        if trigger.move in IDLE or not moves.usable[trigger.number]:
            return False
        if trigger.move in (MoverKind.SCRIPT, MoverKind.TELEPORT):
            return trigger.how is Activation.USE or trigger.move is MoverKind.SCRIPT
        if trigger.move in (MoverKind.LIFT, MoverKind.SHUTTLE):
            return not moves.state.running.issuperset(trigger.sectors)
        return any(destinations(self._terrain.layout, trigger, moves.state.floor, moves.state.ceiling))

    def _switches(self, reach: Reachability) -> Iterator[CandidateTrip]:
        for switch in self._level.switches.values():
            trigger = next((it for it in switch.triggers if self._useful(it, reach.moves)), None)
            if trigger and not any(it.number in reach.moves.state.spent for it in switch.triggers):
                trigger = max(switch.triggers, key=lambda it: self._world.machinery.worked[it.number])
                patches = self._game.survey.patches_for(switch, reach)
                if len(patches) and np.isfinite(cost := reach.cost[patches].min()):
                    landing = self._terrain.landing[trigger.number]
                    patch = int(landing if landing >= 0 else patches[np.argmin(reach.cost[patches])])
                    action = Use(target=panel(switch.number))
                    yield CandidateTrip(("panel", switch.number), action, "it moves something", cost, patch, trigger)

    def _tripwires(self, reach: Reachability) -> Iterator[CandidateTrip]:
        ground = self._ground
        edge, number, _ = ground.crossings.T
        costs = np.where(reach.allowed[edge] & ~reach.moves.leaps[edge], reach.cost[ground.tail[edge]], np.inf)
        costs += 100 * ~reach.allowed[ground.reverse[edge]] + 30 * (ground.width[edge] < 2)
        for trigger in self._terrain.crossed:
            rows = np.flatnonzero((number == trigger.number) & np.isfinite(costs))
            if len(rows) and self._useful(trigger, reach.moves):
                row = rows[np.argmin(costs[rows])]
                x, y = self._beyond(edge[row], reach).round().tolist()
                patch = int(ground.head[edge[row]])
                yield CandidateTrip(
                    ("line", trigger.number), Walk(x=x, y=y), "cross a line", costs[row], patch, trigger
                )

    def _beyond(self, edge: int, reach: Reachability) -> Array:
        """A point far enough past an edge that stopping near it is sure to have crossed."""
        ground = self._ground
        before, after = ground.xy[ground.sill[edge]]
        cells = ground.cells_near(after[0], after[1], 16)
        patches, head = ground.patch[cells], ground.head[edge]
        cells = cells[(reach.moves.floors[patches] == reach.moves.floors[head]) & np.isfinite(reach.cost[patches])]
        point: Array = ground.xy[cells[np.argmin(norm(ground.xy[cells] - (2 * after - before)))]]
        return point

    def exits(self, reach: Reachability) -> Iterator[CandidateTrip]:
        ground, moves = self._ground, reach.moves
        for link in self._level.links.values():
            if link.kind is not WayKind.EXIT or not moves.usable[link.triggers[0].number]:
                continue
            if len(link.edges):
                patches = ground.tail[link.edges[moves.passable[link.edges]]]
            else:
                switch = next(it for it in self._level.switches.values() if it.triggers == link.triggers)
                patches = self._game.survey.patches_for(switch, reach)
            if len(patches) and np.isfinite(cost := reach.cost[patches].min()):
                yield CandidateTrip(("exit", link.number), Go(target=way(link.number)), "leave", cost, int(patches[0]))


def _passing(trip: CandidateTrip) -> bool:
    return bool(trip.trigger and trip.trigger.passing)
