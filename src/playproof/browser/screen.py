"""What a player can read and click on the page."""

from dataclasses import dataclass
from enum import StrEnum

from playproof.browser.display import HEIGHT, WIDTH

CENTRE = (WIDTH // 2, HEIGHT // 2)
# The page scripts that read the screen, in the order in which they need each other.
SCREEN_SCRIPTS = ("canvas2d", "glsl_values", "glsl", "gl_pictures", "gl_draws", "sprites", "screen", "words")


class ItemKind(StrEnum):
    CONTROL = "control"
    TEXT = "text"
    FIELD = "field"
    """An empty text box."""
    PAINTED = "painted"
    """Text written on a 2D canvas, which WebGL may have drawn from there."""
    PICTURED = "pictured"
    """Text that OCR found in a picture of the screen."""
    DIALOG = "dialog"
    """The message of one of the browser's own dialogs. It has no place."""


@dataclass(frozen=True)
class Item:
    """One text or control on the page, with its place in pixels."""

    kind: ItemKind
    text: str
    name: str
    """The id and classes, which say what an icon is for."""
    x: float
    y: float
    """The middle. A control's may be below the window's edge."""
    width: float
    height: float
    sure: bool = True
    """False for pictured text that may have been misread, or may be no text at all."""


@dataclass(frozen=True)
class Screen:
    """The texts, controls and canvas of a page at one moment."""

    items: tuple[Item, ...] = ()
    stage: tuple[float, float, float, float] | None = None
    """The largest canvas: left, top, width and height."""
    curtain: float = 0.0
    """The share of the window in which something is painted over the canvas."""

    @property
    def texts(self) -> list[str]:
        return list(dict.fromkeys(item.text for item in self.items if item.text))

    @property
    def middle(self) -> tuple[int, int]:
        """Where a player would click to click on the game."""
        if self.stage is None:
            return CENTRE
        left, top, width, height = self.stage
        return (
            round((max(left, 0) + min(left + width, WIDTH)) / 2),
            round((max(top, 0) + min(top + height, HEIGHT)) / 2),
        )
