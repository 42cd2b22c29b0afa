"""Advisories on what players do to a game and developers do not: other screens, other windows, and a lost focus."""

from collections.abc import Callable, Collection

from playproof.browser.clock import FPS
from playproof.browser.tape import cut
from playproof.player.controls import FEWEST_PIXELS
from playproof.player.pictures import changed
from playproof.suites.suite import CheckContext

RATES = (30, 144)
SECONDS = 0.5
KEYS = ("right", "d")
# One picture matches if it differs by less than this share of what the other does.
CLOSER = 0.25
WINDOWS = (("a window of 800 by 500", 800, 500, False), ("a phone", 390, 844, True))
LEAST_IN_VIEW = 0.9


def _holding(context: CheckContext, rate: int, frames: list[int]) -> list[bytes]:
    """Pictures at these frames of a walk to the right."""
    tab, pictures = context.player.tab, []
    tab.replay(context.in_play)
    tab.clock.set_rate(rate)
    began = tab.clock.frame
    with context.player.holding(*KEYS):
        for frame in frames:
            tab.clock.step(began + frame - 1 - tab.clock.frame)
            pictures.append(tab.view.picture())
    return pictures


def try_frame_rates(context: CheckContext) -> None:
    """A game that is tied to the rate looks the same after as many frames, and one that is not after as long."""
    counts = sorted(round(SECONDS * rate) for rate in (*RATES, FPS))
    usual = dict(zip(counts, _holding(context, FPS, counts), strict=True))
    tied = []
    for rate in RATES:
        [picture] = _holding(context, rate, [count := round(SECONDS * rate)])
        by_frames, by_time = (changed(picture, usual[at]).sum() for at in (count, round(SECONDS * FPS)))
        if by_time >= FEWEST_PIXELS and by_frames <= CLOSER * by_time:
            tied.append(f"{rate / FPS:g} times as fast at {rate}")
    if tied:
        context.advisories["frame_rate"] = (
            f"The game's speed follows the screen's: against {FPS} frames a second, it runs {' and '.join(tied)}. "
            "Move things by the time that has passed."
        )


def try_losing_focus(context: CheckContext) -> None:
    """The keys are let go just before the window loses the focus, and then just after."""
    tab, pictures = context.player.tab, []
    for unheard in (False, True):
        tab.replay(context.in_play)
        with context.player.holding(*KEYS):
            tab.clock.step(4)
            if unheard:
                tab.input.set_focus(False)
        if not unheard:
            tab.input.set_focus(False)
        tab.clock.step(4)
        tab.input.set_focus(True)
        tab.clock.step(FPS // 2)
        pictures.append(tab.view.picture())
    if changed(pictures[0], pictures[1]).sum() >= FEWEST_PIXELS and _repeats(context, pictures[1]):
        context.advisories["stuck_key"] = (
            "A key that is let go while another window has the focus stays held. Clear the held keys on `blur`."
        )


def _repeats(context: CheckContext, picture: bytes) -> bool:
    """Whether the same play gives that picture again, without which a difference shows nothing."""
    tab = context.player.tab
    tab.replay(cut(tab.tape, tab.clock.frame - 1))
    return bool(changed(tab.view.picture(), picture).sum() < FEWEST_PIXELS)


def opens_own_pages(trials: Collection[Callable[[CheckContext], None]]) -> bool:
    """Whether these need nothing of the checks but their way into play, so that another browser can make them."""
    return try_frame_rates in trials


def try_small_windows(context: CheckContext) -> None:
    tab, lost = context.player.tab, []
    measure, what = (tab.view.stage_in_view, "canvas") if tab.view.stage_in_view() else (tab.view.width_in_view, "page")
    usual = measure()
    if not usual:
        return
    for name, width, height, phone in WINDOWS:
        with tab.window.sized(width, height, phone=phone):
            tab.clock.step(FPS // 4)
            if (share := measure()) is not None and share < LEAST_IN_VIEW * usual:
                lost.append(f"{share:.0%} of it on {name}")
    if lost:
        context.advisories["small_window"] = f"The {what} does not fit a small screen: {' and '.join(lost)} is in view."
