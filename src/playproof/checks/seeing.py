"""The checks of what is on the screen: `renders`, `hud` and `hotbar`."""

from collections.abc import Callable
from functools import partial, reduce

import cv2
import numpy as np

from playproof.browser.display import HEIGHT, WIDTH
from playproof.browser.screen import Kind, Screen
from playproof.checks.results import Suite
from playproof.checks.sitting import Sitting
from playproof.playtest.findings import Finding, Shot
from playproof.playtest.menus import is_loading
from playproof.playtest.pictures import Mask, around_centre, changed, decode, edges, grown
from playproof.playtest.player import Player
from playproof.playtest.terrain import HEADINGS

# Shares of the view.
LEAST_WORLD = 0.06
LEAST_DETAIL = 0.002
# Blocks. Nearer is a hand, or the inside of a block; farther is a sky.
WORLD_DISTANCES = (1.1, 250.0)
CROSSHAIR_RADIUS = 24
# A stack of status bars can pass for three.
FEWEST_SLOTS = 4
# Pixels: one digit of a small label.
SMALLEST_SELECTION = 25
# The share of the view that a block in hand can fill. A wheel that changes more is zooming the camera.
LARGEST_SELECTION = 0.15
# The share of the view that a HUD's edges can fill. More is the world, which lingers where a game blends its frames.
LARGEST_HUD = 0.2


def renders(sitting: Sitting) -> Finding:
    """A working game can be one flat colour up close, so it looks about before it gives up."""
    player = sitting.player
    first = _in_view(player, voxel=sitting.suite is Suite.VOXEL)
    if first.holds:
        return first
    player.tab.step(300)
    if sitting.suite is Suite.BASIC:
        return _in_view(player, voxel=False)
    for heading, pitch in zip(HEADINGS, (-25, -10, -45, -25), strict=True):
        player.face(heading, pitch)
        if (later := _in_view(player, voxel=True)).holds:
            return later
    return Finding(False, f"{first.detail} Four more views were no better.", first.shots + later.shots)


def _in_view(player: Player, *, voxel: bool) -> Finding:
    tab = player.tab
    shot = player.snap("In play")
    relief = tab.relief()
    if relief is None:
        return _drawn_flat(player, shot, voxel=voxel)
    first_person = voxel or tab.locked
    solid = np.isfinite(relief.depth)
    if first_person:
        if (relief.depth < WORLD_DISTANCES[0]).mean() > 0.9:
            return Finding(False, "The view is filled by something less than a block away.", (shot,))
        scale = max(1.0, float(relief.depth.min()) / 3) if solid.any() and not solid.all() else 1.0
        solid &= (relief.depth > WORLD_DISTANCES[0]) & (relief.depth < WORLD_DISTANCES[1] * scale)
        # A ring round the eye at one distance is a sky, and what is overhead may be clouds.
        solid &= relief.offsets @ relief.pose.up < 0.25 * relief.depth
    region = cv2.resize(solid.astype(np.uint8), (WIDTH, HEIGHT), interpolation=cv2.INTER_NEAREST) > 0
    without = tab.picture(without_world=True)
    visible = region & changed(shot.jpeg, without, by=5)
    detail = (edges(shot.jpeg, 8) & ~grown(edges(without, 8), 2) & grown(visible, 6)).mean()
    if visible.mean() < (LEAST_WORLD if first_person else LEAST_DETAIL):
        cause = "cannot be seen" if region.mean() >= LEAST_WORLD else "is not drawn"
        return Finding(False, f"The world {cause}: it makes up {visible.mean():.0%} of the picture.", (shot,))
    if detail < LEAST_DETAIL / 2:
        return Finding(False, "The view is one blank colour, with no shape in it.", (shot,))
    if decode(shot.jpeg)[visible].max(axis=1).mean() < 6 and not tab.traffic.log.blocked:
        return Finding(False, "The world is drawn in solid black.", (shot,))
    return Finding(True, f"A solid world makes up {visible.mean():.0%} of the picture.", (shot,))


