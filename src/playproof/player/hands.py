"""A player's hands and eyes: the plain gestures that all play is made of."""

from collections.abc import Iterator
from contextlib import contextmanager

from playproof.browser.keys import Button
from playproof.browser.screen import Item
from playproof.browser.tab import Tab
from playproof.player.findings import Shot

# Long enough for a game that polls its input, even one that ticks 20 times a second.
TAP_FRAMES = 4
# Counted work, in seconds on a standard machine. A small world takes little more than half of this.
SLOW_PICTURE = 0.11


class Hands:
    """Presses keys, clicks and takes pictures in one tab."""

    def __init__(self, tab: Tab) -> None:
        self.tab = tab
        self.album: list[bytes] = []
        """Every picture taken as evidence, in order."""
        self._latest: tuple[int, int] | None = None

    def snap(self, caption: str) -> Shot:
        if self._latest != (self.tab.clock.frame, len(self.tab.tape)):
            self.album.append(self.tab.view.picture())
            self._latest = (self.tab.clock.frame, len(self.tab.tape))
        return Shot(caption, self.album[-1])

    @property
    def pictures_are_slow(self) -> bool:
        """Whether the world is so large that it should be drawn only for evidence that a measurement cannot give."""
        return self.tab.clock.picture_work > SLOW_PICTURE

    def last_seen(self) -> Shot:
        """For evidence that no one moment shows. Drawing a frame costs more than a second of play."""
        return Shot("The latest picture of play", self.album[-1]) if self.album else self.snap("The screen")

    @contextmanager
    def holding(self, *held: str | Button) -> Iterator[None]:
        for each in held:
            self.tab.input.hold(each, True)
        yield
        for each in reversed(held):
            self.tab.input.hold(each, False)

    def press(self, *held: str | Button, frames: int = TAP_FRAMES) -> None:
        with self.holding(*held):
            self.tab.clock.step(frames)

    def click(self, x: float, y: float, button: Button = Button.LEFT) -> None:
        self.tab.input.move_to(x, y)
        self.tab.clock.step(2)  # A menu on a canvas learns what is under the pointer as it draws.
        self.press(button)

    def click_on(self, item: Item) -> None:
        """Scrolls to the item first if it is out of the window."""
        y, height = item.y, self.tab.window.shape.height
        if not 0 < y < height:
            top = self.tab.view.scrolled()
            y -= self.tab.input.scroll(top + y - height / 2) - top
        self.click(item.x, y)
