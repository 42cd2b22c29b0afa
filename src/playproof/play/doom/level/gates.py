"""The doors and lifts that the walker works by itself, and which triggers serve which edges."""

import numpy as np

from playproof.play.doom.level.arrays import Array, cross, gather, norm
from playproof.play.doom.level.effects import MoverKind
from playproof.play.doom.level.layout import Activation
from playproof.play.doom.level.terrain import Terrain
from playproof.play.doom.level.triggers import Trigger

# How far from an edge a trigger may be, and still be that edge's own.
AT_HAND = 56
DOOR_HANDLE = 200
DOOR_TRIPWIRE = 400
# A lift waits three seconds at the bottom, and the walker covers this much meanwhile, corners included.
LIFT_CALL = 900


def is_automatic(trigger: Trigger) -> bool:
    """Working it is part of walking. A panel that opens a door is not: that is the player's decision."""
    if trigger.move is MoverKind.LIFT:
        return trigger.how is not Activation.SHOOT
    return trigger.move is MoverKind.OPEN and (trigger.handle or trigger.how is Activation.CROSS)


class Gates:
    """A *gate* is an edge with one door or lift that it touches. A *call* is a gate with one trigger that serves it."""

    def __init__(self, terrain: Terrain) -> None:
        self.terrain = terrain
        ground, layout = terrain.ground, terrain.layout
        self.triggers = [trigger for trigger in terrain.triggers if is_automatic(trigger)]
        count = len(terrain.first.floor)
        self.is_lift = terrain.worked_by(MoverKind.LIFT, MoverKind.SHUTTLE)
        worked = self.is_lift | terrain.worked_by(MoverKind.OPEN)

        edge, pair = gather(ground.touched_starts, ground.head)
        sector = ground.touched[pair]
        edge, sector = edge[worked[sector]], sector[worked[sector]]
        patches = np.repeat(np.arange(ground.count), np.diff(ground.touched_starts))
        entering = ~np.isin(ground.tail[edge] * count + sector, patches * count + ground.touched)
        kept = entering | self.is_lift[sector]
        self.edge, self.sector, self.entering = edge[kept], sector[kept], entering[kept]

        calls = [np.zeros((0, 3), int)]
        for trigger in self.triggers:
            gates = np.flatnonzero(np.isin(self.sector, trigger.sectors))
            start, span = layout.start[trigger.line], layout.end[trigger.line] - layout.start[trigger.line]
            offset = ground.xy[ground.sill[self.edge[gates], 0]] - start
            distance = norm(offset - np.clip(offset @ span / (span @ span), 0, 1)[:, None] * span)
            facing = (cross(span, offset) < 0) & trigger.handle & self.entering[gates]
            if trigger.move is MoverKind.LIFT:
                near = distance <= LIFT_CALL
            else:
                near = facing & (distance <= DOOR_HANDLE) if trigger.handle else distance <= DOOR_TRIPWIRE
            rows = np.column_stack([gates, np.full(len(gates), trigger.number), facing & (distance <= AT_HAND)])
            calls.append(rows[near])
        self.call_gate, self.call_trigger, at_hand = np.concatenate(calls).T
        self.call_at_hand = at_hand > 0
        """The trigger is a handle, right in front of the edge."""
        self.call_lifts = np.isin(self.call_trigger, [it.number for it in self.triggers if it.move is MoverKind.LIFT])

    def per_edge(self, gates: Array) -> Array:
        """Which edges have any of these gates."""
        edges = np.zeros(len(self.terrain.ground.tail), bool)
        edges[self.edge[gates]] = True
        return edges

    def served(self, calls: Array) -> Array:
        """Which gates have any of these calls."""
        gates = np.zeros(len(self.edge), bool)
        gates[self.call_gate[calls]] = True
        return gates
