"""Gets the player to a cell: along paths, through doors and teleporters, up lifts, and out of trouble."""

import math
from collections import Counter
from collections.abc import Iterable

import numpy as np

from playproof.play.doom.level.arrays import Array, norm
from playproof.play.doom.level.effects import MoverKind
from playproof.play.doom.level.ground import STEP
from playproof.play.doom.level.layout import Activation
from playproof.play.doom.level.moves import Reachability
from playproof.play.doom.level.raster import RADIUS
from playproof.play.doom.level.triggers import Trigger
from playproof.play.doom.walker.body import Intent
from playproof.play.doom.walker.combat import Gunner
from playproof.play.doom.walker.pace import TELEPORT_TICS
from playproof.play.doom.walker.paths import DROP_SPEED, RouteCells, WalkPath
from playproof.play.doom.walker.steering import SteeringEnd, face, follow, halt
from playproof.play.doom.walker.tracking import TrackedThing
from playproof.play.doom.walker.world import World

# An action stops for the player to think again once it has cost this much health.
DANGER = 30
# A walk may take this many tics, and this many more for each unit of its route. Fights do not count.
GRACE_TICS, TICS_PER_UNIT = 420, 0.5
MOST_STALLS, MOST_CALLS = 6, 3
# A call may need a lift of its own, and that one a door.
DEEPEST_TRIP = 2
POLL_TICS, LONGEST_WAIT = 8, 700
PRESS_TICS = 3
OVERSTEP = 7
BACK_OFF = 28


class Interrupted(Exception):
    """Something happened on the way that ends the action."""

    def __init__(self, threat: TrackedThing | None) -> None:
        self.threat = threat.number if threat else None