def _drawn_flat(player: Player, shot: Shot, *, voxel: bool) -> Finding:
    """With no depths to read, a world is detail on the game's own surface, apart from its text and HUD."""
    screen = player.tab.screen()
    if is_loading(screen) and screen.curtain > 0.6:
        return Finding(False, "A loading screen covers the game.", (shot,))
    stage = player.tab.stage_picture()
    area = np.ones((HEIGHT, WIDTH), np.uint8)
    if screen.stage:
        left, top, width, height = map(round, screen.stage)
        area[:] = 0
        cv2.rectangle(area, (left + 8, top + 8, width - 16, height - 16), (1,), cv2.FILLED)
    whole = area.sum()
    area[~_clear_of(screen, Kind.PAINTED)] = 0
    detail = edges(stage, 8) & (area > 0)
    hidden = screen.stage is not None and (changed(stage, shot.jpeg, by=3) & (area > 0)).sum() > 0.95 * whole
    if hidden and (detail & edges(shot.jpeg, 3)).sum() < 0.3 * detail.sum():
        return Finding(False, "Something covers the game's canvas.", (shot,))
    # In a first-person view the ground spreads detail across the lower half. A hand fills only a few squares of it.
    squares = cv2.resize(detail.astype(np.float32), (16, 9), interpolation=cv2.INTER_AREA) > 0.004
    first_person = voxel or player.tab.locked
    if detail.sum() < 60 or (first_person and squares[5:].mean() < 0.2):
        return Finding(False, "The game's picture is blank, or bare sky.", (shot,))
    return Finding(True, f"There is detail in {squares.mean():.0%} of the picture, apart from any text.", (shot,))


