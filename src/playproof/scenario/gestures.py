"""Makes the player's gesture that a line asks for."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from playproof.browser.keys import CHARACTERS, Button
from playproof.browser.screen import Item, ItemKind, Sprite
from playproof.browser.tab import Tab
from playproof.player.findings import Finding
from playproof.player.gauge import TURNS
from playproof.player.hands import TAP_FRAMES
from playproof.player.player import FirstPersonPlayer
from playproof.player.reading import read_screen
from playproof.scenario.passages import has_phrase, screen_says, spelt_out
from playproof.scenario.reading import unreadable
from playproof.scenario.steps import Form, Step
from playproof.scenario.values import GAMEPAD, frames_in, keys_of, point_of

Point = tuple[int, int]
Wait = Callable[[int], None]
PlaceOf = Callable[[str], Sprite | None]
CellOf = Callable[[Step], tuple[float, float]]

DRAG_TIME, SWIPE_TIME = "20f", "10f"
# A click on a cell is brief, so that two fit between the beats of a game in real time.
CELL_CLICK_FRAMES = 3
MOST_STROKES = 20
SWIPE_PIXELS = 100
# With Ctrl these close, open or reload a tab, whatever the game says.
BROWSERS_OWN = frozenset("wqnt")


class GestureError(Exception):
    """The gesture cannot be made on this screen. The message says why."""

    def __init__(self, message: str, *, sure: bool = True) -> None:
        self.finding = Finding(False if sure else None, message)


def make(step: Step, player: FirstPersonPlayer, wait: Wait, place_of: PlaceOf, cell_of: CellOf) -> None:
    """Frames pass through `wait` where an expectation may want to follow them.

    `place_of` finds a named thing, and `cell_of` the middle of a cell of the board.
    """
    values, tab = step.values, player.tab
    button = Button(values.get("BUTTON", Button.LEFT))

    def frames(usual: str = f"{TAP_FRAMES}f") -> int:
        return frames_in(values.get("TIME", usual), tab.fps)

    def point(slot: str = "TEXT") -> Point:
        item = _find(tab, values[slot], place_of)
        return round(item.x), round(item.y)

    match step.form:
        case Form.LOOK:
            right, up = TURNS[values["TURN"]]
            player.look(right * float(values["NUMBER"]), up * float(values["NUMBER"]))
        case Form.CLICK_TEXT:
            item = _find(tab, values["TEXT"], place_of)
            if tab.input.locked:
                raise GestureError("The mouse is captured, so there is no pointer to click with. Press escape first.")
            player.click_on(item)
        case Form.CLICK_POINT:
            player.click(*point_of(step), button)
        case Form.CLICK_CELL:
            tab.input.move_to(*cell_of(step))
            wait(1)
            with player.holding(button):
                wait(CELL_CLICK_FRAMES - 2)
            wait(1)
        case Form.CLICK:
            player.click(*tab.view.screen().middle, button)
        case Form.PRESS | Form.PRESS_AGAIN | Form.HOLD:
            for count in range(int(values.get("TIMES", 1))):
                wait(TAP_FRAMES if count else 0)
                keys = _free_keys(step, player)
                _hold(tab, keys, True)
                wait(frames())
                _hold(tab, keys[::-1], False)
        case Form.START_HOLDING:
            _hold(tab, _free_keys(step, player), True)
        case Form.RELEASE:
            _hold(tab, [key for key in keys_of(step) if key in tab.input.held or key in GAMEPAD], False)
        case Form.TYPE:
            for character in values["LETTERS"]:
                player.press(*CHARACTERS[character], frames=1)
        case Form.WHEEL:
            tab.input.wheel(values["NOTCH"] == "down")
            tab.clock.step(frames())
        case Form.MOVE_TO:
            tab.input.move_to(*point_of(step))
        case Form.MOVE_TO_TEXT:
            tab.input.move_to(*point())
        case Form.MOVE_BY:
            tab.input.move_by(int(values["DX"]), int(values["DY"]))
        case Form.SCROLL:
            tab.input.scroll(int(values["TOP"]))
        case Form.DRAG:
            _drag(player, point_of(step), point_of(step, "2"), frames(DRAG_TIME))
        case Form.DRAG_TEXT:
            _drag(player, point(), point("TEXT2"), frames(DRAG_TIME))
        case Form.TAP_TEXT:
            _touch(player, point(), None, frames())
        case Form.TAP:
            _touch(player, point_of(step), None, frames())
        case Form.SWIPE:
            (x, y), (right, up) = tab.view.screen().middle, (SWIPE_PIXELS * way for way in TURNS[values["TURN"]])
            _touch(player, (x - right, y + up), (x + right, y - up), frames(SWIPE_TIME))
        case Form.SWIPE_BETWEEN:
            _touch(player, point_of(step), point_of(step, "2"), frames(SWIPE_TIME))


def _hold(tab: Tab, keys: list[str | Button], down: bool) -> None:
    for key in keys:
        if key in GAMEPAD:
            control, value = GAMEPAD[key]
            tab.input.gamepad(control, value if down else 0)
        else:
            tab.input.hold(key, down)


def _free_keys(step: Step, player: FirstPersonPlayer) -> list[str | Button]:
    keys, held = keys_of(step), player.tab.input.held
    down = {*keys, *held}
    if down & {"ctrl", "ctrl-right"} and (taken := BROWSERS_OWN.intersection(keys)):
        raise GestureError(f"The browser keeps Ctrl+{min(taken).upper()} for itself. Press the letter first, alone.")
    return [key for key in dict.fromkeys(keys) if key not in held]


def _find(tab: Tab, text: str, place_of: PlaceOf) -> Item:
    """A named thing, or else a text of the page's, or else one in its picture, which takes a frame."""
    if thing := place_of(text):
        return Item(ItemKind.PAINTED, text, "", thing.x, thing.y, thing.width, thing.height)
    items, wanted = tab.view.screen().items, " ".join(text.split()).casefold()
    found = [item for item in items if wanted in item.text.casefold()]
    found = found or [item for item in spelt_out(items) if has_phrase([item.text], text)]
    if not found and tab.view.shows_pictures():
        pictured = [item for item in read_screen(tab, [text]) if item.kind is ItemKind.PICTURED]
        found, items = [item for item in pictured if has_phrase([item.text], text)], (*items, *pictured)
    if doubt := not found and unreadable(items, text):
        raise GestureError(doubt.detail, sure=False)
    if not found:
        raise GestureError(f"The screen does not say '{text}'. It says: {screen_says(items)}")
    item = min(
        found, key=lambda item: (not has_phrase([item.text], text), len(item.text), item.kind is not ItemKind.CONTROL)
    )
    if item.kind is ItemKind.PICTURED and (start := item.text.casefold().find(wanted)) >= 0:
        # OCR may take a row of buttons for one line.
        return replace(item, x=item.x + item.width * ((start + len(wanted) / 2) / len(item.text) - 0.5))
    return item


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
