"""Tells how far the camera of a 2D game has scrolled, and which thing the player steers."""

import math
from collections.abc import Callable, Collection, Sequence
from contextlib import closing

import numpy as np

from playproof.browser.screen import Sprite
from playproof.browser.tab import Tab
from playproof.browser.tape import Tape, TapedAction
from playproof.scenario.replaying import elsewhere
from playproof.scenario.watching import STILL, Trail, Watch

Shift = tuple[float, float]
Step = tuple[Sprite, float, float]
Restless = tuple[Collection[int], Collection[int]]
"""The looks of the things that move across, and up or down, while nothing is pressed."""

# Scenery that scrolls stretches over this share of the canvas, or the larger one if much else stands still.
WIDE, WHOLE = 0.6, 0.9
SAME_STEP = 0.8
TRIAL_FRAMES, SETTLING_FRAMES = 12, 40
LEAST_ANSWER = 4
# What is tried to find the player, with the way that it should then go. With no keys, the mouse is moved.
TRIALS = (
    (("right", "d"), (1, 0)),
    (("left", "a"), (-1, 0)),
    (("up", "w", "space"), (0, -1)),
    (("down", "s"), (0, 1)),
    ((), (0.7, 0.7)),
)


def scroll_of(steps: Sequence[Step], stage: Sequence[float], restless: Restless = ((), ())) -> Shift:
    """How far the scenery went in one frame. It is the largest group that moved as one, if that is all over."""

    def along(axis: int) -> float:
        usable = [(sprite, shift[axis]) for sprite, *shift in steps if sprite.look not in restless[axis]]
        moving = [(sprite, shift) for sprite, shift in usable if abs(shift) > STILL / 5]
        if not moving:
            return 0
        shifts = np.array([shift for _, shift in moving])
        together = abs(shifts[:, None] - shifts) <= SAME_STEP
        best = max(range(len(shifts)), key=lambda row: (together[row].sum(), abs(shifts[row])))
        group = [moving[index][0] for index in np.flatnonzero(together[best])]
        across = (max(each.right for each in group) - min(each.left for each in group)) / stage[2]
        down = (max(each.bottom for each in group) - min(each.top for each in group)) / stage[3]
        needed = WIDE if len(group) >= max(2, (len(usable) - len(moving)) / 2) else WHOLE
        return float(np.median(shifts[together[best]])) if max(across, down) >= needed else 0

    return along(0), along(1)


def scrolls(watch: Watch, since: int, restless: Callable[[], Restless]) -> dict[int, Shift]:
    """How far the scenery went in each frame in which it moved. What moves by itself, as invaders do, is no scenery."""
    suspects = [(frame, steps) for frame, steps in watch.steps(since) if any(scroll_of(steps, watch.stage))]
    return {frame: scroll_of(steps, watch.stage, restless()) for frame, steps in suspects}


def restless_after(tab: Tab, tape: Tape) -> Restless:
    with elsewhere(tab):
        _at_rest(tab, tape)
        tab.clock.step(SETTLING_FRAMES)
        with closing(Watch(tab)) as watch:
            watch.wait(2 * TRIAL_FRAMES)
    across, down = (
        {look for trail in watch.trails if abs(_gone(trail)[axis]) > 2 for look in trail.looks} for axis in (0, 1)
    )
    return across, down


def player_after(tab: Tab, tape: Tape) -> Trail | None:
    """The thing that goes farthest the way of a key, against the same frames without that key."""
    with elsewhere(tab):
        idle = _trial(tab, tape, None)
        for keys, (right, down) in TRIALS:
            tried = _trial(tab, tape, keys)
            twins = [
                (one, other)
                for one, other in zip(tried.trails, idle.trails, strict=False)
                if one.first == other.first
                and one.first_frame == tried.frames[0]
                and one in tried.live
                and other in idle.live
            ]
            steps = [(one.first, one.last.x - other.last.x, one.last.y - other.last.y) for one, other in twins]
            scroll = scroll_of(steps, tried.stage)
            answers = [(across - scroll[0]) * right + (downward - scroll[1]) * down for _, across, downward in steps]
            if max(answers, default=0) >= LEAST_ANSWER:
                # Under a camera that follows, the score goes along too. The player is nearer the middle.
                left, top, width, height = tried.stage
                going = [one for (one, _), answer in zip(twins, answers, strict=True) if answer >= 0.8 * max(answers)]
                going = [one for one in going if one.first.width * one.first.height < width * height / 4] or going
                nearest = min(
                    going,
                    key=lambda one: (
                        one.first.is_writing,
                        math.dist((one.first.x, one.first.y), (left + width / 2, top + height / 2)),
                    ),
                )
                return max(
                    (one for one in going if one.first.gap_to(nearest.first) <= 0),
                    key=lambda one: one.first.width * one.first.height,
                )
    return None


def _trial(tab: Tab, tape: Tape, keys: Sequence[str] | None) -> Watch:
    _at_rest(tab, tape)
    with closing(Watch(tab)) as watch:
        for key in keys or ():
            tab.input.hold(key, True)
        if keys == ():
            left, top, width, height = watch.stage
            tab.input.move_to(left + 0.9 * width, top + 0.9 * height)
        watch.wait(TRIAL_FRAMES)
    return watch


def _at_rest(tab: Tab, tape: Tape) -> None:
    tab.replay(tape)
    for held in sorted(tab.input.held, key=str):
        tab.input.hold(held, False)
    for control in sorted(
        {str(each.arguments[0]) for each in tape if isinstance(each, TapedAction) and each.name == "gamepad"}
    ):
        tab.input.gamepad(control, 0)


def _gone(trail: Trail) -> Shift:
    return trail.last.x - trail.first.x, trail.last.y - trail.first.y
