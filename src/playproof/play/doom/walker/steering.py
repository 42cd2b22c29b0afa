"""Follows a path by setting the player's velocity, tic by tic."""

import math
from collections.abc import Callable
from enum import Enum, auto

from playproof.play.doom.walker.body import Intent, turn_between
from playproof.play.doom.walker.pace import BRAKE, TELEPORT_TICS
from playproof.play.doom.walker.paths import WalkPath
from playproof.play.doom.walker.world import World

PARKED = 3.0
ASTRAY = 48
LEANING = 28
# With no progress for this long, something is in the way.
STALL_TICS = 14


class SteeringEnd(Enum):
    """Why the walker stopped following a path."""

    THERE = auto()
    STUCK = auto()
    DIVERTED = auto()
    """It fell, was teleported or was called off, and needs a new path."""


def follow(world: World, path: WalkPath, called_off: Callable[[], bool]) -> SteeringEnd:
    """`called_off` is asked after each snapshot."""
    body, points = world.body, path.points
    index, looks, jumps = 0, world.looks, body.jumps
    best, best_tic = (0, -math.inf), world.engine.tic
    while True:
        (ax, ay), (bx, by) = points[index : index + 2]
        length = max(math.hypot(bx - ax, by - ay), 1e-6)
        ux, uy = (bx - ax) / length, (by - ay) / length
        along, aside = (body.x - ax) * ux + (body.y - ay) * uy, abs((body.x - ax) * uy - (body.y - ay) * ux)
        last, left = index == len(points) - 2, body.distance((bx, by))
        if not last and (length - along <= 0.8 * body.speed + 1 and aside < ASTRAY / 2):
            index += 1
            continue
        parked = last and left <= PARKED and body.speed < 1
        if not body.unread:
            if body.jumps != jumps:
                world.pause(TELEPORT_TICS)
                return SteeringEnd.DIVERTED
            if parked:
                return SteeringEnd.THERE
            if aside > ASTRAY or (looks != (looks := world.looks) and called_off()):
                return SteeringEnd.DIVERTED
            if (index, -left) > (best[0], best[1] + 1) or not body.pose.grounded:
                best, best_tic = max(best, (index, -left)), world.engine.tic
            elif world.engine.tic - best_tic >= STALL_TICS:
                return SteeringEnd.THERE if last and left <= 3 * PARKED else SteeringEnd.STUCK
        speed = min(path.caps[index], math.sqrt(path.limits[index + 1] ** 2 + 2 * BRAKE * left))
        speed = min(speed, 0.5 * left) if last else speed
        ahead = min(length, max(along, 0) + max(10, 2.5 * body.speed))
        dx, dy = ax + ux * ahead - body.x, ay + uy * ahead - body.y
        scale = speed / max(math.hypot(dx, dy), 1e-6)
        heading = math.degrees(math.atan2(uy, ux)) if length > 16 else None
        world.tic(Intent(dx * scale, dy * scale, heading), read=parked or (speed < 5 and body.unread >= 2))


def halt(world: World) -> None:
    while world.body.speed > 0.3 and world.body.pose.grounded:
        speed = world.body.speed
        world.tic()
        if world.body.speed >= speed:
            return


def face(world: World, at: tuple[float, ...]) -> None:
    heading = world.body.bearing(at)
    for _ in range(180 // 10):
        if abs(turn_between(world.body.angle, heading)) < 0.5:
            return
        world.tic(Intent(heading=heading))


def lean(world: World, at: tuple[float, ...]) -> None:
    """Presses up against whatever a thing stands on, which may be just enough to touch it."""
    body = world.body
    if (distance := body.distance(at)) > LEANING:
        world.pause(6, Intent(3 * (at[0] - body.x) / distance, 3 * (at[1] - body.y) / distance))
