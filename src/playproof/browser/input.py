"""The mouse, keyboard, touch screen and gamepad of a tab."""

import time
from contextlib import suppress
from typing import Literal

from playproof.browser.connection import PageConnection
from playproof.browser.drag import Drag
from playproof.browser.keys import GAMEPAD_AXES, GAMEPAD_BUTTONS, Button
from playproof.browser.probe import PageLeftError
from playproof.browser.shape import DESKTOP, WindowShape, parse_window
from playproof.browser.window import Window

# Chromium refuses the lock for 1.25 s of real time after Esc has ended one.
RELOCK_SECONDS = 1.35


class TabInput:
    """What a player can do to the page. No frame runs meanwhile, and each action goes on the tape."""

    def __init__(self, connection: PageConnection, window: Window) -> None:
        self._connection = connection
        self._device = connection.device
        self._window = window
        self._drag = Drag(connection)
        self._dragged_from: tuple[int, int] | None = None
        """Where the device's own pointer waits while something is dragged."""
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
        """Presses or releases a key or a mouse button. A held key repeats. On a phone, the left button is a finger."""
        self._connection.record("hold", what, down)
        if down:
            self.held.add(what)
        else:
            self.held.discard(what)
        self._connection.catch_up()
        if what is Button.LEFT and self._window.shape.phone:
            self._touch("Start" if down else "End", *self.pointer)
            return
        if self._dragged_from:
            self._hold_in_drag(what, down)
            return
        if what == "escape":
            self._escape(down)
            return
        if down and not self.locked:
            time.sleep(max(0.0, self._escaped + RELOCK_SECONDS - time.monotonic()))
            if what is Button.LEFT:
                self._drag.before_press()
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
        shape = self._window.shape
        target = (min(max(round(x), 1), shape.width - 2), min(max(round(y), 1), shape.height - 2))
        if target == self.pointer or self.locked:
            return
        self._connection.pointer = target
        if shape.phone:
            if Button.LEFT in self.held:
                self._touch("Move", *target)
        elif self._drag.under_way:
            self._drag.move()
        elif not self._dragged_from:
            self._device.move_to(*target)
            self._connection.await_input("pointermove")
            if Button.LEFT in self.held and self._drag.begin_if_asked():
                self._dragged_from = target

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
        self._touch(phase, x, y)

    def gamepad(self, control: str, value: float) -> None:
        """Sets a button (0 to 1) or an axis (-1 to 1; right and down are positive), and connects the gamepad."""
        self._connection.record("gamepad", control, value)
        self._connection.call("setGamepad", (*GAMEPAD_BUTTONS, *GAMEPAD_AXES).index(control), value)

    def connect_gamepad(self, on: bool) -> None:
        self._connection.record("connect_gamepad", on)
        self._connection.call("connectGamepad", on)

    def set_window(self, window: str) -> None:
        """Changes the window to one that `parse_window` reads, until the game is opened afresh."""
        shape = parse_window(window)
        self._connection.record("set_window", window)
        self._connection.catch_up()
        self.fit_window(shape)
        self._connection.call("resized")

    def fit_window(self, shape: WindowShape) -> None:
        """Changes the window, with nothing on the tape."""
        if shape != self._window.shape:
            if _outer_size(shape) != _outer_size(self._window.shape):
                self._device.resize(*_outer_size(shape))
            self._window.reshape(shape)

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

    def _touch(self, phase: Literal["Start", "Move", "End"], x: float, y: float) -> None:
        self._window.allow_touch(True)
        scale = self._connection.call("pageScale") or 1
        with suppress(PageLeftError):
            points = [] if phase == "End" else [{"x": x / scale, "y": y / scale}]
            self._connection.probe.send("Input.dispatchTouchEvent", type=f"touch{phase}", touchPoints=points)
        self._connection.call("touched")

    def _hold_in_drag(self, what: str | Button, down: bool) -> None:
        """The page hears no key or button during a drag. Esc gives the drag up, and the left button's release drops."""
        if what == "escape":
            self._drag.end(drop=False)
        elif what is Button.LEFT:
            self._drag.end(drop=True)
            self._device.button(Button.LEFT, False)
            self._connection.await_input("pointerup")
            if self.pointer != self._dragged_from:
                self._device.move_to(*self.pointer)
                self._connection.await_input("pointermove")
            self._dragged_from = None
        elif isinstance(what, Button):
            self._device.button(what, down)
        else:
            self._device.key(what, down)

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


def _outer_size(shape: WindowShape) -> tuple[int, int]:
    """The size of the browser's own window, in whose corner a smaller page lies."""
    return max(shape.width, DESKTOP.width), max(shape.height, DESKTOP.height)
