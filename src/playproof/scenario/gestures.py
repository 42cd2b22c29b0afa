"""Makes the player's gesture that a line asks for."""

from collections.abc import Callable, Iterator

from playproof.browser.keys import CHARACTERS, Button
from playproof.browser.screen import Item, ItemKind
from playproof.player.gauge import TURNS
from playproof.player.hands import TAP_FRAMES
from playproof.player.player import FirstPersonPlayer
from playproof.scenario.passages import has_phrase, screen_says
from playproof.scenario.steps import Form, Step
from playproof.scenario.values import frames_in, keys_of, point_of

Point = tuple[int, int]
Wait = Callable[[int], None]

DRAG_TIME, SWIPE_TIME = "20f", "10f"
MOST_STROKES = 20
SWIPE_PIXELS = 100
# With Ctrl these close, open or reload a tab, whatever the game says.
BROWSERS_OWN = frozenset("wqnt")


class GestureError(Exception):
    """The gesture cannot be made on this screen. The message says why."""


def make(step: Step, player: FirstPersonPlayer, wait: Wait) -> None:
    """Frames pass through `wait` where a first-person expectation may want to follow them."""
    values, tab = step.values, player.tab
    button = Button(values.get("BUTTON", Button.LEFT))
    match step.form:
        case Form.LOOK:
            right, up = TURNS[values["TURN"]]
            player.look(right * float(values["NUMBER"]), up * float(values["NUMBER"]))
        case Form.CLICK_TEXT:
            item = _find(player, values["TEXT"])
            if tab.input.locked:
                raise GestureError("The mouse is captured, so there is no pointer to click with. Press escape first.")
            player.click_on(item)
        case Form.CLICK_POINT:
            player.click(*point_of(step), button)
        case Form.CLICK:
            player.click(*tab.view.screen().middle, button)
        case Form.PRESS | Form.PRESS_AGAIN | Form.HOLD:
            for count in range(int(values.get("TIMES", 1))):
                wait(TAP_FRAMES if count else 0)
                with player.holding(*_free_keys(step, player)):
                    wait(frames_in(values["TIME"]) if "TIME" in values else TAP_FRAMES)
        case Form.START_HOLDING:
            for key in _free_keys(step, player):
                tab.input.hold(key, True)
        case Form.RELEASE:
            for key in keys_of(step):
                if key in tab.input.held:
                    tab.input.hold(key, False)
        case Form.TYPE:
            for character in values["LETTERS"]:
                player.press(*CHARACTERS[character], frames=1)
        case Form.WHEEL:
            tab.input.wheel(values["NOTCH"] == "down")
            tab.clock.step(frames_in(values["TIME"]) if "TIME" in values else TAP_FRAMES)
        case Form.MOVE_TO:
            tab.input.move_to(*point_of(step))
        case Form.MOVE_BY:
            tab.input.move_by(int(values["DX"]), int(values["DY"]))
        case Form.SCROLL:
            tab.input.scroll(int(values["TOP"]))
        case Form.DRAG:
            _drag(player, point_of(step), point_of(step, "2"), frames_in(values.get("TIME", DRAG_TIME)))
        case Form.TAP_TEXT:
            item = _find(player, values["TEXT"])
            _touch(player, (round(item.x), round(item.y)), None, TAP_FRAMES)
        case Form.TAP:
            _touch(player, point_of(step), None, frames_in(values["TIME"]) if "TIME" in values else TAP_FRAMES)
        case Form.SWIPE:
            (x, y), (right, up) = tab.view.screen().middle, (SWIPE_PIXELS * way for way in TURNS[values["TURN"]])
            _touch(player, (x - right, y + up), (x + right, y - up), frames_in(SWIPE_TIME))
        case Form.SWIPE_BETWEEN:
            _touch(player, point_of(step), point_of(step, "2"), frames_in(values.get("TIME", SWIPE_TIME)))


def _free_keys(step: Step, player: FirstPersonPlayer) -> list[str | Button]:
    keys, held = keys_of(step), player.tab.input.held
    down = {*keys, *held}
    if down & {"ctrl", "ctrl-right"} and (taken := BROWSERS_OWN.intersection(keys)):
        raise GestureError(f"The browser keeps Ctrl+{min(taken).upper()} for itself. Press the letter first, alone.")
    return [key for key in dict.fromkeys(keys) if key not in held]


def _find(player: FirstPersonPlayer, text: str) -> Item:
    screen, wanted = player.tab.view.screen(), " ".join(text.split()).casefold()
    found = [item for item in screen.items if wanted in item.text.casefold()]
    if not found:
        raise GestureError(f"The screen does not say that. It says: {screen_says(screen.items)}")
    return min(
        found, key=lambda item: (not has_phrase([item.text], text), len(item.text), item.kind is not ItemKind.CONTROL)
    )


def _strokes(start: Point, end: Point, frames: int) -> Iterator[tuple[int, int, int]]:
    """Each as where it ends, and its frames."""
    count = min(frames, MOST_STROKES)
    for done in range(1, count + 1):
        x, y = (round(a + (b - a) * done / count) for a, b in zip(start, end, strict=True))
        yield x, y, frames * done // count - frames * (done - 1) // count


def _drag(player: FirstPersonPlayer, start: Point, end: Point, frames: int) -> None:
    tab = player.tab
    if tab.input.locked:
        raise GestureError("The mouse is captured, so there is no pointer to drag with. Press escape first.")
    tab.input.move_to(*start)
    tab.clock.step(2)
    with player.holding(Button.LEFT):
        tab.clock.step(2)
        for x, y, length in _strokes(start, end, frames):
            tab.input.move_to(x, y)
            tab.clock.step(length)
    tab.clock.step(2)


def _touch(player: FirstPersonPlayer, start: Point, end: Point | None, frames: int) -> None:
    tab = player.tab
    tab.input.touch("Start", *start)
    tab.clock.step(1 if end else frames)
    for x, y, length in _strokes(start, end, frames) if end else ():
        tab.input.touch("Move", x, y)
        tab.clock.step(length)
    tab.input.touch("End", *(end or start))
    tab.clock.step(2)
