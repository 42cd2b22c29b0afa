"""The size of a game's window, and whether it is a phone's."""

import re
from dataclasses import dataclass

from playproof.browser.display import HEIGHT, LARGEST_WINDOW, WIDTH
from playproof.errors import UsageError

SMALLEST_SIDE = 200
PHONE_PIXEL_RATIO = 3


@dataclass(frozen=True)
class WindowShape:
    """A window. Pictures and places on the screen are all in its pixels, whatever its pixel ratio."""

    width: int
    height: int
    phone: bool = False
    """It has a phone's pixel ratio and user agent, and a touch screen in place of the left mouse button."""

    @property
    def centre(self) -> tuple[int, int]:
        return self.width // 2, self.height // 2

    @property
    def pixel_ratio(self) -> int:
        return PHONE_PIXEL_RATIO if self.phone else 1

    def __str__(self) -> str:
        """As `parse_window` reads it."""
        return next((name for name, shape in NAMED_WINDOWS.items() if shape == self), f"{self.width}x{self.height}")


DESKTOP = WindowShape(WIDTH, HEIGHT)
NAMED_WINDOWS = {
    "desktop": DESKTOP,
    "phone": WindowShape(390, 844, phone=True),
    "phone-landscape": WindowShape(844, 390, phone=True),
}


def parse_window(text: str) -> WindowShape:
    """From a size such as `800x600`, or one of the names."""
    name = text.strip().lower()
    if name in NAMED_WINDOWS:
        return NAMED_WINDOWS[name]
    size = re.fullmatch(r"([0-9]{1,6}) ?[x\u00d7] ?([0-9]{1,6})", name)
    if not size:
        raise UsageError(f"'{text}' is not a window. Write a size such as 800x600, or {' or '.join(NAMED_WINDOWS)}.")
    shape = WindowShape(int(size[1]), int(size[2]))
    widest, tallest = LARGEST_WINDOW
    if not (SMALLEST_SIDE <= shape.width <= widest and SMALLEST_SIDE <= shape.height <= tallest):
        raise UsageError(
            f"A window cannot be {text}. Choose a size from {SMALLEST_SIDE}x{SMALLEST_SIDE} to {widest}x{tallest}."
        )
    return shape
