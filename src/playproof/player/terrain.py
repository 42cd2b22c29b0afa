"""Reads the lie of the land round the player, and finds open ground in it."""

import math
from dataclasses import dataclass

import numpy as np

from playproof.browser.view import DepthMap, Vector
from playproof.player.camera_gauge import CameraGauge
from playproof.player.gauge import Offset
from playproof.player.player import FirstPersonPlayer

# All in blocks.
USUAL_EYE_HEIGHT = 1.62
EYE_HEIGHTS = (0.4, 3.2)
STANDING = (1.0, 2.3)
HALF_BODY = 0.45
# From the eye to a little past the corner of the widest usual body.
BODY_CORNER = 0.85
# More than the slack round a player in a shaft one block wide.
FREE_WALK = 0.7
FARTHEST_WALK = 7.0
# Small worlds have edges, and the checks that follow a walk move about.
EDGE_MARGIN = 3.5
SAFE_DROP = 3.2
# Nearer than the first is the player's own hand. At the second, a block can be broken or built on.
HAND, ARMS_LENGTH = 1.2, 2.0

# Off the world's axes, where a wrong sign in a game's trigonometry shows.
HEADINGS = (35.0, 125.0, -145.0, -55.0)
SURVEY_PITCH = -28.0
FEWEST_POINTS = 12


@dataclass(frozen=True)
class OpenDirection:
    """How far the player could walk at one heading, in blocks."""

    heading: float
    level: float
    """How far the ground runs on, level and clear."""
    safe: float
    """How far there is any ground, at no great drop."""


def points(camera: CameraGauge, depth_map: DepthMap) -> Vector:
    """Rows of north, east and up from the eye, in blocks."""
    ahead, right = camera.ground_axes(depth_map.pose)
    angle = math.radians(camera.facing(depth_map.pose).right)
    north, east = ahead * math.cos(angle) - right * math.sin(angle), ahead * math.sin(angle) + right * math.cos(angle)
    found = depth_map.offsets.reshape(-1, 3) @ np.array([north, east, camera.sky]).T / camera.block
    return np.asarray(found[np.isfinite(found[:, 0])])


def floors_below(player: FirstPersonPlayer) -> list[float] | None:
    """Looks down, and gives the depth below the eye of each level surface under the player's feet, nearest first.

    None if the game does not let them be seen.
    """
    if not player.camera:
        return None
    player.face(pitch=-80)
    depth_map = player.nearby()
    if not depth_map or depth_map.aimed > EYE_HEIGHTS[1] * player.camera.block:  # The floor may be far below.
        depth_map = player.tab.view.depth_map()
    if not depth_map or player.facing.up > -55:
        return None
    north, east, up = points(player.camera, depth_map).T
    # A player stands on any block within the body's width. Far below, pixels are wider than that.
    depths = -up[(np.hypot(north, east) < np.maximum(0.6, -0.1 * up)) & (up < 0)]
    # What is as high as the eye is beside the player, or is water. It may hide the floor.
    if 2 * (depths < EYE_HEIGHTS[0]).sum() > len(depths):
        return None
    # The side of a block spreads its points over many levels. Its top puts them on one.
    floors = _levels(depths, max(FEWEST_POINTS, 0.08 * len(depths)))
    if any(EYE_HEIGHTS[0] < floor < STANDING[1] for floor in floors):
        return floors
    # On the edge of a block, only a sliver of it is within the body's width, and that may be behind the player.
    if not (ledges := _ledges(player.camera, depth_map)):
        heading = player.facing.right
        player.face(heading + 180)
        behind = player.tab.view.depth_map()
        ledges = _ledges(player.camera, behind) if behind else []
        player.face(heading)
    return ledges + floors


def _ledges(camera: CameraGauge, depth_map: DepthMap) -> list[float]:
    """The depths of the tops of blocks that are where feet would be, and that a corner of the body could rest on."""
    offsets = depth_map.offsets / camera.block
    up = offsets @ camera.sky
    across = np.linalg.norm(offsets - up[..., None] * camera.sky, axis=2)
    level = np.hypot(*np.gradient(up)) < 0.003
    return _levels(-up[level & (across < BODY_CORNER) & (-up > STANDING[0]) & (-up < STANDING[1])], FEWEST_POINTS)


def _levels(depths: Vector, fewest: float) -> list[float]:
    levels, counts = np.unique(np.round(np.log(depths) * 100), return_counts=True)
    return [float(np.exp(level / 100)) for level in levels[counts >= fewest]]


def survey(player: FirstPersonPlayer) -> list[DepthMap]:
    """Looks all round."""
    depth_maps = []
    for heading in HEADINGS if player.mouse.across else HEADINGS[:1]:
        player.face(heading, SURVEY_PITCH)
        depth_maps.append(player.nearby())
    return [depth_map for depth_map in depth_maps if depth_map]