class Trip:
    """The travelling that one action takes."""

    def __init__(self, world: World, gunner: Gunner) -> None:
        self._world, self._gunner = world, gunner
        self._lost = world.body.lost
        self._banned = np.zeros(len(world.ground.tail), bool)
        self._snags: list[tuple[float, float, float]] = []
        self._calls: Counter[int] = Counter()
        self._deadline = 0.0

    def reach(self) -> Reachability:
        world = self._world
        return world.moves().reach(world.patch, self._banned) if self._banned.any() else world.reach()

    def to(self, cell: int, edge: int | None = None, depth: int = 0) -> bool:
        """With an edge, which starts at the cell, it goes on across that."""
        world, ground = self._world, self._world.ground
        patch, first = int(ground.patch[cell]), not depth
        while len(self._snags) < MOST_STALLS:
            world.look()
            self.fight()
            reach = self.reach()
            if not np.isfinite(reach.cost[patch]) or (edge is not None and self._banned[edge]):
                if self._wait_for_floors():
                    continue
                return False
            if first:
                self._deadline, first = world.engine.tic + GRACE_TICS + TICS_PER_UNIT * reach.cost[patch], False
            if world.engine.tic > self._deadline:
                return False
            edges = np.array(reach.edges_to(patch) + ([] if edge is None else [edge]), int)
            open_now = world.open_now()
            stops = np.flatnonzero(~open_now[edges] | reach.moves.leaps[edges])
            if not len(stops) and edge is None:
                if self._walk(edges, cell, open_now) and self._is_level_with(patch):
                    return True
                continue
            index = stops[0] if len(stops) else len(edges) - 1
            gate = int(edges[index])
            if not open_now[gate]:
                self._open(edges[:index], gate, open_now, depth)
            elif self._walk(edges[:index], ground.sill[gate, 0], open_now) and self._cross(gate) and gate == edge:
                return True
        return False

    def _is_level_with(self, patch: int) -> bool:
        """A lift may have taken the player down just short of the mark."""
        self._world.look()
        return bool(abs(self._world.floors[patch] - self._world.body.at.z) <= STEP)

    def cross(self, edges: Iterable[int], depth: int = 0) -> bool:
        """Takes the nearest of some edges."""
        ground, cost = self._world.ground, self.reach().cost
        edge = min(edges, key=lambda edge: cost[ground.tail[edge]] - min(int(ground.width[edge]), 4) * 8, default=None)
        return edge is not None and self.to(ground.sill[edge, 0], edge, depth)

    def stand_for(self, triggers: Iterable[Trigger]) -> int | None:
        """The best place from which to press any of them."""
        stands, reach = self._world.terrain.stands, self.reach()
        places = np.concatenate([np.zeros(0, int), *(stands.of(trigger.number) for trigger in triggers)])
        places = places[reach.moves.clear[places] & np.isfinite(reach.cost[stands.patch[places]])]
        costs = reach.cost[stands.patch[places]] + 2 * stands.awkward[places]
        return int(places[np.argmin(costs)]) if len(places) else None

    def press(self, stand: int, depth: int = 0) -> bool | None:
        """Whether anything came of it. None if the place was not reached."""
        world, machinery, stands = self._world, self._world.machinery, self._world.terrain.stands
        trigger = world.terrain.triggers[stands.trigger[stand]]
        if not self.to(stands.cell[stand], depth=depth):
            return None
        face(world, tuple(stands.aim[stand]))
        return self.push(trigger) or (machinery.would_move(trigger) and self._push_again(trigger))

    def _push_again(self, trigger: Trigger) -> bool:
        """A door between the player and the switch may not have been open yet."""
        self._world.pause(4 * POLL_TICS)
        return self.push(trigger)

    def push(self, trigger: Trigger | None) -> bool:
        """Presses the use button once, unless that would shut a door that is open or opening."""
        world, machinery = self._world, self._world.machinery
        world.look()
        sectors = list(trigger.sectors) if trigger else slice(None)
        if trigger and not trigger.remote and trigger.move is MoverKind.OPEN:
            closing = (machinery.lift[sectors] < 0).any()
            if not closing and not machinery.would_move(trigger):
                return True
        before = world.body.jumps, len(world.messages), dict(world.carried)
        world.tic(Intent(use=True))
        world.pause(PRESS_TICS)
        worked = bool(machinery.climb[sectors].any() or machinery.lift[sectors].any())
        if trigger is None or trigger.move in (MoverKind.SCRIPT, MoverKind.TELEPORT):
            worked |= before != (world.body.jumps, len(world.messages), world.carried)
        if world.body.jumps != before[0]:
            world.pause(TELEPORT_TICS)
        if trigger and not trigger.lacking(world.carried) and (worked or not machinery.would_move(trigger)):
            machinery.worked[trigger.number] += 1
        return worked

    def fight(self) -> None:
        """Returns fire until nobody is left to shoot at."""
        world, began = self._world, self._world.engine.tic
        while (threat := self._gunner.threat()) and self.allowance > 0:
            self._gunner.duel(threat, self.allowance)
            world.tic(look=True)
        self._deadline += world.engine.tic - began
        if self.allowance <= 0:
            raise Interrupted(threat)
        world.look()

    @property
    def allowance(self) -> int:
        """How much more health the action may cost."""
        return DANGER - (self._world.body.lost - self._lost)

    def _walk(self, edges: Array, cell: int, open_now: Array) -> bool:
        world, ground, body, moves = self._world, self._world.ground, self._world.body, self._world.moves()
        patches = np.append(ground.head[edges], world.patch)
        obstacles = [*world.tracker.obstacles(), *self._snags]
        field = RouteCells(
            ground, patches, open_now & ~moves.leaps & ~self._banned, world.floors, moves.hurting, obstacles
        )
        path = field.path((body.x, body.y), world.cell, cell)
        assert path
        changes = world.machinery.changes

        def ahead() -> Array:
            taken = np.flatnonzero(ground.tail[path.edges] == world.patch)
            return path.edges[taken[0] if len(taken) else self._nearest(path.edges) :]

        def called_off() -> bool:
            shut = changes != world.machinery.changes and not world.open_now()[ahead()].all()
            return shut or self.allowance <= 0 or bool(self._gunner.threat())

        jumps = body.jumps
        stop = follow(world, path, called_off)
        if body.jumps != jumps:
            self._snags.append((*body.left_at, RADIUS))
        if stop is SteeringEnd.STUCK:
            world.look()
            if not called_off():
                self._back_off(ahead()[:1])
        return stop is SteeringEnd.THERE

    def _nearest(self, edges: Array) -> int:
        ground = self._world.ground
        return int(np.argmin(norm(ground.xy[ground.sill[edges, 0]] - self._world.body.at[:2]))) if len(edges) else 0

    def _back_off(self, next_edge: Array) -> None:
        """Steps back, and marks the place so that the next path goes round. The second time, it goes another way."""
        world, body, ground = self._world, self._world.body, self._world.ground
        x, y, angle = body.x, body.y, math.radians(body.angle)
        snag = (x + 20 * math.cos(angle), y + 20 * math.sin(angle), 0.0)
        crowded = any(max(abs(ox - x), abs(oy - y)) < radius + 24 for ox, oy, radius in world.tracker.obstacles())
        if not crowded and sum(math.dist(snag, earlier) < 40 for earlier in self._snags) >= 2:
            self._banned[next_edge] = True
        self._snags.append(snag)
        cells = ground.cells_near(x, y, BACK_OFF)
        cells = cells[np.abs(world.floors[ground.patch[cells]] - body.pose.z) <= 16]
        if len(cells):
            away = angle + math.pi + (-1) ** len(self._snags) * 0.7
            wanted = (x + BACK_OFF * math.cos(away), y + BACK_OFF * math.sin(away))
            back_x, back_y = ground.xy[cells[np.argmin(norm(ground.xy[cells] - wanted))]].tolist()
            follow(world, WalkPath.straight((x, y), (back_x, back_y), DROP_SPEED), lambda: False)
        if crowded:
            world.pause(3 * POLL_TICS)

    def _cross(self, edge: int) -> bool:
        world, body = self._world, self._world.body
        (ax, ay), (bx, by) = world.ground.xy[world.ground.sill[edge]].tolist()
        scale = OVERSTEP / math.hypot(bx - ax, by - ay)
        world.look()
        jumps = body.jumps
        end = (bx + (bx - ax) * scale, by + (by - ay) * scale)
        stop = follow(world, WalkPath.straight((body.x, body.y), end, DROP_SPEED), lambda: False)
        world.look()
        if stop is SteeringEnd.STUCK:
            world.pause(TELEPORT_TICS)
        crossed = body.distance((ax, ay)) > body.distance((bx, by)) or body.distance((ax, ay)) > 2 * OVERSTEP
        if crossed and body.jumps == jumps and self._calls[edge] and world.moves().leaps[edge]:
            triggers = world.ground.crossings[world.ground.crossings[:, 0] == edge, 1]
            world.machinery.duds.update(triggers[world.terrain.landing[triggers] >= 0].tolist())
        self._calls[edge] += 1
        self._banned[edge] |= self._calls[edge] > MOST_CALLS
        return crossed

    def _open(self, leading: Array, gate: int, open_now: Array, depth: int) -> None:
        """Waits at an edge for what is already moving, or else goes and sets it moving."""
        world, ground = self._world, self._world.ground
        sectors = ground.sectors_of(np.array([ground.tail[gate], ground.head[gate]]))
        if self._coming(sectors):
            if self._walk(leading, ground.sill[gate, 0], open_now):
                self._wait(gate, sectors)
            return
        self._calls[gate] += 1
        if self._calls[gate] > MOST_CALLS or depth >= DEEPEST_TRIP:
            self._banned[gate] = True
            return
        gates, moves = world.level.gates, world.moves()
        calls = gates.call_trigger[moves.calls & (gates.edge[gates.call_gate] == gate)]
        triggers = [world.terrain.triggers[number] for number in np.unique(calls)]
        triggers = [
            it for it in triggers if world.machinery.would_move(it) or (world.machinery.lift[sectors] < 0).any()
        ]
        self._banned[gate] = True
        self._call(triggers, gate, depth + 1)
        self._banned[gate] = False

    def _call(self, triggers: list[Trigger], gate: int, depth: int) -> None:
        """Of several, it takes the one that leaves least way to go, since a lift does not wait long."""
        world, ground, reach = self._world, self._world.ground, self.reach()
        stands, sill = world.terrain.stands, ground.xy[ground.sill[gate, 0]]
        options: list[tuple[float, int | None, int]] = []
        for trigger in triggers:
            places: list[tuple[int | None, int, int]]
            if trigger.how is Activation.CROSS:
                edges = ground.crossings[ground.crossings[:, 1] == trigger.number, 0]
                places = [(None, edge, ground.sill[edge, 0]) for edge in edges[reach.allowed[edges]].tolist()]
            else:
                stand = self.stand_for([trigger])
                places = [] if stand is None else [(stand, -1, stands.cell[stand])]
            for stand, edge, cell in places:
                patch = ground.patch[cell]
                apart = reach.moves.region[patch] != reach.moves.region[ground.tail[gate]]
                options.append((reach.cost[patch] + 2 * norm(ground.xy[cell] - sill) + 2000 * apart, stand, edge))
        cost, stand, edge = min(options, key=lambda option: option[0], default=(math.inf, None, -1))
        if math.isinf(cost):
            world.pause(POLL_TICS)
            return
        self._deadline += TICS_PER_UNIT * min(cost, 2000)
        if stand is not None:
            self.press(stand, depth)
        elif self.to(ground.sill[edge, 0], edge, depth):
            world.pause(PRESS_TICS)

    def _coming(self, sectors: Array) -> bool:
        machinery = self._world.machinery
        sectors = sectors[sectors < self._world.terrain.sectors]
        moving = machinery.running[sectors] | (machinery.climb[sectors] != 0) | (machinery.lift[sectors] > 0)
        return bool((moving | (machinery.crushers[sectors] & (machinery.lift[sectors] < 0))).any())

    def _wait(self, gate: int, sectors: Array) -> None:
        world, began = self._world, self._world.engine.tic
        beyond = world.ground.xy[world.ground.sill[gate]]
        heading = math.degrees(math.atan2(*(beyond[1] - beyond[0])[::-1]))
        while world.engine.tic - began < LONGEST_WAIT:
            world.pause(POLL_TICS, Intent(heading=heading))
            if world.open_now()[gate] or not self._coming(sectors) or self._gunner.threat() or self.allowance <= 0:
                break
        else:
            self._banned[gate] = True
        self._calls[gate] += (world.engine.tic - began) // LONGEST_WAIT
        self._deadline += (world.engine.tic - began) * 0.8

    def _wait_for_floors(self) -> bool:
        """A floor that moves may have closed the route only for now."""
        if not self._world.machinery.unsettled or self._world.engine.tic > self._deadline:
            return False
        self.settle()
        return True

    def settle(self) -> None:
        """Stops, and lets the floors that are moving for good arrive, so that what is told next stays true."""
        world, began = self._world, self._world.engine.tic
        halt(world)
        world.look()
        tics = PRESS_TICS
        while world.machinery.unsettled and world.engine.tic - began < LONGEST_WAIT:
            world.pause(tics)
            self.fight()
            tics = min(2 * tics, 4 * POLL_TICS)
