"""Aims at a block, and tells whether it was removed or built on."""

import math
from dataclasses import dataclass
from enum import Enum

import numpy as np

from playproof.browser.view import Relief
from playproof.playtest.pictures import around_centre, changed
from playproof.playtest.player import Player

# Blocks from the eye. Nearer, a new block would be inside the player; farther, some games cannot reach.
REACH = (1.9, 3.6)
BEST_REACH = 2.7
NEAREST = 0.7
USUAL_PITCH = -36.0
# Blocks. Cracks and outlines stand less far off a face.
STEP = 0.12
# Shares of the view. A particle covers less; a wrecked scene or a moved camera changes more.
SMALLEST_EDIT, LARGEST_EDIT = 0.002, 0.7


class Edit(Enum):
    NONE = "nothing changed"
    REMOVED = "the aimed block was removed"
    PLACED = "a block appeared on the crosshair"
    CHANGED = "the aimed block changed"
    """Pictures alone do not show which way."""
    ELSEWHERE = "a block changed away from the crosshair"
    WRECKED = "the whole scene changed"
    DISTURBED = "the player moved"


@dataclass(frozen=True)
class Aim:
    """The view at one moment: its depths, or its picture where there is no camera."""

    relief: Relief | None
    picture: bytes | None


def take_aim(player: Player) -> Aim:
    relief = player.nearby()
    return Aim(relief, None if relief else player.tab.stage_picture())


def aim_at_block(player: Player, heading: float | None = None, nearest: float = NEAREST) -> bool:
    """Turns to a plain face of a block within reach. False if the depths show that there is none this way."""
    player.face(heading, USUAL_PITCH)
    relief = player.nearby()
    if not relief or not player.camera:
        return not player.camera or player.tab.pose is not None
    block = player.camera.block
    if not player.mouse.upward:
        return relief.aimed / block < REACH[1]
    column = relief.depth.shape[1] // 2
    offsets = relief.offsets[:, column] / block
    distance, rise = np.linalg.norm(offsets, axis=1), offsets @ player.camera.sky
    # On one flat face the inverse of depth is linear, so its second difference is zero.
    inverse = block / np.clip(relief.depth[:, column - 3 : column + 4], 1e-6, None)
    bend = np.convolve(abs(np.diff(inverse[:, 3], 2, prepend=0, append=0)), np.ones(5), "same")
    bend += abs(np.diff(inverse, 2, axis=1)).sum(axis=1)
    clear_of_body = np.sqrt(distance**2 - rise**2) > 1.5
    cost = abs(distance - BEST_REACH) + 3 * (bend > 2e-3) + 2 * (~clear_of_body | (distance < REACH[0]))
    cost[~((distance > nearest) & (distance < REACH[1]))] = np.inf
    row = int(np.nan_to_num(cost, nan=np.inf).argmin())
    if not np.isfinite(cost[row]):
        return False
    player.face(pitch=math.degrees(math.asin(rise[row] / distance[row])))
    return True


def compare(player: Player, before: Aim, after: Aim) -> Edit:
    if before.relief and player.camera:
        return _compare_depths(before.relief, after.relief, player.camera.block) if after.relief else Edit.WRECKED
    if not before.picture or not after.picture:
        return Edit.DISTURBED
    different = changed(before.picture, after.picture, by=8)
    if different.mean() > LARGEST_EDIT:
        return Edit.DISTURBED
    return Edit.CHANGED if around_centre(different, 50).mean() > 0.2 else Edit.NONE


def _compare_depths(before: Relief, after: Relief, block: float) -> Edit:
    shift = np.linalg.norm(after.pose.eye - before.pose.eye) / block
    if shift > 0.06 or after.pose.forward @ before.pose.forward < math.cos(math.radians(1.5)):
        return Edit.DISTURBED
    near, now = (np.minimum(relief.depth / block, 8.0) for relief in (before, after))
    farther, nearer = now - near > STEP, near - now > STEP
    if (farther & (now >= 8)).mean() > LARGEST_EDIT:
        return Edit.WRECKED
    for mask, edit in ((farther, Edit.REMOVED), (nearer, Edit.PLACED)):
        if around_centre(mask, 2).mean() > 0.4 and mask.mean() > SMALLEST_EDIT:
            return edit
    # A hand is nearer than any block that could be aimed at.
    elsewhere = (farther | nearer) & (np.minimum(near, now) > 1.2)
    return Edit.ELSEWHERE if elsewhere.mean() > 5 * SMALLEST_EDIT else Edit.NONE
