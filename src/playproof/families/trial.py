"""A trial: one play of a game, with what must be seen in it, and the scenario that gives it as real input."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from playproof.browser.clock import FPS
from playproof.scenario.gestures import CELL_CLICK_FRAMES

Input = tuple[str, str] | tuple[str, int, int]
"""A kind of input with an action, or with a column and a row that are counted from 0."""

# A game has 50 ms for a beat to be early or late, and as long to show it. Input and looks keep clear of that.
CLEAR_FRAMES = 4
INPUT_FRAMES = CELL_CLICK_FRAMES
LEAST_BEAT_MS = 300
# In a game that waits for the player. It has 400 ms to show an input.
PAUSE_FRAMES = 27


@dataclass(frozen=True)
class Look:
    """What must be on the screen after a turn."""

    turn: int
    cells: tuple[tuple[int, int, str], ...]
    labels: tuple[tuple[int, int, str], ...]
    numbers: dict[str, int]
    messages: dict[str, bool]
    """Whether each is there."""

    def lines(self) -> Iterator[str]:
        """They take one frame in all."""
        yield from (f'expect cell {column} {row} is "{thing}"' for column, row, thing in self.cells)
        yield from (f'expect cell {column} {row} says "{text}"' for column, row, text in self.labels)
        if not self.cells and not self.labels:
            yield "wait 1f"
        yield from (f'expect number "{name}" is {value} now' for name, value in self.numbers.items())
        yield from (f'expect {"" if there else "no "}text "{text}" now' for text, there in self.messages.items())


@dataclass(frozen=True)
class Trial:
    rules: tuple[str, ...]
    """The rules that it counts for. The planted fault of each fails it."""
    level: int
    """Counted from 0."""
    turns: tuple[tuple[Input, ...], ...]
    looks: tuple[Look, ...]

    def presses_digit(self, beat_ms: int | None) -> bool:
        """Whether it begins with the key that starts its level. Otherwise it plays the level that the page opens in."""
        return bool(beat_ms or self.level)

    def releases(self, keys: Mapping[str, str]) -> list[str]:
        """The steps that let go of any key which it may have left down."""
        held = {keys[str(given[1])] for inputs in self.turns for given in inputs if given[0] == "hold"}
        return [f"release {key}" for key in sorted(held)]

    def lines(self, keys: Mapping[str, str], beat_ms: int | None) -> Iterator[str]:
        """Its steps, from the key that starts its level."""
        looks, frame = {look.turn: look for look in self.looks}, 0
        beat = beat_ms * FPS // 1000 if beat_ms else 0

        def wait_until(then: int) -> Iterator[str]:
            nonlocal frame
            if then > frame:
                yield f"wait {then - frame}f"
            frame = max(frame, then)

        if self.presses_digit(beat_ms):
            yield f"hold {self.level + 1} {INPUT_FRAMES - 1}f"
            frame = INPUT_FRAMES - 1
        free = frame + PAUSE_FRAMES
        for turn, inputs in enumerate(self.turns):
            for place, given in enumerate(inputs):
                yield from wait_until(turn * beat + CLEAR_FRAMES + place * INPUT_FRAMES if beat else free)
                line, frames = _step(given, keys)
                yield line
                frame += frames
                free = frame + PAUSE_FRAMES
            if turn in looks:
                yield from wait_until((turn + 1) * beat - CLEAR_FRAMES - 1 if beat else free)
                yield from looks[turn].lines()
                frame += 1


def _step(given: Input, keys: Mapping[str, str]) -> tuple[str, int]:
    """The line for an input, and the frames that it takes."""
    if len(given) == 3:
        kind, column, row = given
        return f"click cell {column + 1} {row + 1}{' right' if kind == 'right-click' else ''}", CELL_CLICK_FRAMES
    kind, key = given[0], keys[given[1]]
    if kind == "tap":
        return f"hold {key} {INPUT_FRAMES - 1}f", INPUT_FRAMES - 1
    return f"{'start holding' if kind == 'hold' else 'release'} {key}", 0
