"""The names of keys, mouse buttons and the controls of a gamepad."""

from dataclasses import dataclass
from enum import Enum
from string import ascii_lowercase, ascii_uppercase, digits


class Button(Enum):
    """A mouse button. It is no string, or the left one would equal the left arrow key."""

    LEFT = "left"
    MIDDLE = "middle"
    RIGHT = "right"

    def __str__(self) -> str:
        return self.value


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
    "bracketleft": Key("BracketLeft", "bracketleft"),
    "bracketright": Key("BracketRight", "bracketright"),
    "backslash": Key("Backslash", "backslash"),
    "backquote": Key("Backquote", "grave"),
    "quote": Key("Quote", "apostrophe"),
    "home": Key("Home", "Home"),
    "end": Key("End", "End"),
    "pageup": Key("PageUp", "Prior"),
    "pagedown": Key("PageDown", "Next"),
    "enter": Key("Enter", "Return"),
    "escape": Key("Escape", "Escape"),
    "tab": Key("Tab", "Tab"),
    "backspace": Key("Backspace", "BackSpace"),
    "delete": Key("Delete", "Delete"),
    "shift": Key("ShiftLeft", "Shift_L"),
    "ctrl": Key("ControlLeft", "Control_L"),
    "alt": Key("AltLeft", "Alt_L"),
    "shift-right": Key("ShiftRight", "Shift_R"),
    "ctrl-right": Key("ControlRight", "Control_R"),
}

GAMEPAD_BUTTONS = (
    *("a", "b", "x", "y", "lb", "rb", "lt", "rt", "back", "start", "ls", "rs"),
    *("up", "down", "left", "right", "home"),
)
"""In the order of the standard layout. `ls` and `rs` are the sticks, pressed in."""
GAMEPAD_AXES = ("left-x", "left-y", "right-x", "right-y")

_SIGNS = [
    "minus",
    "equal",
    "comma",
    "period",
    "slash",
    "semicolon",
    "bracketleft",
    "bracketright",
    "backslash",
    "backquote",
    "quote",
]
_TYPED = [*ascii_lowercase, *digits, *_SIGNS]
CHARACTERS = {
    " ": ("space",),
    **{plain: (key,) for plain, key in zip(f"{ascii_lowercase}{digits}-=,./;[]\\`'", _TYPED, strict=True)},
    **{up: ("shift", key) for up, key in zip(f'{ascii_uppercase})!@#$%^&*(_+<>?:{{}}|~"', _TYPED, strict=True)},
}
"""The keys that type each character, on a US keyboard."""
