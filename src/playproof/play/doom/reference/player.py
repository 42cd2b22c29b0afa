"""The player that knows the map. It takes the same actions as any other, and its time anchors a mission's score."""

from collections import Counter
from collections.abc import Callable, Iterator

import numpy as np

from playproof.play.actions import Action, Apply, Approach, Attack, Use, Wait, Walk, thing
from playproof.play.assignment import LevelStatus, Objective, ObjectiveKind, ObjectiveState, ThingRole
from playproof.play.doom.level.kinds import WEAPONS
from playproof.play.doom.level.moves import Reachability
from playproof.play.doom.reference.trips import CandidateTrip, TripPlanner
from playproof.play.doom.walker.game import DoomGame
from playproof.play.doom.walker.tracking import TrackedThing
from playproof.play.player import Decision, Turn

# The lower its health, the further it goes for more: this far for each point missing below `HEALTHY`.
HEALTHY, UNITS_PER_POINT = 80, 45
FEW_ROUNDS, AMMO_DETOUR, ARMS_DETOUR = 40, 900, 350
MOST_FAILURES = 3
MOST_WAITS = 2
WAIT_SECONDS = 8


class ReferencePlayer:
    def __init__(self, game: DoomGame, status: Callable[[], LevelStatus]) -> None:
        self._game, self._world, self._status = game, game.world, status
        self._planner = TripPlanner(game)
        self._tries: Counter[object] = Counter()
        self._last: CandidateTrip | None = None
        self._lost = 0
        self._waits = 0

    def decide(self, turn: Turn) -> Decision | None:
        body = self._world.body
        # A try that danger cut short does not count.
        if self._last and body.lost - self._lost < 20:
            self._tries[self._last.key] += 1
        self._lost, reach = body.lost, self._game.survey.reach
        trip = self._supplies(reach) or self._planner.choose(reach, self._goals, self._tries)
        self._last = trip
        if trip:
            return Decision(trip.action, trip.why)
        self._waits += 1
        if self._waits <= MOST_WAITS:
            self._tries.clear()
            return Decision(Wait(seconds=WAIT_SECONDS), "something may yet move")
        return None

    def _supplies(self, reach: Reachability) -> CandidateTrip | None:
        world = self._world
        fighting = bool(world.tracker.living(ThingRole.ENEMY))
        rounds = world.carried.get("Clip", 0) + 5 * world.carried.get("Shell", 0)
        detours = {
            ThingRole.HEALTH: UNITS_PER_POINT * (HEALTHY - world.body.pose.health),
            ThingRole.AMMO: AMMO_DETOUR if fighting and rounds < FEW_ROUNDS else 0,
            ThingRole.WEAPON: ARMS_DETOUR if fighting else 0,
            ThingRole.ARMOUR: ARMS_DETOUR if fighting and not world.body.pose.armour else 0,
        }
        trips = [
            trip
            for tracked in world.tracker.living(*detours)
            if "Bonus" not in tracked.name and world.body.distance(tracked.at) < detours[tracked.kind.role]
            if not self._tries[tracked.number] and not (tracked.name in WEAPONS and tracked.name in world.carried)
            for trip in self._planner.visit(reach, tracked, Approach(target=thing(tracked.number)), "supplies")
            if trip.cost < detours[tracked.kind.role] and self._planner.returns(reach, trip.patch)
        ]
        return min(trips, key=lambda trip: trip.cost, default=None)

    def _goals(self, reach: Reachability) -> Iterator[CandidateTrip]:
        """What would do an objective. They are taken in their order, and leaving comes last."""
        objectives = self._status().objectives
        pending = [
            it for it in objectives if it.progress is ObjectiveState.OPEN and it.aim is not ObjectiveKind.PROTECT
        ]
        for objective in [it for it in pending if it.aim is not ObjectiveKind.EXIT] or pending:
            trips = [it for it in self._trips(reach, objective) if self._tries[it.key] < 2 * MOST_FAILURES]
            yield from sorted(trips, key=lambda trip: trip.cost)
            if objective.aim is not ObjectiveKind.APPLY or objective.item in self._world.carried:
                return

    def _trips(self, reach: Reachability, objective: Objective) -> Iterator[CandidateTrip]:
        world, planner = self._world, self._planner
        if objective.aim is ObjectiveKind.EXIT:
            yield from planner.exits(reach)
        elif objective.place:
            cell = world.terrain.cell_of(*objective.place, 96)
            patch = int(world.ground.patch[cell or 0])
            if np.isfinite(reach.cost[patch]):
                x, y = world.ground.xy[cell or 0].round().tolist()
                yield CandidateTrip(objective.id, Walk(x=x, y=y), objective.text, reach.cost[patch], patch)
        elif objective.aim is not ObjectiveKind.APPLY or objective.item in world.carried:
            for tracked in world.tracker.things.values():
                if tracked.alive and tracked.name in objective.targets:
                    yield from planner.visit(reach, tracked, _order(objective, tracked), objective.text)


def _order(objective: Objective, tracked: TrackedThing) -> Action:
    target = thing(tracked.number)
    match objective.aim:
        case ObjectiveKind.TAKE:
            return Approach(target=target)
        case ObjectiveKind.DESTROY:
            return Attack(target=target)
        case ObjectiveKind.APPLY:
            return Apply(target=target, item=objective.item)
    return Use(target=target)
