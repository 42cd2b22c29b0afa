"""The record of all that was done to a page, as plain data, from which a tab does the same again."""

from dataclasses import dataclass
from typing import Literal

from playproof.browser.keys import Button

ActionName = Literal[
    "hold",
    "wheel",
    "move_to",
    "move_by",
    "touch",
    "scroll",
    "set_focus",
    "release_focus",
    "set_rate",
    "reload",
    "gamepad",
    "connect_gamepad",
    "set_window",
]


@dataclass(frozen=True)
class TapedAction:
    """One call of a method of a tab, or of one of its parts."""

    name: ActionName
    arguments: tuple[str | float | Button, ...]


Tape = list[int | TapedAction]
"""What was done, in order: a number of frames that ran, or an action."""


def cut(tape: Tape, frames: int) -> Tape:
    """The tape up to a frame."""
    return split(tape, frames)[0]


def split(tape: Tape, frames: int) -> tuple[Tape, Tape]:
    """The tape up to a frame, and the rest."""
    for index, entry in enumerate(tape):
        if isinstance(entry, int):
            if entry >= frames:
                return [*tape[:index], frames], [entry - frames, *tape[index + 1 :]]
            frames -= entry
    return list(tape), []
