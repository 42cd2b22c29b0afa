"""Looks for the way from an ending back into play."""

import re
from dataclasses import dataclass

from playproof.browser.clock import FPS
from playproof.browser.screen import ItemKind
from playproof.explore.controls import Controls
from playproof.explore.gestures import Gesture, Gestures, menu_gesture
from playproof.explore.inputs import NEW_PAGE, Inputs, after, press, released
from playproof.explore.opening import Opening, OpeningSearch
from playproof.explore.plays import Announcement, Play
from playproof.explore.scenes import Scene, Texts
from playproof.explore.search_page import RELOAD, SearchPage
from playproof.explore.told import read_told
from playproof.player.menus import MenuMove, moves_on, says

# A game may ignore input for a moment after it ends, or begin again by itself.
PAUSE_FRAMES, LONG_PAUSE_FRAMES = FPS, 6 * FPS
# Long enough to see a text that blinks.
GLANCE_FRAMES = 72
MOST_CLICKS = 12
RELOADING = re.compile(r"\b(?:refresh|F5|reload (?:the|this|page|to))\b", re.IGNORECASE)


@dataclass(frozen=True)
class Restart:
    """What came of trying to play again after one ending."""

    ending: Announcement
    ended: Inputs
    """The input up to that ending."""
    texts: Texts
    """What the screen said then."""
    tried: tuple[Gesture, ...]
    dismissal: Gesture | None = None
    """What put the ending away."""
    opening: Opening | None = None
    """The way on from there into play."""
    is_steady: bool = False
    """Whether the ending stays on the screen until it is put away. It may blink, or go by itself."""

    @property
    def works(self) -> bool:
        return bool(self.opening and self.opening.response)

    @property
    def inputs(self) -> Inputs:
        """From the ending into play."""
        return (self.opening and after(self.opening.inputs, self.ended)) or ()


def find_restart(
    page: SearchPage, play: Play, first: Opening, controls: Controls, usual: frozenset[str], in_play: frozenset[str]
) -> Restart:
    """`in_play` has the phrases of the first moment of play, and `usual` those of the menus too."""
    assert play.ending
    ending, ended = play.ending, released(play.inputs)
    if play.inputs[-1] == NEW_PAGE:
        return Restart(
            ending, play.inputs, (), (), Gesture("waiting", ()), OpeningSearch(page).find((*play.inputs, 20))
        )
    at = (*ended, PAUSE_FRAMES)
    waited = page.trace(at, (GLANCE_FRAMES,))
    scene = waited.between(0, GLANCE_FRAMES)
    steady = all(ending.text.phrase in each.phrases for each in waited.scenes)
    if any(RELOADING.search(text.item.text) for text in scene.texts if text.phrase not in usual):
        opening = OpeningSearch(page).find((*ended, PAUSE_FRAMES, RELOAD, 20))
        return Restart(ending, ended, scene.texts, (), Gesture("reloading the page", (RELOAD,)), opening, steady)
    at += (GLANCE_FRAMES,)
    tried: list[Gesture] = []
    gestures = _ways_back(page, at, scene, controls, usual) if ending.text.phrase in scene.phrases else []
    for gesture in gestures or [Gesture("waiting", ())]:
        tried.append(gesture)
        trace = page.trace(at, (*gesture.inputs, GLANCE_FRAMES))
        frames = len(trace.digests)
        # A new game may be lost again within the glance, but the ending must have gone and not just blinked.
        gone = [ending.text.phrase not in each.phrases for each in trace.scenes]
        if trace.left or (any(gone) if steady else all(gone[-9:])):
            start = (trace.left and (*trace.left, 20)) or (*at, *gesture.inputs, 6 * (gone.index(True) + 1))
            menu_again = not trace.between(frames - 30, frames).phrases <= in_play
            opening = OpeningSearch(page).find(start, spent=frozenset() if menu_again or trace.left else first.spent)
            return Restart(ending, ended, scene.texts, tuple(tried), gesture, opening, steady)
        at = (*at, *gesture.inputs, GLANCE_FRAMES)
    return Restart(ending, ended, scene.texts, tuple(tried))


def _ways_back(page: SearchPage, at: Inputs, scene: Scene, controls: Controls, usual: frozenset[str]) -> list[Gesture]:
    """What the ending asks for comes first, and then what such screens usually take."""
    screen = page.screen(at, scene)
    fresh = [text.item.text for text in scene.texts if text.phrase not in usual]
    told = [*read_told(fresh), *(each for each in controls.told if says("again", each.words))]
    keys = [key for each in told if len(each.keys) == 1 for key in each.keys if not re.match("mouse|drag", key)]
    labels = [
        item
        for item in screen.items
        if says("again", item.text) and len(item.text) < 30 and item.kind is not ItemKind.TEXT
    ]
    buttons = [MenuMove(f"clicking '{item.text}'", 0, item) for item in labels]
    others = [offer for offer in moves_on(screen) if offer.target][:4]
    menu = [
        MenuMove(f"clicking '{item.text}'", 0, item) for item in screen.items if re.search(r"(?i)\bmenu\b", item.text)
    ][:1]

    def pressing(names: list[str]) -> list[Gesture]:
        return [Gesture(f"pressing {key.title()}", press(key)) for key in names]

    clicks = Gestures(page, screen, scene)
    gestures = [
        *(menu_gesture(each, page) for each in buttons if each.target and each.target.kind is ItemKind.CONTROL),
        *pressing(keys),
        *(menu_gesture(each, page) for each in buttons),
        *pressing(["r", "enter", "space"]),
        *(menu_gesture(each, page) for each in (*others, *menu)),
        clicks.starts()[2],
        *clicks.touches()[:2],
        *pressing(["escape", "right", "up", "n", "z", "x"]),
        *clicks.clicks()[:MOST_CLICKS],
        Gesture("waiting", (LONG_PAUSE_FRAMES,)),
    ]
    return [*dict.fromkeys(gestures), *pressing(["r", "enter", "space"])]
