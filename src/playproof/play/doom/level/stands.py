"""The places from which each switch and handle can be pressed."""

from collections.abc import Sequence

import numpy as np
import shapely

from playproof.play.doom.level.arrays import Array, cross, least, norm, starts
from playproof.play.doom.level.ground import Ground
from playproof.play.doom.level.layout import Activation, MapGeometry
from playproof.play.doom.level.triggers import Trigger

# The use button reaches 64 units, and the walker stops within a few of its mark.
REACH = 61
ALONG = (0.5, 0.25, 0.75, 0.08, 0.92)
OUT = (28, 20, 38, 48, 57)
SLANT = (0, -0.6, 0.6)


class Stands:
    """Parallel arrays, sorted by trigger. Each patch keeps only its best stand for a trigger."""

    def __init__(self, layout: MapGeometry, ground: Ground, triggers: Sequence[Trigger]) -> None:
        self._layout = layout
        pressed = np.array([(it.number, it.line) for it in triggers if it.how is Activation.USE], int).reshape(-1, 2)
        tries = np.array([(along, out, slant) for along in ALONG for out in OUT for slant in SLANT])
        trigger, line = np.repeat(pressed, len(tries), axis=0).T
        along, out, slant = np.tile(tries, (len(pressed), 1)).T
        start, span = layout.start[line], layout.end[line] - layout.start[line]
        aim = start + span * along[:, None]
        facing = np.arctan2(span[:, 1], span[:, 0]) - np.pi / 2 + slant
        cell = ground.cell_at(aim + out[:, None] * np.column_stack([np.cos(facing), np.sin(facing)]))
        distance = norm(ground.xy[cell] - aim)
        awkward = 4 * np.abs(distance - OUT[0]) + 80 * np.abs(slant) + 120 * np.abs(along - 0.5)
        kept = np.flatnonzero((cell >= 0) & (distance <= REACH))

        walls = shapely.STRtree(np.asarray(shapely.linestrings(np.stack([layout.start, layout.end], axis=1))))
        rays = shapely.linestrings(np.stack([ground.xy[cell[kept]], aim[kept]], axis=1))
        ray, crossed = walls.query(rays, predicate="intersects")
        stand, crossed = kept[ray][crossed != line[kept[ray]]], crossed[crossed != line[kept[ray]]]
        # A wall stops the press, and the face of another switch takes it.
        facing_us = (
            cross(layout.end[crossed] - layout.start[crossed], ground.xy[cell[stand]] - layout.start[crossed]) < 0
        )
        switches = [it.line for it in layout.specials if it.how is Activation.USE]
        kept = np.setdiff1d(kept, stand[(layout.back[crossed] < 0) | (np.isin(crossed, switches) & facing_us)])
        bottom, top = layout.opening(crossed, layout.floor, layout.ceiling)
        awkward[stand[top <= bottom]] += 200
        kept = kept[least(trigger[kept] * ground.count + ground.patch[cell[kept]], awkward[kept])]

        self.trigger, self.cell, self.aim, self.awkward = trigger[kept], cell[kept], aim[kept], awkward[kept]
        self.patch = ground.patch[self.cell]
        self._starts = starts(self.trigger, len(triggers))
        place = np.full(len(cell), -1)
        place[kept] = np.arange(len(kept))
        self._crossing, self._crossed = place[stand][place[stand] >= 0], crossed[place[stand] >= 0]

    def of(self, trigger: int) -> Array:
        return np.arange(self._starts[trigger], self._starts[trigger + 1])

    def clear(self, floor: Array, ceiling: Array) -> Array:
        """Which have nothing shut between them and their line."""
        bottom, top = self._layout.opening(self._crossed, floor, ceiling)
        clear = np.ones(len(self.cell), bool)
        clear[self._crossing[top <= bottom]] = False
        return clear
