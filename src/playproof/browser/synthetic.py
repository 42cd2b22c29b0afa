"""A mouse and keyboard inside the browser, for machines with no X server. `page/lock.js` is its other half."""

from playwright.sync_api import Page

from playproof.browser.keys import KEYS, Button
from playproof.browser.probe import Probe

WHEEL_NOTCH = 120


class SyntheticDevice:
    def __init__(self, page: Page, probe: Probe) -> None:
        self._page = page
        self._probe = probe

    def focus(self) -> None:
        """A headless page always has it."""

    def key(self, name: str, down: bool) -> None:
        if down:
            self._page.keyboard.down(KEYS[name].code)
        else:
            self._page.keyboard.up(KEYS[name].code)

    def button(self, button: Button, down: bool) -> None:
        if down:
            self._page.mouse.down(button=button.value)
        else:
            self._page.mouse.up(button=button.value)

    def wheel(self, down: bool) -> None:
        self._page.mouse.wheel(0, WHEEL_NOTCH if down else -WHEEL_NOTCH)

    def move_to(self, x: int, y: int) -> None:
        self._page.mouse.move(x, y)

    def move_by(self, dx: int, dy: int) -> None:
        self._probe.call("moveLocked", dx, dy)
