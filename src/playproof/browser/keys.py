"""The names of keys and mouse buttons."""

from dataclasses import dataclass
from enum import StrEnum
from string import ascii_lowercase, digits


class Button(StrEnum):
    LEFT = "left"
    MIDDLE = "middle"
    RIGHT = "right"


@dataclass(frozen=True)
class Key:
    code: str
    """As `KeyboardEvent.code` and Playwright have it."""
    keysym: str
    """As X has it."""


KEYS = {
    **{letter: Key(f"Key{letter.upper()}", letter) for letter in ascii_lowercase},
    **{digit: Key(f"Digit{digit}", digit) for digit in digits},
    **{way: Key(f"Arrow{way.title()}", way.title()) for way in ("left", "right", "up", "down")},
    **{f"f{number}": Key(f"F{number}", f"F{number}") for number in (2, 3, 4, 8, 9)},  # The others are the browser's.
    **{name: Key(name.title(), name) for name in ("space", "minus", "equal", "comma", "period", "slash", "semicolon")},
    "enter": Key("Enter", "Return"),
    "escape": Key("Escape", "Escape"),
    "tab": Key("Tab", "Tab"),
    "backspace": Key("Backspace", "BackSpace"),
    "delete": Key("Delete", "Delete"),
    "shift": Key("ShiftLeft", "Shift_L"),
    "ctrl": Key("ControlLeft", "Control_L"),
    "alt": Key("AltLeft", "Alt_L"),
}
