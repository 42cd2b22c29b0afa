"""The input of a play as plain data, the gestures that it is made of, and its lines in a scenario."""

from collections.abc import Iterable, Iterator
from typing import Any

from playproof.browser.keys import Button
from playproof.browser.tape import Tape, TapedAction
from playproof.player.hands import TAP_FRAMES
from playproof.scenario.recording import waits

Action = tuple[Any, ...]
"""The name of an action of a tab's tape, and its arguments. A mouse button is spelt as in a scenario."""
Inputs = tuple[int | Action, ...]
"""What is done, in order: a number of frames that pass, or an action. It can be a key, and the page can read it."""
Point = tuple[float, float]

MOUSE = "mouse-left"
NEW_PAGE: Action = ("new_page",)
"""Marks where the game went to another page. The frames of a wait that is under way then are lost."""
AIM_FRAMES = 2
STROKES = 4
ACTION_FRAMES = 15


def press(*keys: str, frames: int = TAP_FRAMES) -> Inputs:
    return (*(("hold", key, True) for key in keys), frames, *(("hold", key, False) for key in reversed(keys)))


def move(point: Point) -> Action:
    return ("move_to", round(point[0]), round(point[1]))


def click(point: Point, button: str = MOUSE) -> Inputs:
    return (move(point), AIM_FRAMES, *press(button))


def drag(start: Point, end: Point) -> Inputs:
    strokes = [entry for point in _between(start, end) for entry in (move(point), 1)]
    return (move(start), AIM_FRAMES, ("hold", MOUSE, True), AIM_FRAMES, *strokes, 1, ("hold", MOUSE, False))


def touch(start: Point, end: Point | None = None) -> Inputs:
    """A tap or a swipe, frame for frame as a scenario makes it."""
    x, y = move(start)[1:]
    if end is None:
        return (("touch", "Start", x, y), TAP_FRAMES, ("touch", "End", x, y), 2)
    strokes = [entry for point in _between((x, y), end) for entry in (("touch", "Move", *move(point)[1:]), 1)]
    return (("touch", "Start", x, y), 1, *strokes, ("touch", "End", *move(end)[1:]), 2)


def _between(start: Point, end: Point) -> list[Point]:
    shares = (stroke / STROKES for stroke in range(1, STROKES + 1))
    return [(start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share) for share in shares]


def frames_of(inputs: Inputs) -> int:
    return sum(entry for entry in inputs if isinstance(entry, int))


def effort(inputs: Inputs) -> int:
    """How long it takes to play with real input, or to read, in frames."""
    return frames_of(inputs) + ACTION_FRAMES * len(inputs)


def up_to(inputs: Inputs, frame: int) -> Inputs:
    """The input until this frame has run."""
    for index, entry in enumerate(inputs):
        if isinstance(entry, int):
            if entry >= frame:
                return (*inputs[:index], frame)
            frame -= entry
    return inputs


def after(inputs: Inputs, done: Inputs) -> Inputs | None:
    """What is left of the input once `done` has been played. None if it does not begin so."""
    inputs, done = joined(inputs), joined(done)
    if inputs[: len(done)] == done:
        return inputs[len(done) :]
    if done and len(inputs) >= len(done) and inputs[: len(done) - 1] == done[:-1]:
        waited, due = done[-1], inputs[len(done) - 1]
        if isinstance(waited, int) and isinstance(due, int) and due > waited:
            return (due - waited, *inputs[len(done) :])
    return None


def joined(inputs: Iterable[int | Action]) -> Inputs:
    """The same input, with each run of waits as one."""
    entries: list[int | Action] = []
    for entry in inputs:
        if isinstance(entry, int) and entries and isinstance(entries[-1], int):
            entries[-1] += entry
        elif entry:
            entries.append(entry)
    return tuple(entries)


def held_after(inputs: Inputs) -> list[str]:
    down = {entry[1]: entry[2] for entry in inputs if not isinstance(entry, int) and entry[0] == "hold"}
    return [key for key, is_down in down.items() if is_down]


def released(inputs: Inputs) -> Inputs:
    """The input, and then the release of whatever it leaves held."""
    return (*inputs, *(("hold", key, False) for key in held_after(inputs)))


def without_presses(inputs: Inputs) -> Inputs:
    """The same frames and the same path of the pointer, so that a style for hovering is not taken for play."""
    return joined(entry for entry in inputs if isinstance(entry, int) or entry[0] in ("move_to", "scroll"))


def from_tape(tape: Tape) -> Inputs:
    def action(taped: TapedAction) -> Action:
        return (taped.name, *(f"mouse-{each}" if isinstance(each, Button) else each for each in taped.arguments))

    return joined(entry if isinstance(entry, int) else action(entry) for entry in tape)


def to_tape(inputs: Inputs) -> Tape:
    def taped(name: Any, *arguments: Any) -> TapedAction:
        return TapedAction(name, tuple(Button(each[6:]) if str(each)[:6] == "mouse-" else each for each in arguments))

    return [entry if isinstance(entry, int) else taped(*entry) for entry in inputs if entry != NEW_PAGE]


def lines_of(inputs: Inputs) -> Iterator[str]:
    """The steps of a scenario that make this input, frame for frame."""
    entries, at = joined(inputs), 0
    while at < len(entries):
        lines, taken = _next_lines(entries[at : at + 2 * STROKES + 4])
        yield from lines
        at += taken


def _next_lines(entries: Inputs) -> tuple[list[str], int]:
    """The lines for the first gesture, and how many entries they stand for."""
    match entries:
        case (int(frames), *_):
            return _waits(frames), 1
        case (("move_to", x, y), 2, ("hold", "mouse-left", True), 4, ("hold", "mouse-left", False), *_):
            return [f"click {max(round(x), 0)} {max(round(y), 0)}"], 5
        case (("hold", key, True), int(frames), ("hold", same, False), *_) if key == same and frames < 1000:
            return [f"press {key}" if frames == TAP_FRAMES else f"hold {key} {frames}f"], 3
        case (("hold", key, down), *_):
            return [f"{'start holding' if down else 'release'} {key}"], 1
        case (("move_to", x, y), *_):
            return [f"move to {max(round(x), 0)} {max(round(y), 0)}"], 1
        case (("move_by", dx, dy), *_):
            return [f"move by {dx} {dy}"], 1
        case (("scroll", top), *_):
            return [f"scroll to {max(round(top), 0)}"], 1
        case (("touch", "Start", x, y), _, ("touch", "End", _, _), int(rest), *_):
            return [f"tap {x} {y}", *_waits(rest - 2)], 4
        case (("touch", "Start", x, y), *_, ("touch", "End", x2, y2), int(rest)):
            return [f"swipe {x} {y} to {max(x2, 0)} {max(y2, 0)} {STROKES}f", *_waits(rest - 2)], len(entries)
        case (("reload",), *_):
            return ["reload"], 1
    return [], 1


def _waits(frames: int) -> list[str]:
    return [line.text for line in waits(frames)]
