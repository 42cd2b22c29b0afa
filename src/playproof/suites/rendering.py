"""The check that the game draws its world: `renders`."""

import re

import cv2
import numpy as np

from playproof.browser.display import HEIGHT, WIDTH
from playproof.browser.screen import ItemKind, Screen
from playproof.browser.view import DepthMap
from playproof.player.findings import Finding, Shot
from playproof.player.menus import is_loading
from playproof.player.pictures import Mask, changed, decode, edges, grown
from playproof.player.player import FirstPersonPlayer
from playproof.player.terrain import HEADINGS
from playproof.suites.suite import CheckContext

# Shares of the part of the game's canvas that is in the window.
LEAST_WORLD = 0.06
LEAST_DETAIL = 0.001
# A world that the player is falling away from is soon this small.
LEAST_DISTANT_WORLD = 0.01
# Pixels of edges. One small sprite has as many.
FEWEST_EDGES = 60
# A step of brightness within three pixels.
CONTRAST = 8
# How far a dark wall stands out from the mean of its surroundings, and over how many pixels that mean is taken.
FAINT_CONTRAST, SURROUNDINGS = 2.0, 31
# Pixels. The canvas's own border, and what JPEG smears round it, are no part of the game's picture.
BORDER = 20
# Blocks. Nearer is a hand, or the inside of a block; farther is a sky.
WORLD_DISTANCES = (1.1, 250.0)
# Pixels of the mouse, right and down. At the usual gain they look all round, then overhead, below and overhead again.
SWEEP = ((0, 0), (750, -250), (750, 0), (750, 0), (0, -450), (0, 1300), (0, -1300))


def renders(context: CheckContext, *, voxel: bool = False) -> Finding:
    """A working game can be one flat colour up close, so it looks about before it gives up."""
    player, tab = context.player, context.player.tab
    first = _in_view(player, voxel=voxel)
    if first.holds:
        return first
    if (share := tab.view.stage_in_view()) is not None and share < 0.99:
        with tab.window.sized(WIDTH, 2 * HEIGHT, phone=False):
            tab.clock.step(2)
            whole = _in_view(player, voxel=voxel)
        tab.clock.step(2)
        if whole.holds:
            return Finding(True, f"{whole.detail} That needed a taller window.", whole.shots)
    tab.clock.step(300)
    if not voxel:
        return _in_view(player, voxel=False)
    for heading, pitch in zip(HEADINGS, (-25, -10, -45, -25), strict=True):
        player.face(heading, pitch)
        if (later := _in_view(player, voxel=True)).holds:
            return later
    failure = Finding(False, f"{first.detail} Four more views were no better.", first.shots + later.shots)
    return _before_a_fall(player) or failure


def _before_a_fall(player: FirstPersonPlayer) -> Finding | None:
    """A player who spawns beside the world sees it only at first. This goes back to then, and looks round at once."""
    tab = player.tab
    if player.camera and player.rest():
        return None
    tab.replay(player.opening)
    player.forget_world()
    for dx, dy in SWEEP:
        player.move_mouse(dx, dy, None)
        if not tab.view.pose:
            continue
        seen = _in_view(player, voxel=True, falling=True)
        if seen.holds and not player.rest() and player.is_falling:
            return Finding(True, f"{seen.detail} Then the player fell past it.", seen.shots)
        if seen.holds:
            break
    return None


def _in_view(player: FirstPersonPlayer, *, voxel: bool, falling: bool = False) -> Finding:
    tab = player.tab
    first_person = voxel or tab.input.locked
    earlier = tab.view.picture(without_world=True) if tab.view.pose and not first_person else None
    shot = player.snap("In play")
    depth_map, screen = tab.view.depth_map(), tab.view.screen()
    if depth_map is None:
        return _drawn_flat(player, shot, screen, first_person=first_person)
    if first_person and (depth_map.depth < WORLD_DISTANCES[0]).mean() > 0.9:
        return Finding(False, "The view is filled by something less than a block away.", (shot,))
    without = tab.view.picture(without_world=True)
    canvas = _canvas(screen, shot)
    if first_person:
        region = canvas & _on_canvas(_land(depth_map, overhead=falling), screen, canvas)
    else:  # Lines and see-through things leave no depth, and can be the whole game. A HUD's clock is not part of it.
        region = canvas & ~grown(changed(earlier or without, without, by=5), 16)
    visible = region & changed(shot.jpeg, without, by=5)
    share = visible.sum() / max(canvas.sum(), 1)
    detail = edges(shot.jpeg, CONTRAST) & ~grown(edges(without, CONTRAST), 2) & grown(visible, 6) & canvas
    detail |= _faint_shapes(shot.jpeg) & visible
    least = LEAST_DISTANT_WORLD if falling else LEAST_WORLD
    if share < least if first_person else visible.sum() < FEWEST_EDGES:
        drawn = _on_canvas(np.isfinite(depth_map.depth), screen, canvas) & region
        cause = "cannot be seen" if drawn.sum() >= LEAST_WORLD * canvas.sum() else "is not drawn"
        return Finding(False, f"The world {cause}: it makes up {share:.0%} of the picture.", (shot,))
    if detail.sum() < (LEAST_DETAIL * canvas.sum() if first_person else FEWEST_EDGES):
        return Finding(False, "The view is one blank colour, with no shape in it.", (shot,))
    if decode(shot.jpeg)[visible].max(axis=1).mean() < 6 and not tab.traffic.log.blocked:
        return Finding(False, "The world is drawn in solid black.", (shot,))
    return Finding(True, f"A solid world makes up {share:.0%} of the picture.", (shot,))


