"""Turns what the walker has seen into a scene, and says what stands between the player and a place."""

from functools import lru_cache

import numpy as np

from playproof.play.assignment import ThingRole
from playproof.play.doom.level.arrays import Array, graph, norm, shortest
from playproof.play.doom.level.ground import HEIGHT, STEP
from playproof.play.doom.level.layout import Activation
from playproof.play.doom.level.links import Link, Switch
from playproof.play.doom.level.moves import Reachability
from playproof.play.doom.level.raster import RADIUS
from playproof.play.doom.level.scene import Lock, Obstacle, Panel, Point, Thing, Way
from playproof.play.doom.level.ways import LinkSide, Ways
from playproof.play.doom.walker.marks import ARMS_LENGTH, cells_by, vantage
from playproof.play.doom.walker.tracking import TrackedThing
from playproof.play.doom.walker.world import World

SHOOTING_RANGE = 1200
# In looking for what bars a route, an edge that is shut counts as this far.
DETOUR = 5000


class Survey:
    def __init__(self, world: World) -> None:
        self._world, self._level = world, world.level
        self.ways = Ways(world.level)
        self._looks = -1
        self._reach = world.reach()
        self._reachable = np.zeros(0, bool)
        self._place = lru_cache(maxsize=4096)(self._find_place)
        self._panels: dict[int, bool] = {}
        self._areas: dict[int, tuple[Way, ...]] = {}

    @property
    def reach(self) -> Reachability:
        return self._reach if self._looks == self._world.looks else self.refresh()

    def refresh(self) -> Reachability:
        """Works out the routes from where the player stands. What they do not change is kept."""
        world, before = self._world, self._reach
        self._looks, self._reach = world.looks, world.reach()
        reachable = np.isfinite(self._reach.cost)
        changed = not np.array_equal(reachable, self._reachable)
        if changed:
            self._reachable = reachable
            self._entered = set(np.flatnonzero(np.bincount(self._level.area_map.of_patch[reachable] + 1)) - 1)
        if changed or before.moves is not self._reach.moves:
            self._areas.clear()
            self._panels.clear()
        self._padlocks = {it.name: it.number for it in world.tracker.living(ThingRole.PADLOCK)}
        return self._reach

    def way(self, side: LinkSide) -> Way:
        moves = self.reach.moves
        return self.ways.way(side, moves, self._reachable if side.area in self._entered else None, self._padlocks)

    def ways_of(self, area: int) -> tuple[Way, ...]:
        if self.reach and area not in self._areas:
            self._areas[area] = tuple(self.way(self.ways.side(link, area)) for link in self._level.links_of[area])
        return self._areas[area]

    def near_side(self, link: Link) -> LinkSide:
        """From outside both its areas, a way is taken towards the one not yet visited, or else from the nearer."""
        world = self._world
        sides = [self.ways.side(link, area) for area in (link.area, link.to) if area is not None]
        sides = sides[:1] if link.triggers else sides
        return min(sides, key=lambda it: (it.area != world.area, it.area not in world.visited, self.route_to(it)))

    def route_to(self, side: LinkSide) -> float:
        return float(self.reach.cost[self._world.ground.tail[side.entries]].min(initial=np.inf))

    def thing(self, tracked: TrackedThing) -> Thing:
        reach, at = self.reach, tracked.seen_at or tracked.at
        area, own, around = self._place(at, tracked.actor.radius)
        reachable = own >= 0 and self._reachable[own] and abs(reach.moves.floors[own] - at.z) <= STEP
        if not reachable and self._reachable[around].any():
            reachable = len(cells_by(self._world, reach, tracked, at)) > 0
        return Thing(
            tracked.number, tracked.name, tracked.kind, at, area, tracked.alive, tracked.in_sight, bool(reachable)
        )

    def _find_place(self, at: Point, radius: float) -> tuple[int, int, Array]:
        """A thing's area, the patch that it stands on or else beside, and all the patches about it."""
        ground, area_map = self._world.ground, self._level.area_map
        cells = ground.cells_near(at.x, at.y, radius + RADIUS + ARMS_LENGTH)
        patches = ground.patch[cells]
        level = np.abs(self._world.terrain.first_floors[patches] - at.z) <= STEP
        distance = norm(ground.xy[cells] - at[:2]) + 100 * ~level + 50 * (self._world.floors[patches] > at.z + HEIGHT)
        if not len(cells) or area_map.nearest[own := patches[np.argmin(distance)]] < 0:
            return self._level.area_at(at.x, at.y) or 0, -1, patches
        return int(area_map.nearest[own]), int(own) if distance.min() <= radius + RADIUS else -1, patches

    def panel(self, switch: Switch) -> Panel:
        world, trigger = self._world, switch.triggers[0]
        presses = sum(world.machinery.worked[it.number] for it in switch.triggers)
        lacking, reach = trigger.lacking(world.carried), self.reach
        if switch.number not in self._panels:
            self._panels[switch.number] = bool(self._reachable[self.patches_for(switch, reach)].any())
        return Panel(
            number=switch.number,
            at=Point(*switch.at, float(world.machinery.floor[switch.sector])),
            area=switch.area,
            move=trigger.move,
            shoot=trigger.how is Activation.SHOOT,
            presses=presses,
            spent=presses > 0 and not trigger.repeats,
            reachable=self._panels[switch.number],
            lock=Lock(Obstacle.KEY, lacking) if lacking else None,
            ways=tuple(self.ways.links_of.get(switch.number, ())),
            open_seconds=self.ways.open_seconds(trigger),
        )

    def patches_for(self, switch: Switch, reach: Reachability) -> Array:
        """Those from which it can be worked."""
        world, stands = self._world, self._world.terrain.stands
        if switch.triggers[0].how is Activation.SHOOT:
            cell = vantage(world, reach, world.face_of(switch.face, switch.sector), 0, SHOOTING_RANGE, lambda _: True)
            return world.ground.patch[[] if cell is None else [cell]].astype(int)
        places = np.concatenate([stands.of(trigger.number) for trigger in switch.triggers])
        patches: Array = stands.patch[places[reach.moves.clear[places]]]
        return patches

    def blocker(self, patches: Array) -> Way | None:
        """The first way that is barred on the route that has fewest of them."""
        world, ground, moves = self._world, self._world.ground, self.reach.moves
        edges = self._level.area_map.possible | moves.allowed
        costs = ground.length + DETOUR * ~moves.allowed
        network = graph(ground.tail[edges], moves.head[edges], ground.count, costs[edges])
        cost, previous = shortest(network, world.patch)
        if not len(patches) or np.isinf(cost[patches].min()):
            return None
        route = Reachability(moves, cost, previous, edges).edges_to(int(patches[np.argmin(cost[patches])]))
        area = world.area
        for edge in route:
            area = own if (own := int(self._level.area_map.of_patch[ground.tail[edge]])) >= 0 else area
            if not moves.allowed[edge]:
                ways = (way for way in self.ways_of(area) if way.lock and edge in self._level.links[way.number].edges)
                return next(ways, None)
        return None
