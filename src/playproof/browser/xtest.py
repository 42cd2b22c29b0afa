"""A mouse and keyboard at the X server, which the browser cannot tell from hardware."""

import os
from contextlib import suppress

from Xlib import XK, X
from Xlib.display import Display as Connection
from Xlib.error import ConnectionClosedError
from Xlib.ext.xtest import fake_input
from Xlib.xobject.drawable import Window

from playproof.browser.display import Display
from playproof.browser.keys import KEYS, Button
from playproof.errors import HarnessError

BUTTONS = {Button.LEFT: 1, Button.MIDDLE: 2, Button.RIGHT: 3}
WHEEL_UP, WHEEL_DOWN = 4, 5
RELEASES = {X.KeyPress: X.KeyRelease, X.ButtonPress: X.ButtonRelease}


class XTestDevice:
    def __init__(self, display: Display) -> None:
        os.environ["XAUTHORITY"] = str(display.authority)  # python-xlib looks nowhere else.
        self._x = Connection(display.name)
        self._held: set[tuple[int, int]] = set()
        self._x.change_keyboard_control(auto_repeat_mode=X.AutoRepeatModeOff)
        self._x.change_pointer_control(accel=(1, 1), threshold=0)

    def focus(self) -> None:
        """With no window manager nothing else gives the window the focus, and without it the lock is refused."""
        self._window().set_input_focus(X.RevertToParent, X.CurrentTime)
        self._x.sync()

    def release_all(self) -> None:
        """The display outlives a game, and would hand the next one whatever is still held."""
        for release, detail in list(self._held):
            self._send(release, detail)

    def close(self) -> None:
        with suppress(ConnectionClosedError):
            self._x.close()

    def resize(self, width: int, height: int) -> None:
        self._window().configure(width=width, height=height)
        self._x.sync()

    def key(self, name: str, down: bool) -> None:
        code = self._x.keysym_to_keycode(XK.string_to_keysym(KEYS[name].keysym))
        self._send(X.KeyPress if down else X.KeyRelease, code)

    def button(self, button: Button, down: bool) -> None:
        self._send(X.ButtonPress if down else X.ButtonRelease, BUTTONS[button])

    def wheel(self, down: bool) -> None:
        for kind in (X.ButtonPress, X.ButtonRelease):
            self._send(kind, WHEEL_DOWN if down else WHEEL_UP)

    def move_to(self, x: int, y: int) -> None:
        self._send(X.MotionNotify, 0, x, y)

    def move_by(self, dx: int, dy: int) -> None:
        self._send(X.MotionNotify, 1, dx, dy)

    def _window(self) -> Window:
        windows = self._x.screen().root.query_tree().children
        shown = [window for window in windows if window.get_attributes().map_state == X.IsViewable]
        if not shown:
            raise HarnessError("Chromium opened no window on the private display. `playproof doctor` says more.")
        widest: Window = max(shown, key=lambda window: window.get_geometry().width)
        return widest

    def _send(self, kind: int, detail: int, x: int = 0, y: int = 0) -> None:
        self._held.discard((kind, detail))
        if kind in RELEASES:
            self._held.add((RELEASES[kind], detail))
        fake_input(self._x, kind, detail, x=x, y=y)
        self._x.sync()
