"""The edges that the walker can take in one setting of the machinery, and how far each patch is along them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse.csgraph import breadth_first_order, connected_components

from playproof.play.doom.level.arrays import Array, graph, shortest
from playproof.play.doom.level.effects import MoverKind
from playproof.play.doom.level.gates import Gates
from playproof.play.doom.level.ground import HEIGHT, STEP
from playproof.play.doom.level.terrain import MachineryState
from playproof.play.doom.level.triggers import LINTEL

# What the walker would go out of its way to avoid, in units of walking.
DOOR_COST = 150
LIFT_COST = 600
DROP_COST = 80
HURT_FACTOR = 6


@dataclass(frozen=True)
class Reachability:
    """The cost of getting from one patch to every other, and the routes."""

    moves: "Moves"
    cost: Array
    """Of getting to each patch. Infinite where there is no route."""
    previous: Array
    allowed: Array

    def edges_to(self, patch: int) -> list[int]:
        first, edges = self.moves.terrain.ground.edge_starts, []
        while (before := int(self.previous[patch])) >= 0:
            choices = range(first[before], first[before + 1])
            edges.append(next(edge for edge in choices if self.moves.head[edge] == patch and self.allowed[edge]))
            patch = before
        return edges[::-1]


class Moves:
    def __init__(self, gates: Gates, state: MachineryState) -> None:
        self.gates, self.state = gates, state
        self.terrain = terrain = gates.terrain
        ground = terrain.ground
        self.usable = np.array([not (it.keys and it.lacking(state.keys)) for it in terrain.triggers], bool)
        """Of each trigger: it is not spent, and its keys are held."""
        self.usable[list(state.spent)] = False
        self.clear = terrain.stands.clear(state.floor, state.ceiling)
        """Of each stand."""

        edge, trigger, from_front = ground.crossings.T
        self.head = ground.head.copy()
        """Where each edge really leads."""
        sent = (from_front > 0) & self.usable[trigger] & (terrain.landing[trigger] >= 0)
        self.head[edge[sent]] = terrain.landing[trigger[sent]]
        self.leaps = np.zeros(len(ground.tail), bool)
        """The edges that teleport, or end the level."""
        self.leaps[edge[sent]] = True
        ending = edge[terrain.ends[trigger] & self.usable[trigger]]
        self.leaps[ending] = True

        self.floors = ground.floors(state.floor)
        self.plain = ground.steps(self.floors, ground.ceilings(state.ceiling))
        """The edges that need no door or lift worked."""
        self._work_gates()
        self.allowed = self.passable.copy()
        """As `passable`, without the edges that end the level."""
        self.allowed[ending] = False

    def _work_gates(self) -> None:
        terrain, gates, state = self.terrain, self.gates, self.state
        ground, layout, count = terrain.ground, terrain.layout, terrain.sectors
        working = [trigger for trigger in gates.triggers if self.usable[trigger.number]]
        doors = [sector for trigger in working if trigger.move is MoverKind.OPEN for sector in trigger.sectors]
        lifts = [sector for trigger in working if trigger.move is MoverKind.LIFT for sector in trigger.sectors]
        lifts += state.running
        opened, lowered = state.ceiling.copy(), state.floor.copy()
        opened[doors] = np.maximum(opened[:count], layout.lowest_around(opened) - LINTEL)[doors]
        lowered[lifts] = np.minimum(lowered[:count], layout.lowest_around(lowered))[lifts]
        self.lows, self.tops = ground.floors(lowered), ground.ceilings(opened)
        """Of each patch, with the lifts down and the doors open."""

        at_top = ground.steps(self.floors, self.tops)
        shut = gates.entering & (opened > state.ceiling)[gates.sector]
        usable = self.usable[gates.call_trigger]
        by_hand = usable & gates.call_at_hand
        on_foot = self.plain | (at_top & ~gates.per_edge(shut & ~gates.served(by_hand & ~gates.call_lifts)))
        self.region = self._regions(on_foot & ~self.leaps)
        """Of each patch. Within a region, any patch can be walked to from any other."""
        self.calls = by_hand | (usable & self._within_region(on_foot))
        """Which of the gates' calls can be made."""
        barred = gates.per_edge(shut & ~gates.served(self.calls & ~gates.call_lifts))

        sinks = (lowered < state.floor)[gates.sector]
        running = np.isin(gates.sector, list(state.running))
        called = gates.per_edge(sinks & (running | gates.served(self.calls & gates.call_lifts)))
        boarding = gates.per_edge(sinks & gates.entering)
        here, there = self.floors[ground.tail], self.lows[ground.head]
        room = np.minimum(self.tops[ground.tail], self.tops[ground.head]) - np.maximum(here, there)
        lift_to_lift = boarding & (there - here <= STEP) & (room >= HEIGHT)
        # Where the player fits only with the lift down, it must be down already.
        down = ~boarding & (self.tops - self.floors < HEIGHT)[ground.tail]
        self.by_lift = ~at_top & (ground.steps(self.lows, self.tops) | lift_to_lift) & (called | down)
        self.passable = self.plain | ((at_top | self.by_lift) & ~barred)
        self.tolls = DOOR_COST * (gates.per_edge(shut) & ~self.plain) + LIFT_COST * (self.by_lift & ~down)
        self.tolls += DROP_COST * (here - self.floors[ground.head] > STEP)

    def _regions(self, edges: Array) -> Array:
        ground = self.terrain.ground
        return connected_components(graph(ground.tail[edges], ground.head[edges], ground.count), connection="strong")[1]

    def _within_region(self, on_foot: Array) -> Array:
        """The calls whose trigger can be walked to from the edge, and back."""
        ground, stands, gates = self.terrain.ground, self.terrain.stands, self.gates
        edge, crossed, _ = ground.crossings[on_foot[ground.crossings[:, 0]]].T
        triggers = np.concatenate([stands.trigger[self.clear], crossed])
        patches = np.concatenate([stands.patch[self.clear], ground.tail[edge]])
        offered = np.sort(np.append(triggers * ground.count + self.region[patches], np.iinfo(int).max))
        wanted = gates.call_trigger * ground.count + self.region[ground.tail[gates.edge[gates.call_gate]]]
        found: Array = offered[np.searchsorted(offered, wanted)] == wanted
        return found

    @cached_property
    def hurting(self) -> Array:
        """Of each patch."""
        sector = self.terrain.ground.sector
        hurting: Array = self.terrain.layout.hurts[sector] & (self.floors == self.state.floor[sector])
        return hurting

    def reach(self, patch: int, banned: Array | None = None) -> Reachability:
        ground = self.terrain.ground
        allowed = self.allowed if banned is None else self.allowed & ~banned
        costs = ground.length * np.where(self.hurting[ground.head], HURT_FACTOR, 1) + self.tolls
        network = graph(ground.tail[allowed], self.head[allowed], ground.count, costs[allowed])
        cost, previous = shortest(network, patch)
        return Reachability(self, cost, previous, allowed)


def flood(tails: Array, heads: Array, count: int, start: int) -> Array:
    """Which nodes the edges lead to from one."""
    reached = np.zeros(count, bool)
    reached[breadth_first_order(graph(tails, heads, count), start, return_predecessors=False)] = True
    return reached
