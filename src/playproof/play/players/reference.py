"""The player that knows the map. It takes the same actions as any other, and its time anchors a mission's score."""

from collections import Counter
from collections.abc import Callable, Iterator

import numpy as np

from playproof.play.actions import Action, Apply, Approach, Attack, Use, Wait, Walk, thing
from playproof.play.assignment import Aim, Objective, Progress, Role, Standing
from playproof.play.level.kinds import WEAPONS
from playproof.play.level.moves import Reach
from playproof.play.player import Decision, Turn
from playproof.play.players.prospects import Errand, Prospects
from playproof.play.walker.census import Being
from playproof.play.walker.game import Game

# The lower its health, the further it goes for more: this far for each point missing below `HEALTHY`.
HEALTHY, UNITS_PER_POINT = 80, 45
FEW_ROUNDS, AMMO_DETOUR, ARMS_DETOUR = 40, 900, 350
MOST_FAILURES = 3
MOST_WAITS = 2
WAIT_SECONDS = 8


class Reference:
    def __init__(self, game: Game, standing: Callable[[], Standing]) -> None:
        self._game, self._world, self._standing = game, game.world, standing
        self._prospects = Prospects(game)
        self._tries: Counter[object] = Counter()
        self._last: Errand | None = None
        self._lost = 0
        self._waits = 0
        self.gave_up = ""

    def decide(self, turn: Turn) -> Decision | None:
        body = self._world.body
        # A try that danger cut short does not count.
        if self._last and body.lost - self._lost < 20:
            self._tries[self._last.key] += 1
        self._lost, reach = body.lost, self._game.survey.reach
        errand = self._supplies(reach) or self._prospects.choose(reach, self._goals, self._tries)
        self._last = errand
        if errand:
            return Decision(errand.action, errand.why)
        self._waits += 1
        if self._waits <= MOST_WAITS:
            self._tries.clear()
            return Decision(Wait(seconds=WAIT_SECONDS), "something may yet move")
        self.gave_up = "Nothing within reach opens a way on."
        return None

    def _supplies(self, reach: Reach) -> Errand | None:
        world = self._world
        fighting = bool(world.census.living(Role.ENEMY))
        rounds = world.carried.get("Clip", 0) + 5 * world.carried.get("Shell", 0)
        detours = {
            Role.HEALTH: UNITS_PER_POINT * (HEALTHY - world.body.pose.health),
            Role.AMMO: AMMO_DETOUR * (fighting and rounds < FEW_ROUNDS),
            Role.WEAPON: ARMS_DETOUR * fighting,
            Role.ARMOUR: ARMS_DETOUR * (fighting and not world.body.pose.armour),
        }
        errands = [
            errand
            for being in world.census.living(*detours)
            if "Bonus" not in being.name and world.body.distance(being.at) < detours[being.kind.role]
            if not self._tries[being.number] and not (being.name in WEAPONS and being.name in world.carried)
            for errand in self._prospects.visit(reach, being, Approach(target=thing(being.number)), "supplies")
            if errand.cost < detours[being.kind.role] and self._prospects.returns(reach, errand.patch)
        ]
        return min(errands, key=lambda errand: errand.cost, default=None)

    def _goals(self, reach: Reach) -> Iterator[Errand]:
        """What would do an objective. They are taken in their order, and leaving comes last."""
        objectives = self._standing().objectives
        pending = [it for it in objectives if it.progress is Progress.OPEN and it.aim is not Aim.PROTECT]
        for objective in [it for it in pending if it.aim is not Aim.EXIT] or pending:
            errands = [it for it in self._errands(reach, objective) if self._tries[it.key] < 2 * MOST_FAILURES]
            yield from sorted(errands, key=lambda errand: errand.cost)
            if objective.aim is not Aim.APPLY or objective.item in self._world.carried:
                return

    def _errands(self, reach: Reach, objective: Objective) -> Iterator[Errand]:
        world, prospects = self._world, self._prospects
        if objective.aim is Aim.EXIT:
            yield from prospects.exits(reach)
        elif objective.place:
            cell = world.terrain.cell_of(*objective.place, 96)
            patch = int(world.ground.patch[cell or 0])
            if np.isfinite(reach.cost[patch]):
                x, y = world.ground.xy[cell or 0].round().tolist()
                yield Errand(objective.id, Walk(x=x, y=y), objective.text, reach.cost[patch], patch)
        elif objective.aim is not Aim.APPLY or objective.item in world.carried:
            for being in world.census.beings.values():
                if being.alive and being.name in objective.targets:
                    yield from prospects.visit(reach, being, _order(objective, being), objective.text)


def _order(objective: Objective, being: Being) -> Action:
    target = thing(being.number)
    match objective.aim:
        case Aim.TAKE:
            return Approach(target=target)
        case Aim.DESTROY:
            return Attack(target=target)
        case Aim.APPLY:
            return Apply(target=target, item=objective.item)
    return Use(target=target)
