"""Aims at a block, and tells whether it was removed or built on."""

import math
from dataclasses import dataclass, replace
from enum import Enum

import cv2
import numpy as np
from numpy.typing import NDArray

from playproof.browser.display import HEIGHT, WIDTH
from playproof.browser.screen import CENTRE
from playproof.browser.view import DepthMap
from playproof.player.camera_gauge import MOST_SWAY
from playproof.player.parallax import Sidestep, shift_between, sidestep
from playproof.player.pictures import Mask, around_centre, changed
from playproof.player.player import FirstPersonPlayer

# Blocks from the eye. Nearer, a new block would be inside the player; farther, some games cannot reach.
REACH = (1.9, 3.6)
BEST_REACH = 2.7
NEAREST = 0.7
# Blocks. Changes are looked for out to the first. At the second, a block is a few pixels of the depths.
USUAL_RANGE, LONGEST_RANGE = 8.0, 24.0
USUAL_PITCH = -36.0
# Blocks. Cracks and outlines stand less far off a face.
STEP = 0.12
# Pixels towards the player, for a world of elements. An outline stands less far off a face.
FACE_STEP = 5
# Shares of the view. A particle covers less; a wrecked scene or a moved camera changes more.
SMALLEST_EDIT, LARGEST_EDIT = 0.002, 0.7
# Degrees that a swaying view may turn by.
MOST_TILT = 4.0
# The share of a change in the picture that must be at another distance, for a block to have come or gone.
SOLID_SHARE = 0.3


class BlockChange(Enum):
    """What happened between two views of an aimed block, in the words of the evidence."""

    NONE = "nothing changed"
    REMOVED = "the aimed block was removed"
    PLACED = "a block appeared on the crosshair"
    CHANGED = "the picture changed on the crosshair"
    """Whether a block came or went is not known."""
    REPAINTED = "the picture changed on the crosshair, but no block came or went"
    ELSEWHERE = "a block changed away from the crosshair"
    WRECKED = "the whole scene changed"
    DISTURBED = "the player moved"


@dataclass(frozen=True)
class AimedView:
    """The view at one moment: its depths, or its picture where there is no camera."""

    depth_map: DepthMap | None
    picture: bytes | None
    within: float = USUAL_RANGE
    """How many blocks away a change is looked for."""
    face: float | None = None
    """In a world of CSS 3D elements, how near the aimed one is."""
    aside: bytes | None = None
    """The picture from a step to the left, if it was taken."""
    played: int = 0
    """The length of the tab's tape."""


def take_aim(player: FirstPersonPlayer, within: float = USUAL_RANGE) -> AimedView:
    tab = player.tab
    if depth_map := player.nearby() if within == USUAL_RANGE else tab.view.depth_map():
        return AimedView(depth_map, None, within)
    return AimedView(None, tab.view.stage_picture(), face=tab.view.face_at(*CENTRE), played=len(tab.tape))


def take_aim_from_two_places(player: FirstPersonPlayer, within: float = USUAL_RANGE) -> AimedView:
    """Where only a sidestep shows distances, takes one first. That spares `edit_since` playing the game again."""
    aim = take_aim(player, within)
    if aim.depth_map or aim.face is not None:
        return aim
    aside = sidestep(player)
    return replace(take_aim(player, within), aside=aside)


def aim_at_block(player: FirstPersonPlayer, heading: float | None = None, nearest: float = NEAREST) -> bool:
    """Turns to a plain face of a block within reach. False if the depths show that there is none this way."""
    player.face(heading, USUAL_PITCH)
    depth_map = player.nearby()
    if not depth_map or not player.camera:
        return not player.camera or player.tab.view.pose is not None
    block = player.camera.block
    if not player.mouse.upward:
        return depth_map.aimed / block < REACH[1]
    column = depth_map.depth.shape[1] // 2
    offsets = depth_map.offsets[:, column] / block
    distance, rise = np.linalg.norm(offsets, axis=1), offsets @ player.camera.sky
    # On one flat face the inverse of depth is linear, so its second difference is zero.
    inverse = block / np.clip(depth_map.depth[:, column - 3 : column + 4], 1e-6, None)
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


def aim_from_afar(player: FirstPersonPlayer, heading: float) -> bool:
    """Turns to anything solid this way, however far out of the usual reach. False if there is none."""
    for pitch in (USUAL_PITCH, 0.0, -70.0):
        player.face(heading, pitch)
        if player.camera and (depth_map := player.tab.view.depth_map()):
            row, column = _aimed_pixels(player, depth_map)[-1]
            if depth_map.depth[row, column] / player.camera.block < LONGEST_RANGE - 4:
                return True
    return False


def compare(player: FirstPersonPlayer, before: AimedView, after: AimedView) -> BlockChange:
    """What two views alone show. Pictures give no more than `CHANGED`."""
    if before.depth_map and player.camera:
        if not after.depth_map:
            return BlockChange.WRECKED
        return _compare_depths(player, before.depth_map, after.depth_map, player.camera.block, before.within)
    if not before.picture or not after.picture:
        return BlockChange.DISTURBED
    different = changed(before.picture, after.picture, by=8)
    if different.mean() > LARGEST_EDIT:
        return BlockChange.DISTURBED
    on_crosshair = around_centre(different, 50).mean() > 0.2
    if before.face is None and after.face is None:
        return BlockChange.CHANGED if on_crosshair else BlockChange.NONE
    old, new = (-math.inf if aim.face is None else aim.face for aim in (before, after))
    if abs(new - old) > FACE_STEP and different.any():
        return BlockChange.PLACED if new > old else BlockChange.REMOVED
    return BlockChange.REPAINTED if on_crosshair else BlockChange.NONE