def _land(depth_map: DepthMap, *, overhead: bool) -> Mask:
    """Where the depths of a first-person view show the world, and not a hand or a sky."""
    solid = np.isfinite(depth_map.depth)
    scale = max(1.0, float(depth_map.depth.min()) / 3) if solid.any() and not solid.all() else 1.0
    solid &= (depth_map.depth > WORLD_DISTANCES[0]) & (depth_map.depth < WORLD_DISTANCES[1] * scale)
    # A ring round the eye at one distance is a sky, and what is overhead may be clouds.
    return np.asarray(solid if overhead else solid & (depth_map.offsets @ depth_map.pose.up < 0.25 * depth_map.depth))


def _canvas(screen: Screen, shot: Shot) -> Mask:
    """The pixels of a picture that are the game's canvas. A game with none has the whole window."""
    area = np.zeros(decode(shot.jpeg).shape[:2], np.uint8)
    if not screen.stage:
        return np.ones(area.shape, np.bool_)
    left, top, width, height = map(round, screen.stage)
    cv2.rectangle(area, (left + BORDER, top + BORDER, width - 2 * BORDER, height - 2 * BORDER), (1,), cv2.FILLED)
    return area > 0


def _on_canvas(mask: Mask, screen: Screen, canvas: Mask) -> Mask:
    """A mask of the camera's view, laid where the canvas is in the window."""
    rows, columns = canvas.shape
    left, top, width, height = screen.stage or (0, 0, columns, rows)
    placing = np.array([[width / mask.shape[1], 0, left], [0, height / mask.shape[0], top]])
    placing[:, 2] += placing.diagonal() / 2
    return np.asarray(cv2.warpAffine(mask.astype(np.uint8), placing, (columns, rows), flags=cv2.INTER_NEAREST) > 0)


def _drawn_flat(player: FirstPersonPlayer, shot: Shot, screen: Screen, *, first_person: bool) -> Finding:
    """With no depths to read, a world is detail on the game's own surface, apart from its text and HUD."""
    if is_loading(screen) and screen.curtain > 0.6:
        return Finding(False, "A loading screen covers the game.", (shot,))
    stage, canvas = player.tab.view.stage_picture(), _canvas(screen, shot)
    area = canvas & _clear_of_words(screen, canvas)
    detail = edges(stage, CONTRAST) & area
    if detail.sum() < FEWEST_EDGES:
        detail = _faint_shapes(stage) & area
    hidden = screen.stage is not None and (changed(stage, shot.jpeg, by=3) & area).sum() > 0.95 * canvas.sum()
    if hidden and (detail & edges(shot.jpeg, 3)).sum() < 0.3 * detail.sum():
        return Finding(False, "Something covers the game's canvas.", (shot,))
    blank = Finding(False, "The game's picture is blank, or bare sky.", (shot,))
    if detail.sum() < FEWEST_EDGES:
        return blank
    left, top, width, height = cv2.boundingRect(canvas.astype(np.uint8))
    within = detail[top : top + height, left : left + width].astype(np.float32)
    squares = cv2.resize(within, (16, 9), interpolation=cv2.INTER_AREA) > 0.004
    # In a first-person view the ground spreads detail across the lower half, or meets the sky from side to side.
    # A hand fills only a few squares.
    if first_person and squares[5:].mean() < 0.2 and squares[1:].any(axis=0).mean() < 0.9:
        return blank
    return Finding(True, f"There is detail in {squares.mean():.0%} of the picture, apart from any text.", (shot,))


def _faint_shapes(jpeg: bytes) -> Mask:
    """Outlines that are too dim for edges. A smooth sky has none, since each part is the mean of what is round it."""
    pixels = decode(jpeg).astype(np.float32)
    stands_out = abs(cv2.blur(pixels, (3, 3)) - cv2.blur(pixels, (SURROUNDINGS, SURROUNDINGS))).mean(axis=2)
    return np.asarray((stands_out > FAINT_CONTRAST) & ~grown(edges(jpeg, 2 * CONTRAST), SURROUNDINGS))


def _clear_of_words(screen: Screen, canvas: Mask) -> Mask:
    """Where no words are written on the canvas. A row of signs, such as "#..@..#", is a drawing."""
    clear = np.ones(canvas.shape, np.uint8)
    for item in screen.items:
        if item.kind is ItemKind.PAINTED and len(item.text) > 3 and re.search(r"\w\w", item.text):
            # JPEG smears each edge over the square of 16 pixels that it is in.
            width, height = round(item.width) + 32, round(item.height) + 32
            box = (round(item.x) - width // 2, round(item.y) - height // 2, width, height)
            cv2.rectangle(clear, box, (0,), cv2.FILLED)
    return clear > 0
