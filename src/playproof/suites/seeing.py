"""The checks of what is on the screen: `hud` and `hotbar`."""

from collections.abc import Callable
from functools import partial, reduce

import cv2
import numpy as np

from playproof.browser.display import HEIGHT, WIDTH
from playproof.browser.screen import ItemKind, Screen
from playproof.player.findings import Finding, Shot
from playproof.player.pictures import Mask, around_centre, changed, edges, grown
from playproof.player.terrain import HEADINGS
from playproof.suites.suite import CheckContext

CROSSHAIR_RADIUS = 24
# A stack of status bars can pass for three.
FEWEST_SLOTS = 4
# Pixels: one digit of a small label.
SMALLEST_SELECTION = 25
# The share of the view that a block in hand can fill. A wheel that changes more is zooming the camera.
LARGEST_SELECTION = 0.15
# The share of the view that a HUD's edges can fill. More is the world, which lingers where a game blends its frames.
LARGEST_HUD = 0.2


def _clear_of_text(screen: Screen) -> Mask:
    """Where there are no words of the page. Lines of text have edges too, and are evenly spaced."""
    clear = np.ones((HEIGHT, WIDTH), np.uint8)
    for item in screen.items:
        if item.kind is not ItemKind.TEXT or len(item.text) <= 3 or item.width <= 70:
            continue
        height = round(item.height)
        box = (round(item.x - item.width / 2) - 4, round(item.y) - height // 2, round(item.width) + 8, height)
        cv2.rectangle(clear, box, (0,), cv2.FILLED)
    return clear > 0


def hud(context: CheckContext) -> Finding:
    """A HUD is what is left when the world is taken away, or what stays put while the view turns."""
    player = context.player
    if has_camera := player.tab.view.pose is not None:
        bare = player.tab.view.picture(without_world=True)
        outline = edges(bare, 14)
        slot_outline = outline & _clear_of_text(player.tab.view.screen())
        if outline.mean() < LARGEST_HUD and (parts := _hud_parts(outline, slot_outline)):
            return Finding(
                True, f"The HUD shows {parts}.", (player.last_seen(), Shot("The view without the world", bare))
            )
    shot = player.snap("In play")
    views = [shot.jpeg]
    for heading, pitch in zip(HEADINGS[:3], (-40, 40, -15), strict=True):
        player.face(heading, pitch)
        views.append(player.snap("").jpeg)
    player.face(pitch=0)
    lasting = reduce(np.logical_and, (edges(view, 20) for view in views))
    screen_is_still = changed(views[0], views[-1]).mean() < 0.1
    if screen_is_still and player.tab.view.screen().stage and not context.failed("renders"):
        lasting &= ~edges(player.tab.view.stage_picture(), 14)
    shots = (shot, Shot("Facing another way", views[1]))
    # A crosshair may take its colour from the world, but the sides of slots keep theirs. With a camera, slots would
    # have shown without the world, and what else stays put is a hand.
    steady = ~reduce(np.logical_or, (changed(views[0], view, by=40) for view in views[1:]))
    slot_outline = lasting & grown(steady, 1) & _clear_of_text(player.tab.view.screen())
    if has_camera:
        slot_outline[:] = False
    if parts := _hud_parts(_if_symmetric(lasting), slot_outline):
        return Finding(True, f"The HUD shows {parts}.", shots)
    if screen_is_still and not has_camera and not context.failed("renders"):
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
    parts = []
    if inner >= 12 and ring < inner:
        parts.append("a crosshair")
    if slots >= FEWEST_SLOTS:
        parts.append("a hotbar")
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


def hotbar(context: CheckContext) -> Finding:
    """Chooses one slot and another, twice over. What follows the choice both times is the selection."""
    player, tab = context.player, context.player.tab
    choices: list[tuple[str, Callable[[], None], Callable[[], None]]] = [
        ("Keys 2 and 1", partial(player.press, "2"), partial(player.press, "1")),
        ("The wheel's two directions", partial(tab.input.wheel, True), partial(tab.input.wheel, False)),
    ]
    # While the 3D view is not drawn again nothing in the world can move, so that comes first.
    for redraw in (False, True):
        for name, there, back in choices:
            pictures = []
            for choose, frames in ((there, 23), (back, 31), (there, 37), (back, 29)):
                choose()
                tab.clock.step(frames)
                pictures.append(tab.view.picture(redraw=redraw))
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
