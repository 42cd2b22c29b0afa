"""Where to stand: at a point, beside a thing, inside a way, or with a clear shot."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from playproof.play.doom.level.arrays import Array, norm
from playproof.play.doom.level.ground import HEIGHT, STEP
from playproof.play.doom.level.moves import Reachability
from playproof.play.doom.level.raster import RADIUS
from playproof.play.doom.level.scene import Point
from playproof.play.doom.level.sight import EYE, GUN
from playproof.play.doom.walker.tracking import TrackedThing
from playproof.play.doom.walker.world import World

# A walk has arrived if it ends this near to its point, and this near in height.
ARRIVAL, SAME_STOREY = 40, 32
# What cannot be reached is still walked to if it is this near on the level, and only the height is wrong.
BESIDE = 72
ARMS_LENGTH = 26
JUST_INSIDE = 48
# A shot must be clear from anywhere near the place that it is to be fired from.
LEEWAY = np.array([(8, 8, 3), (-8, 8, -3), (-8, -8, 3), (8, -8, -3)])


class TargetCell(NamedTuple):
    """The cell to stand on for a point that was asked for."""

    cell: int
    level: bool = True
    """False if it is only under or over the target."""


def _reachable(world: World, reach: Reachability, cells: Array) -> Array:
    return cells[np.isfinite(reach.cost[world.ground.patch[cells]])]


def _in_view(world: World, reach: Reachability, at: Point, cells: Array) -> Array:
    """Those with nothing solid between them and a point."""
    eyes = np.column_stack([world.ground.xy[cells], reach.moves.floors[world.ground.patch[cells]] + EYE])
    return cells[world.sees(at, eyes)]


def floor_at(world: World, x: float, y: float) -> float | None:
    sector = world.terrain.sector_at(x, y)
    return None if sector < 0 else float(world.moves().state.floor[sector])


def at_point(world: World, reach: Reachability, x: float, y: float, z: float | None) -> TargetCell | None:
    ground, floors = world.ground, reach.moves.floors
    own, ground_z = int(ground.cell_at(np.array([x, y]))), floor_at(world, x, y)
    if own >= 0 and np.isfinite(reach.cost[ground.patch[own]]) and z is None:
        return TargetCell(own)
    z = ground_z if z is None else z
    cells = _reachable(world, reach, ground.cells_near(x, y, ARRIVAL))
    distance = norm(ground.xy[cells] - (x, y))
    if ground_z is None:
        cells = cells[distance <= RADIUS + 12]
    else:
        cells = cells[distance <= ARRIVAL - 8]
        cells = np.union1d(_in_view(world, reach, Point(x, y, ground_z + EYE), cells), cells[cells == own])
    level = cells if z is None else cells[np.abs(floors[ground.patch[cells]] - z) <= SAME_STOREY]
    if len(level):
        return TargetCell(int(level[np.argmin(norm(ground.xy[level] - (x, y)))]))
    return None if z is None else _off_storey(world, reach, Point(x, y, z))


def _off_storey(world: World, reach: Reachability, at: Point) -> TargetCell | None:
    ground = world.ground
    cells = _reachable(world, reach, ground.cells_near(at.x, at.y, BESIDE))
    if not len(cells):
        return None
    cell = int(cells[np.argmin(norm(ground.xy[cells] - at[:2]))])
    return TargetCell(cell, level=False) if abs(reach.moves.floors[ground.patch[cell]] - at.z) > SAME_STOREY else None


def cells_by(world: World, reach: Reachability, tracked: TrackedThing, at: Point) -> Array:
    """Those from which a thing at that place can be picked up or touched."""
    ground, touching = world.ground, tracked.actor.radius + RADIUS
    cells = _reachable(world, reach, ground.cells_near(at.x, at.y, touching + (1 if tracked.pickup else ARMS_LENGTH)))
    patches = ground.patch[cells]
    above = at.z - reach.moves.floors[patches]
    if tracked.pickup:
        return cells[(at.z - reach.moves.lows[patches] >= -SAME_STOREY) & (above <= HEIGHT)]
    outside = np.abs(ground.xy[cells] - at[:2]).max(axis=1, initial=0) > touching * tracked.actor.solid + 2
    return np.compress(outside & (above <= EYE) & (above >= -max(tracked.actor.height - STEP, STEP)), cells)


def by_thing(world: World, reach: Reachability, tracked: TrackedThing) -> TargetCell | None:
    ground, cells = world.ground, cells_by(world, reach, tracked, tracked.at)
    cells = cells if tracked.pickup else _in_view(world, reach, tracked.middle, cells)
    if not len(cells):
        return _off_storey(world, reach, tracked.at)
    offset = ground.xy[cells] - tracked.at[:2]
    cost = reach.cost[ground.patch[cells]]
    if tracked.pickup:
        return TargetCell(int(cells[np.argmin(np.maximum(np.abs(offset).max(axis=1), 12) + 0.02 * cost)]))
    near = 0.3 * norm(ground.xy[cells] - world.body.at[:2])
    return TargetCell(int(cells[np.argmin(cost + near + 3 * norm(offset))]))


def inside(world: World, reach: Reachability, landings: Array, at: tuple[float, float]) -> int:
    """A cell a step or two beyond a way, given the edges by which it lets into its area."""
    ground, of_patch, floors = world.ground, world.level.area_map.of_patch, reach.moves.floors
    sills = ground.xy[ground.sill[landings, 1]]
    edge = landings[np.argmin(reach.cost[ground.head[landings]] + norm(sills - at))]
    (before, sill), patch = ground.xy[ground.sill[edge]], ground.head[edge]
    cells = ground.cells_near(sill[0], sill[1], JUST_INSIDE + 8)
    patches = ground.patch[cells]
    fitting = (of_patch[patches] == of_patch[patch]) & (reach.moves.region[patches] == reach.moves.region[patch])
    fitting &= (reach.cost[patches] <= reach.cost[patch] + 4 * JUST_INSIDE) & (
        np.abs(floors[patches] - floors[patch]) <= 48
    )
    cells = np.append(cells[fitting], ground.sill[edge, 1])
    wanted = sill + (sill - before) * JUST_INSIDE / norm(sill - before)
    cramped = (ground.beside[cells] < 0).any(axis=1) | reach.moves.hurting[ground.patch[cells]]
    return int(cells[np.argmin(norm(ground.xy[cells] - wanted) + 24 * cramped)])


def vantage(
    world: World,
    reach: Reachability,
    aim: Point,
    least: float,
    most: float,
    safe: Callable[[tuple[float, float]], bool],
) -> int | None:
    """The nearest place within a range of distances from which a point can be shot."""
    ground = world.ground
    distance = norm(ground.at - aim[:2])
    slope = np.abs(aim.z - reach.moves.floors - EYE) / np.maximum(distance, 1)
    patches = np.flatnonzero(
        np.isfinite(reach.cost) & (distance >= least) & (distance <= most) & (slope < math.tan(0.5))
    )
    patches = patches[np.argsort(reach.cost[patches] + 1.5 * distance[patches] + 200 * (ground.size[patches] < 9))]
    cells = _in_view(world, reach, aim, ground.middle[patches])
    guns = np.column_stack([ground.xy[cells], reach.moves.floors[ground.patch[cells]] + GUN])
    clear = world.sees(aim, (guns[:, None] + LEEWAY).reshape(-1, 3)).reshape(-1, len(LEEWAY)).all(axis=1)
    return next((cell for cell in cells[clear].tolist() if safe(tuple(ground.xy[cell].tolist()))), None)