def edit_since(player: FirstPersonPlayer, before: AimedView) -> BlockChange:
    """What has become of the aimed block. With only pictures to go by, the player steps aside to see its distance.

    If `before` has no picture from the side, the game is played again to take one, and is then left as it was.
    """
    tab, after = player.tab, take_aim(player, before.within)
    edit = compare(player, before, after)
    if edit is not BlockChange.CHANGED or not before.picture or not after.picture:
        return edit
    tape, aside = list(tab.tape), before.aside
    now = Sidestep(after.picture, sidestep(player))
    if aside is None:
        tab.replay(tape[: before.played])
        aside = sidestep(player)
        tab.replay(tape)
    shift = shift_between(Sidestep(before.picture, aside), now, changed(before.picture, after.picture, by=8))
    if shift is None:
        return BlockChange.CHANGED
    if shift.nearer > max(SOLID_SHARE, 2 * shift.farther):
        return BlockChange.PLACED
    if shift.farther > max(SOLID_SHARE, 2 * shift.nearer):
        return BlockChange.REMOVED
    return BlockChange.REPAINTED if shift.nearer + shift.farther < SOLID_SHARE else BlockChange.CHANGED


def _aimed_pixels(player: FirstPersonPlayer, depth_map: DepthMap) -> list[tuple[int, int]]:
    """The row and column of the crosshair, and last of a free pointer, with which a game may aim instead."""
    rows, columns = depth_map.depth.shape
    pixels = [(rows // 2, columns // 2)]
    if not player.tab.input.locked and player.tab.input.pointer != CENTRE:
        left, top, width, height = player.tab.view.screen().stage or (0, 0, WIDTH, HEIGHT)
        x, y = player.tab.input.pointer
        row, column = int((y - top) / height * rows), int((x - left) / width * columns)
        if 2 <= row < rows - 2 and 2 <= column < columns - 2:
            pixels.append((row, column))
    return pixels


def _compare_depths(
    player: FirstPersonPlayer, before: DepthMap, after: DepthMap, block: float, within: float
) -> BlockChange:
    shift = np.linalg.norm(after.pose.eye - before.pose.eye) / block
    if shift > 1.2 * MOST_SWAY or after.pose.forward @ before.pose.forward < math.cos(math.radians(MOST_TILT)):
        return BlockChange.DISTURBED
    least, most, now = (np.minimum(depth / block, within) for depth in _from_one_place(before, after, within * block))
    farther, nearer = now - most > STEP, least - now > STEP
    if (farther & (now >= within)).mean() > LARGEST_EDIT:
        return BlockChange.WRECKED
    smallest = SMALLEST_EDIT * (USUAL_RANGE / within) ** 2
    for mask, edit in ((farther, BlockChange.REMOVED), (nearer, BlockChange.PLACED)):
        if mask.mean() > smallest and any(_covers(mask, *pixel) for pixel in _aimed_pixels(player, before)):
            return edit
    # A hand is nearer than any block that could be aimed at.
    elsewhere = (farther | nearer) & (np.minimum(least, now) > 1.2)
    return BlockChange.ELSEWHERE if elsewhere.mean() > 5 * SMALLEST_EDIT else BlockChange.NONE


def _covers(mask: Mask, row: int, column: int) -> bool:
    return bool(mask[row - 2 : row + 2, column - 2 : column + 2].mean() > 0.4)


def _from_one_place(before: DepthMap, after: DepthMap, within: float) -> tuple[NDArray[np.floating], ...]:
    """For each pixel of `after`: the least and the most depth that `before` had there, and its own from that place.

    A view that sways sees the same ground at other depths, so the points are first moved into the earlier view.
    """
    old, new = before.pose, after.pose
    if np.allclose([old.eye / within, old.forward, old.up], [new.eye / within, new.forward, new.up], 0, 3e-4):
        return before.depth, before.depth, after.depth
    places = DepthMap(new, np.minimum(after.depth, 2 * within)).offsets + (new.eye - old.eye)
    depth = np.maximum(places @ old.forward, 1e-6)
    rows, columns = before.depth.shape
    row = np.floor((1 - places @ old.up / depth / old.half_height) * rows / 2).astype(int)
    column = np.floor((1 + places @ old.right / depth / old.half_width) * columns / 2).astype(int)
    seen = (row >= 0) & (row < rows) & (column >= 0) & (column < columns)
    known, square = np.minimum(before.depth, 2 * within), np.ones((3, 3), np.uint8)
    least, most = (
        np.where(seen, bound[row.clip(0, rows - 1), column.clip(0, columns - 1)], depth)
        for bound in (np.asarray(cv2.erode(known, square)), np.asarray(cv2.dilate(known, square)))
    )
    return least, most, depth
