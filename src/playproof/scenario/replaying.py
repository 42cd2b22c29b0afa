"""Takes pictures of frames that are past, and of frames that never were, by playing a tab's tape again."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from copy import deepcopy

from playproof.browser.tab import Tab
from playproof.browser.tape import Tape
from playproof.scenario.views import Screenshot


@contextmanager
def elsewhere(tab: Tab) -> Iterator[None]:
    """For other plays of the game, after which the tab is brought back. What the game throws in them is not kept."""
    tape, log = list(tab.tape), deepcopy(tab.traffic.log)
    watching = tab.view.watching_things
    yield
    tab.replay(tape)
    tab.view.watch_things(watching)
    tab.traffic.log = log


def pictures_at(tab: Tab, frames: Iterable[int], top: float | None = None) -> dict[int, bytes]:
    """With the page scrolled to `top`, if that is given. The tab is left at the last of these frames."""
    due, taken, tape, reached = sorted(frames), dict[int, bytes](), list(tab.tape), 0
    if due:
        tab.open()
    for entry in tape:
        if not due:
            break
        if not isinstance(entry, int):
            tab.repeat(entry)
            continue
        reached += entry
        while due and due[0] <= reached:
            tab.clock.step(due[0] - 1 - tab.clock.frame)
            taken[due.pop(0)] = Screenshot.take(tab, top).jpeg
        tab.clock.step(reached - tab.clock.frame)
    return taken | {frame: Screenshot.take(tab, top).jpeg for frame in due}


def idle_view(tab: Tab, opening: Tape, frame: int, top: float) -> Screenshot:
    """The picture after `frame`, had nothing been done since `opening`. The tab is left there.

    What the game throws on the way is no part of the scenario's own play, and is not kept.
    """
    log = deepcopy(tab.traffic.log)
    tab.replay(opening)
    tab.clock.step(frame - tab.clock.frame)
    view = Screenshot.take(tab, top)
    tab.traffic.log = log
    return view
