"""A mouse and keyboard inside the browser, for machines with no X server. `page/lock.js` is its other half."""

from contextlib import suppress

from playwright.sync_api import Page

from playproof.browser.keys import KEYS, Button
from playproof.browser.probe import PageLeftError, Probe

WHEEL_NOTCH = 120
# The bits that the DevTools protocol has for what is held.
BUTTON_BITS = {Button.LEFT: 1, Button.RIGHT: 2, Button.MIDDLE: 4}
MODIFIER_BITS = {"alt": 1, "ctrl": 2, "shift": 8}


class SyntheticDevice:
    """Its mouse is not Playwright's, which would take over a drag itself."""

    def __init__(self, page: Page, probe: Probe) -> None:
        self._page = page
        self._probe = probe
        self._at = (0, 0)
        self._keys: set[str] = set()
        self._buttons: set[Button] = set()

    def focus(self) -> None:
        """A headless page always has it."""

    def resize(self, width: int, height: int) -> None:
        """A headless page has no window to outgrow."""

    def key(self, name: str, down: bool) -> None:
        if down:
            self._keys.add(name)
            self._page.keyboard.down(KEYS[name].code)
        else:
            self._keys.discard(name)
            self._page.keyboard.up(KEYS[name].code)

    def button(self, button: Button, down: bool) -> None:
        if down:
            self._buttons.add(button)
        else:
            self._buttons.discard(button)
        self._mouse("mousePressed" if down else "mouseReleased", button=button.value, clickCount=1)

    def wheel(self, down: bool) -> None:
        self._mouse("mouseWheel", deltaX=0, deltaY=WHEEL_NOTCH if down else -WHEEL_NOTCH)

    def move_to(self, x: int, y: int) -> None:
        self._at = (x, y)
        self._mouse("mouseMoved", button=min(map(str, self._buttons), default="none"))

    def move_by(self, dx: int, dy: int) -> None:
        self._probe.call("moveLocked", dx, dy)

    def _mouse(self, kind: str, **details: object) -> None:
        held = {name.removesuffix("-right") for name in self._keys}
        with suppress(PageLeftError):
            self._probe.send(
                "Input.dispatchMouseEvent",
                type=kind,
                x=self._at[0],
                y=self._at[1],
                buttons=sum(BUTTON_BITS[button] for button in self._buttons),
                force=0.5 if self._buttons else 0,
                modifiers=sum(MODIFIER_BITS.get(name, 0) for name in held),
                **details,
            )
