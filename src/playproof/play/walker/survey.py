"""Turns what the walker has seen into a scene, and says what stands between the player and a place."""

import numpy as np
from scipy.sparse.csgraph import dijkstra

from playproof.play.assignment import Role
from playproof.play.level.arrays import Array, graph
from playproof.play.level.effects import Move
from playproof.play.level.layout import How
from playproof.play.level.links import Link, Switch
from playproof.play.level.moves import Reach
from playproof.play.level.scene import Bar, Lock, Panel, Point, Thing, Way, Work
from playproof.play.level.ways import Side, Ways
from playproof.play.walker.census import Being
from playproof.play.walker.marks import cells_by, vantage
from playproof.play.walker.world import World

WORKS = {
    Move.OPEN: Work.DOOR,
    Move.CLOSE: Work.DOOR,
    Move.LIFT: Work.LIFT,
    Move.SHUTTLE: Work.LIFT,
    Move.FLOOR: Work.FLOOR,
    Move.DONUT: Work.FLOOR,
    Move.CEILING: Work.CEILING,
    Move.CRUSH: Work.CEILING,
    Move.STAIRS: Work.STAIRS,
    Move.TELEPORT: Work.TELEPORT,
    Move.EXIT: Work.EXIT,
}
SHOOTING_RANGE = 1200
# In looking for what bars a route, an edge that is shut counts as this far.
DETOUR = 5000


class Survey:
    def __init__(self, world: World) -> None:
        self._world, self._level = world, world.level
        self.ways = Ways(world.level)
        self._looks = -1
        self._reach: Reach | None = None
        self._reachable = np.zeros(0, bool)
        self._things: dict[int, Thing] = {}
        self._areas: dict[int, tuple[Way, ...]] = {}

    @property
    def reach(self) -> Reach:
        """What was worked out from an earlier one is kept, if the same places can be reached."""
        world = self._world
        if self._looks != world.looks or not self._reach:
            self._looks, before, self._reach = world.looks, self._reach, world.reach()
            reachable = np.isfinite(self._reach.cost)
            if not np.array_equal(reachable, self._reachable):
                self._things.clear()
            if not self._things or not before or before.moves is not self._reach.moves:
                self._areas.clear()
            self._reachable = reachable
            self._entered = set(self._level.division.of_patch[reachable].tolist())
            self._padlocks = {it.name: it.number for it in world.census.living(Role.PADLOCK)}
        return self._reach

    def way(self, side: Side) -> Way:
        moves = self.reach.moves
        return self.ways.way(side, moves, self._reachable if side.area in self._entered else None, self._padlocks)

    def ways_of(self, area: int) -> tuple[Way, ...]:
        if self.reach and area not in self._areas:
            self._areas[area] = tuple(self.way(self.ways.side(link, area)) for link in self._level.links_of[area])
        return self._areas[area]

    def near_side(self, link: Link) -> Side:
        """From outside both its areas, a way is taken towards the one not yet visited, or else from the nearer."""
        world = self._world
        sides = [self.ways.side(link, area) for area in (link.area, link.to) if area is not None]
        sides = sides[:1] if link.triggers else sides
        return min(sides, key=lambda it: (it.area != world.area, it.area not in world.visited, self.route_to(it)))

    def route_to(self, side: Side) -> float:
        return float(self.reach.cost[self._world.ground.tail[side.entries]].min(initial=np.inf))

    def thing(self, being: Being) -> Thing:
        reach, at, known = self.reach, being.seen_at or being.at, self._things.get(being.number)
        if known and (known.at, known.alive, known.in_sight) == (at, being.alive, being.in_sight):
            return known
        if known and known.at == at:
            area, reachable = known.area, known.reachable
        else:
            area = self._level.area_at(at.x, at.y) or 0
            reachable = bool(len(cells_by(self._world, reach, being, at)))
        thing = Thing(being.number, being.name, being.kind, at, area, being.alive, being.in_sight, reachable)
        self._things[being.number] = thing
        return thing

    def panel(self, switch: Switch) -> Panel:
        world, trigger = self._world, switch.triggers[0]
        presses = sum(world.machinery.worked[it.number] for it in switch.triggers)
        lacking = trigger.lacking(world.carried)
        return Panel(
            number=switch.number,
            at=Point(*switch.at, float(world.machinery.floor[switch.sector])),
            area=switch.area,
            work=WORKS.get(trigger.move, Work.OTHER),
            shoot=trigger.how is How.SHOOT,
            presses=presses,
            spent=presses > 0 and not trigger.repeats,
            reachable=bool(np.isfinite(self.reach.cost[self.patches_for(switch, self.reach)]).any()),
            lock=Lock(Bar.KEY, lacking) if lacking else None,
            ways=tuple(self.ways.links_of.get(switch.number, ())),
            open_seconds=self.ways.open_seconds(trigger),
        )

    def patches_for(self, switch: Switch, reach: Reach) -> Array:
        """Those from which it can be worked."""
        world, stands = self._world, self._world.terrain.stands
        if switch.triggers[0].how is How.SHOOT:
            cell = vantage(world, reach, world.face_of(switch.face, switch.sector), 0, SHOOTING_RANGE, lambda _: True)
            return world.ground.patch[[] if cell is None else [cell]].astype(int)
        places = np.concatenate([stands.of(trigger.number) for trigger in switch.triggers])
        patches: Array = stands.patch[places[reach.moves.clear[places]]]
        return patches

    def blocker(self, patches: Array) -> Way | None:
        """The first way that is barred on the route that has fewest of them."""
        world, ground, moves = self._world, self._world.ground, self.reach.moves
        edges = self._level.division.possible | moves.allowed
        costs = ground.length + DETOUR * ~moves.allowed
        network = graph(ground.tail[edges], moves.head[edges], ground.count, costs[edges])
        cost, previous = dijkstra(network, indices=world.patch, return_predecessors=True)
        if not len(patches) or np.isinf(cost[patches].min()):
            return None
        route = Reach(moves, cost, previous, edges).edges_to(int(patches[np.argmin(cost[patches])]))
        area = world.area
        for edge in route:
            area = own if (own := int(self._level.division.of_patch[ground.tail[edge]])) >= 0 else area
            if not moves.allowed[edge]:
                ways = (way for way in self.ways_of(area) if way.lock and edge in self._level.links[way.number].edges)
                return next(ways, None)
        return None