def _clear_of(screen: Screen, kind: Kind) -> Mask:
    """Where there are no words of this kind. Lines of text have edges too, and are evenly spaced."""
    clear = np.ones((HEIGHT, WIDTH), np.uint8)
    for item in (item for item in screen.items if item.kind is kind and len(item.text) > 3 and item.width > 70):
        height = 48 if kind is Kind.PAINTED else round(item.height)
        box = (round(item.x - item.width / 2) - 4, round(item.y) - height // 2, round(item.width) + 8, height)
        cv2.rectangle(clear, box, (0,), cv2.FILLED)
    return clear > 0


def hud(sitting: Sitting) -> Finding:
    """A HUD is what is left when the world is taken away, or what stays put while the view turns."""
    player = sitting.player
    shot = player.snap("In play")
    if has_camera := player.tab.pose is not None:
        bare = player.tab.picture(without_world=True)
        outline = edges(bare, 14)
        slot_outline = outline & _clear_of(player.tab.screen(), Kind.TEXT)
        if outline.mean() < LARGEST_HUD and (parts := _hud_parts(outline, slot_outline)):
            return Finding(True, f"The HUD shows {parts}.", (shot, Shot("The same view without the world", bare)))
    views = [shot.jpeg]
    for heading, pitch in zip(HEADINGS[:3], (-40, 40, -15), strict=True):
        player.face(heading, pitch)
        views.append(player.snap("").jpeg)
    player.face(pitch=0)
    lasting = reduce(np.logical_and, (edges(view, 20) for view in views))
    screen_is_still = changed(views[0], views[-1]).mean() < 0.1
    if screen_is_still and player.tab.screen().stage and not sitting.failed("renders"):
        lasting &= ~edges(player.tab.stage_picture(), 14)
    shots = (shot, Shot("Facing another way", views[1]))
    # A crosshair may take its colour from the world, but the sides of slots keep theirs. With a camera, slots would
    # have shown without the world, and what else stays put is a hand.
    steady = ~reduce(np.logical_or, (changed(views[0], view, by=40) for view in views[1:]))
    if parts := _hud_parts(
        _if_symmetric(lasting),
        lasting & grown(steady, 1) & (not has_camera) & _clear_of(player.tab.screen(), Kind.TEXT),
    ):
        return Finding(True, f"The HUD shows {parts}.", shots)
    if screen_is_still and not has_camera and not sitting.failed("renders"):
        return Finding(None, "The view does not turn, so a HUD on the canvas cannot be told from the world.", shots)
    return Finding(False, "There is no mark in the middle of the view, and no row of slots.", shots)


def _if_symmetric(outline: Mask) -> Mask:
    """Edges of a busy texture can coincide in every view by chance, but not evenly about the middle."""
    middle = around_centre(outline, CROSSHAIR_RADIUS)
    mirrored = middle & grown(middle[::-1, ::-1], 2)
    return outline if mirrored.sum() >= 0.85 * middle.sum() else np.zeros_like(outline)


def _hud_parts(outline: Mask, slot_outline: Mask) -> str:
    inner = around_centre(outline, CROSSHAIR_RADIUS).sum()
    ring = around_centre(outline, 2 * CROSSHAIR_RADIUS).sum() - inner
    slots = max(_slots_in_a_row(slot_outline), _slots_in_a_row(slot_outline.T))
    parts = ["a crosshair"] * bool(inner >= 12 and ring < inner) + ["a hotbar"] * (slots >= FEWEST_SLOTS)
    return " and ".join(parts)


def _slots_in_a_row(outline: Mask) -> int:
    """The longest run of upright strokes at even spacing and nearly as tall, which are the sides of square slots."""
    best, pixels = 0, np.ascontiguousarray(outline, np.uint8)
    for height in (20, 36):
        strokes = cv2.morphologyEx(pixels, cv2.MORPH_OPEN, np.ones((height, 1), np.uint8))
        for row in strokes[::6]:
            sides = np.flatnonzero(np.diff(row.astype(int), prepend=0) > 0)
            present = set(sides)
            for first in sides[:30]:
                for pitch in (int(side - first) for side in sides if 28 <= side - first <= 2.6 * height):
                    run = 1
                    while {first + (run + 1) * pitch + slack for slack in range(-2, 3)} & present:
                        run += 1
                    best = max(best, run)
    return best


def hotbar(sitting: Sitting) -> Finding:
    """Chooses one slot and another, twice over. What follows the choice both times is the selection."""
    player, tab = sitting.player, sitting.player.tab
    choices: list[tuple[str, Callable[[], None], Callable[[], None]]] = [
        ("Keys 2 and 1", partial(player.press, "2"), partial(player.press, "1")),
        ("The wheel's two directions", partial(tab.wheel, True), partial(tab.wheel, False)),
    ]
    # While the 3D view is not drawn again nothing in the world can move, so that comes first.
    for redraw in (False, True):
        for name, there, back in choices:
            pictures = []
            for choose, frames in ((there, 23), (back, 31), (there, 37), (back, 29)):
                choose()
                tab.step(frames)
                pictures.append(tab.picture(redraw=redraw))
                if len(pictures) == 2 and changed(pictures[0], pictures[1], by=24).sum() < SMALLEST_SELECTION:
                    break
            shots = (Shot("One choice", pictures[0]), Shot("The other", pictures[1]))
            if len(pictures) > 2 and (pixels := _following(*pictures)):
                return Finding(True, f"{name} switch {pixels:,} pixels of the screen back and forth.", shots)
    return Finding(False, "Neither the number keys nor the wheel changed anything on the screen.", shots)


def _following(a: bytes, b: bytes, a_again: bytes, b_again: bytes) -> int:
    """How many pixels follow the choice. 0 if they are too few or too many for a selection."""
    unsteady = grown(changed(a, a_again) | changed(b, b_again), 1)
    follows = changed(a, b, by=24) & changed(a_again, b_again, by=24) & changed(b, a_again, by=24) & ~unsteady
    enough = follows.sum() >= max(SMALLEST_SELECTION, 0.05 * unsteady.sum())
    return int(follows.sum()) if enough and follows.mean() < LARGEST_SELECTION else 0