def ways(camera: CameraGauge, depth_maps: list[DepthMap]) -> list[OpenDirection]:
    """What lies in each direction, the most open first."""
    if not depth_maps:
        return []
    north, east, up = np.concatenate([points(camera, depth_map) for depth_map in depth_maps]).T
    # No lane reaches farther.
    within = np.hypot(north, east) < FARTHEST_WALK + 1
    north, east, up = north[within], east[within], up[within]
    close = (np.hypot(north, east) < 1.6) & (up < -EYE_HEIGHTS[0])
    height = up - (np.median(up[close]) if close.any() else -USUAL_EYE_HEIGHT)
    found = []
    for heading in range(-175, 180, 15):
        cos, sin = math.cos(math.radians(heading)), math.sin(math.radians(heading))
        ahead = north * cos + east * sin
        lane = (abs(east * cos - north * sin) < HALF_BODY) & (ahead > 0.3)
        wall = float(ahead[lane & (height > 0.35) & (height < 2.0)].min(initial=FARTHEST_WALK))
        level, safe = _run(ahead[lane & (abs(height) < 0.35)]), _run(ahead[lane & (height > -SAFE_DROP)])
        found.append(OpenDirection(heading, min(wall, level), safe))
    return sorted(found, key=lambda way: (-way.level, -way.safe))


def _run(distances: Vector) -> float:
    """How far these points reach with no gap of a block. The first block is under the player, and out of view."""
    present = set(np.flatnonzero(np.bincount(distances.astype(int))))
    return float(next((block for block in range(1, int(FARTHEST_WALK)) if block not in present), FARTHEST_WALK))


def stroll(player: FirstPersonPlayer, blocks: float, stride: int = 6) -> float:
    """Walks ahead, jumping at what is in the way, and gives the distance covered. It looks every `stride` frames."""
    start, covered, hops = player.gauge.mark(), 0.0, 0
    with player.holding("w"):
        for _ in range(0, 120 if player.camera else 30, stride):
            path = player.gauge.follow(start, stride)
            stuck = not path or path[-1].distance - covered < 0.02
            covered = path[-1].distance if path else covered
            if covered >= blocks or (stuck and hops == 2):
                break
            if stuck and player.camera:
                hops += 1
                player.press("space", frames=10)
                player.tab.clock.step(20)  # Two presses close together can start flight.
    player.rest()
    return covered


def is_stuck(player: FirstPersonPlayer) -> bool:
    """Whether no key takes the player a step away, even with a jump. False if the view cannot be followed."""
    followed = False
    for held in [*"wsad", *(f"{key} space" for key in "wsad")]:
        start = player.gauge.mark()
        with player.holding(*held.split()):
            for _ in range(8 if player.camera else 3):
                path = player.gauge.follow(start, 6)
                followed |= bool(path)
                # A picture gives only rough distances.
                if path and path[-1].distance > (FREE_WALK if player.camera else FREE_WALK / 4):
                    return False
    return followed


def descend(player: FirstPersonPlayer) -> None:
    """Brings a player who flies down to within reach of the ground, by whichever key does that."""
    for key in ("shift", "w", "c", "q"):
        for _ in range(8):
            player.face(pitch=-85)
            depth_map = player.tab.view.depth_map()
            if not depth_map or not player.camera:
                return
            height = float(depth_map.depth.min()) / player.camera.block
            if not 3 < height < 500:
                return
            start, path = player.gauge.mark(), list[Offset]()
            with player.holding(key):
                for steps in range(1, 60):
                    path = player.gauge.follow(start, 2 if height < 10 else 10)
                    sunk = -path[-1].up if path else 0.0
                    if sunk > 0.7 * (height - 2) or (steps == 6 and sunk < 0.05):
                        break
            player.rest()
            if sunk < 0.05:
                break


def approach(player: FirstPersonPlayer) -> None:
    """Goes up to the nearest solid thing in sight, which in a small world can be some way off."""
    for _ in range(2):
        depth_maps = []
        for heading in HEADINGS:
            player.face(heading, SURVEY_PITCH / 2)
            depth_maps.append(player.tab.view.depth_map())
        if not player.camera or not any(depth_maps):
            return
        seen = np.concatenate([points(player.camera, depth_map) for depth_map in depth_maps if depth_map])
        seen = seen[np.linalg.norm(seen, axis=1) > HAND]
        if not len(seen):
            return
        north, east, up = seen[np.linalg.norm(seen, axis=1).argmin()]
        if (gap := math.hypot(north, east) - ARMS_LENGTH) < 0.3:
            return
        player.face(math.degrees(math.atan2(east, north)), math.degrees(math.atan2(up, math.hypot(north, east))))
        stroll(player, gap, stride=2)


def find_open_ground(player: FirstPersonPlayer, attempt: int = 0) -> float:
    """Moves to the middle of the most open stretch in sight, and gives the distance. Later attempts go other ways."""
    player.rest()
    found = ways(player.camera, survey(player)) if player.camera else []
    if not found:
        player.face(HEADINGS[attempt % len(HEADINGS)], 0)
        return stroll(player, 1.5)
    safe = [way for way in found if way.safe > EDGE_MARGIN] or found
    way = safe[attempt * 5 % len(safe)]
    player.face(way.heading)
    return stroll(player, max(way.level / 3, way.safe - EDGE_MARGIN if attempt or way.level < 2 else 0.0))
