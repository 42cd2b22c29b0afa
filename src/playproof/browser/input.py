"""The mouse, keyboard and touch screen of a tab."""

import time
from contextlib import suppress
from typing import Literal

from playproof.browser.connection import PageConnection
from playproof.browser.display import HEIGHT, WIDTH
from playproof.browser.keys import Button
from playproof.browser.probe import PageLeftError
from playproof.browser.window import Window

# Chromium refuses the lock for 1.25 s of real time after Esc has ended one.
RELOCK_SECONDS = 1.35


class TabInput:
    """What a player can do to the page. No frame runs meanwhile, and each action goes on the tape."""

    def __init__(self, connection: PageConnection, window: Window) -> None:
        self._connection = connection
        self._device = connection.device
        self._window = window
        self._escaped = 0.0
        self.held: set[str | Button] = set()

    @property
    def locked(self) -> bool:
        """Whether the game has captured the mouse."""
        return self._connection.locked

    @property
    def pointer(self) -> tuple[int, int]:
        return self._connection.pointer

    def hold(self, what: str | Button, down: bool) -> None:
        """Presses or releases a key or a mouse button."""
        self._connection.record("hold", what, down)
        if down:
            self.held.add(what)
        else:
            self.held.discard(what)
        self._connection.catch_up()
        if what == "escape":
            self._escape(down)
            return
        if down and not self.locked:
            time.sleep(max(0.0, self._escaped + RELOCK_SECONDS - time.monotonic()))
        if isinstance(what, Button):
            self._device.button(what, down)
            self._connection.await_input("pointerdown" if down else "pointerup")
        else:
            self._device.key(what, down)
            self._connection.await_input("keydown" if down else "keyup")

    def wheel(self, down: bool) -> None:
        self._connection.record("wheel", down)
        self._connection.catch_up()
        self._device.wheel(down)
        self._connection.await_input("wheel")

    def move_to(self, x: float, y: float) -> None:
        """Moves a free pointer, as far as the window allows."""
        self._connection.record("move_to", x, y)
        self._connection.catch_up()
        target = (min(max(round(x), 1), WIDTH - 2), min(max(round(y), 1), HEIGHT - 2))
        if target != self.pointer and not self.locked:
            self._connection.pointer = target
            self._device.move_to(*target)
            self._connection.await_input("pointermove")

    def move_by(self, dx: int, dy: int) -> None:
        if not self.locked:
            self.move_to(self.pointer[0] + dx, self.pointer[1] + dy)
        elif dx or dy:
            self._connection.record("move_by", dx, dy)
            self._connection.catch_up()
            self._device.move_by(dx, dy)
            self._connection.await_input("pointermove", (dx, dy))

    def touch(self, phase: Literal["Start", "Move", "End"], x: float, y: float) -> None:
        """One finger. X has no touches to fake, so they enter at the browser, where a page cannot tell."""
        self._connection.record("touch", phase, x, y)
        self._connection.catch_up()
        self._window.allow_touch(True)
        with suppress(PageLeftError):
            points = [] if phase == "End" else [{"x": x, "y": y}]
            self._connection.probe.send("Input.dispatchTouchEvent", type=f"touch{phase}", touchPoints=points)
        self._connection.call("touched")

    def scroll(self, top: float) -> float:
        """Scrolls the page towards `top`, and gives where it got to."""
        self._connection.record("scroll", top)
        self._connection.call("scrollTo", top)
        return float(self._connection.call("scrolled") or 0)

    def set_focus(self, on: bool) -> None:
        """Without the focus the game hears no key, as when the player has gone to another window."""
        self._connection.record("set_focus", on)
        self._connection.call("setFocus", on)

    def release_focus(self) -> None:
        self._connection.record("release_focus")
        self._connection.call("releaseFocus")

    def _escape(self, down: bool) -> None:
        ends_lock = down and self.locked
        self._device.key("escape", down)
        if ends_lock:
            self._connection.await_input("pointerlockchange")
            self._connection.catch_up()
            self._escaped = time.monotonic()
        elif down:
            self._connection.await_input("keydown")
        else:
            self._connection.call("received", ["keyup"], 100)  # The browser may keep this one too.
