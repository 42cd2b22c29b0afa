"""Tells whether input changes a game, by playing the same frames with it and without it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import zip_longest

from playproof.browser.keys import Button
from playproof.browser.screen import ItemKind, Screen
from playproof.browser.tape import Tape
from playproof.player.findings import Finding, Shot
from playproof.player.hands import Hands
from playproof.player.menus import LIKELY, moves_on
from playproof.player.pictures import changed, grown

# One digit of a small counter.
FEWEST_PIXELS = 12
BEAT_FRAMES = 24
# Long enough for a countdown to end.
LULL_FRAMES = 200

InputAction = Callable[[], None]


@dataclass(frozen=True)
class Routine:
    """Input to try on a game, which is played twice. Both plays make the first gesture, and only one the rest."""

    name: str
    first: InputAction
    """It may only wake the game."""
    rest: tuple[InputAction, ...]
    brief: bool = False
    """Played once, with one picture. It is enough for most games, and costs a quarter as much."""


def routines(hands: Hands, screen: Screen) -> list[Routine]:
    def keys(*names: str) -> tuple[InputAction, ...]:
        return tuple(partial(hands.press, name, frames=14) for name in names)

    mouse = _mouse_routine(hands, screen)
    return [
        Routine("the arrow keys and WASD", partial(hands.press, "right"), keys("up", "w", "left", "a"), brief=True),
        replace(mouse, rest=(*mouse.rest[:2], *keys("w")), name="the mouse and W", brief=True),
        Routine(
            "the arrow keys and WASD", partial(hands.press, "right"), keys("up", "w", "left", "a", "down", "s", "d")
        ),
        Routine("Space", partial(hands.press, "space"), keys("space", "up", "space")),
        mouse,
        Routine("other keys", partial(hands.press, "enter"), keys("right", "d", "up", "z", "x", "e", "1", "enter")),
    ]


def _mouse_routine(hands: Hands, screen: Screen) -> Routine:
    tab, (x, y) = hands.tab, screen.middle

    def click(at_x: float, at_y: float) -> None:
        if tab.input.locked:
            tab.input.move_by(40, 0)
        else:
            tab.input.move_to(at_x, at_y)
        hands.press(Button.LEFT)
        if not screen.stage:  # A style for hovering is not play.
            tab.input.move_to(0, 0)

    def drag() -> None:
        tab.input.move_to(x, y)
        with hands.holding(Button.LEFT):
            for _ in range(3):
                tab.input.move_by(-30, 10)
                tab.clock.step(2)

    pieces = [
        m.target for m in moves_on(screen) if m.promise < LIKELY and m.target and m.target.kind is ItemKind.CONTROL
    ]
    if screen.stage:
        width, height = min(screen.stage[2], 1200), min(screen.stage[3], 700)
        spots = ((0, 0), (0.1, 0), (-0.3, 0.3), (-0.3, 0.15), (0.06, 0.31), (0.06, 0.06), (0.3, -0.2))
        places = [(x + across * width, y + down * height) for across, down in spots]
    else:  # Pieces on a board, and then the squares that they might move to.
        places = [(item.x, item.y - lift * item.height) for item in pieces[:: len(pieces) // 5 + 1] for lift in (0, 1)]
        places += [(x, y), (x + 60, y), (x, y + 60), (x - 60, y - 60)]
    first, *rest = (partial(click, *place) for place in places)
    return Routine("the mouse", first, (*rest, drag) if screen.stage else tuple(rest))


def try_controls(hands: Hands, known: tuple[str, Tape] | None = None) -> Finding:
    """`known` is the name and the input of a gesture that is thought to work, which is tried first.

    The game is left as it was found if nothing responds, and in the midst of play if something does.
    """
    tab = hands.tab
    tab.input.release_focus()
    opening = list(tab.tape)
    shots: tuple[Shot, ...] = ()
    unrepeatable = False
    first = [Routine(known[0], lambda: None, (partial(tab.play, known[1]),), brief=True)] if known else []
    for routine in [*first, *routines(hands, tab.view.screen())]:
        played, frames = _play(hands, routine, None)
        tab.replay(opening)
        idle, _ = _play(hands, routine, frames)
        if len(idle) < 2:
            unrepeatable = True
            tab.replay(opening)
            continue
        masks = [changed(a, b) for a, b in zip(idle, played, strict=False)]
        if masks[0].any():  # The runs differed before the input did, so learn what changes by itself.
            tab.replay(opening)
            noise = [grown(changed(a, b), 12) for a, b in zip(idle, _play(hands, routine, frames)[0], strict=False)]
            masks = [mask & ~noisy for mask, noisy in zip_longest(masks, noise, fillvalue=masks[0] | True)]
            unrepeatable |= any(noisy.mean() > 0.5 for noisy in noise)
        best = max(range(1, len(masks)), key=lambda moment: masks[moment].sum())
        pair = (Shot("Without the input", idle[best]), Shot(f"The same frame with {routine.name}", played[best]))
        hands.album += played
        if (pixels := int(masks[best].sum())) >= (FEWEST_PIXELS if not masks[0].any() else 3 * masks[0].sum() + 200):
            detail = f"With {routine.name}, {pixels:,} pixels differ from the same frame played without."
            return Finding(True, detail, pair)
        shots = shots or pair
        tab.replay(opening)
    if unrepeatable:
        return Finding(None, "The game plays differently each time, so the effect of input cannot be told.", shots)
    return Finding(False, "Keys, clicks and drags left the picture the same as in the same frames without them.", shots)


def _play(hands: Hands, routine: Routine, idle_frames: list[int] | None) -> tuple[list[bytes], list[int]]:
    """Pictures from before the routine's rest, amid it and after it, and the frame of each.

    With `idle_frames` it only waits for those frames. It then stops if the game loads its page again, since that loses
    the two plays different frames.
    """
    tab, top = hands.tab, hands.tab.view.scrolled()
    half = len(routine.rest) // 2
    early, late = routine.rest[: half + 1], routine.rest[half + 1 :]  # The late gestures may undo the early ones.
    parts = [(routine.first,), early[:1], early[1:], late, early]
    if routine.brief:
        parts = [(routine.first,), routine.rest]
    pictures, frames, pages = [], [], tab.pages_loaded
    for number, gestures in enumerate(parts):
        if idle_frames and number:
            tab.clock.step(idle_frames[number] - tab.clock.frame)
            if tab.pages_loaded > pages:
                break
        else:
            tab.clock.step(LULL_FRAMES if number == 4 else 0)
            for gesture in gestures:
                began = tab.clock.frame
                gesture()
                tab.input.release_focus()
                tab.clock.step(max(BEAT_FRAMES - (tab.clock.frame - began), 1) if number else 2)
        frames.append(tab.clock.frame)
        tab.input.scroll(top)  # Arrows that only scroll the page have not changed the game.
        pictures.append(tab.view.picture())
    return pictures, frames
