"""What a player can read and click on the page."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from playproof.browser.display import HEIGHT, WIDTH

CENTRE = (WIDTH // 2, HEIGHT // 2)
# The page scripts that read the screen, in the order in which they need each other.
SCREEN_SCRIPTS = ("canvas2d", "glsl_values", "glsl", "gl_pictures", "gl_draws", "sprites", "screen", "words", "things")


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
class Sprite:
    """One thing that a frame shows: a picture, a shape, a text or an element. Its place is its middle."""

    look: int
    """A number that is the same for things that look the same."""
    x: float
    y: float
    width: float
    height: float
    text: str = ""
    names: Sequence[str] = ()
    """An element's id, classes and `alt`."""

    @property
    def left(self) -> float:
        return self.x - self.width / 2

    @property
    def right(self) -> float:
        return self.x + self.width / 2

    @property
    def top(self) -> float:
        return self.y - self.height / 2

    @property
    def bottom(self) -> float:
        return self.y + self.height / 2

    @property
    def is_writing(self) -> bool:
        """An emoji, or a sign such as @, is a game's sprite."""
        return any(character.isalnum() for character in self.text)

    def gap_to(self, other: "Sprite") -> float:
        """The pixels between the two boxes, which is less than zero if they overlap."""
        return max(self.left - other.right, other.left - self.right, self.top - other.bottom, other.top - self.bottom)


@dataclass(frozen=True)
class Screen:
    """The texts, controls and canvas of a page at one moment."""

    items: tuple[Item, ...] = ()
    stage: tuple[float, float, float, float] | None = None
    """The largest canvas: left, top, width and height."""
    curtain: float = 0.0
    """The share of the window in which something is painted over the canvas."""
    window: tuple[int, int] = (WIDTH, HEIGHT)

    @property
    def texts(self) -> list[str]:
        return list(dict.fromkeys(item.text for item in self.items if item.text))

    @property
    def middle(self) -> tuple[int, int]:
        """Where a player would click to click on the game."""
        left, top, width, height = self.stage or (0, 0, *self.window)
        return (
            round((max(left, 0) + min(left + width, self.window[0])) / 2),
            round((max(top, 0) + min(top + height, self.window[1])) / 2),
        )
