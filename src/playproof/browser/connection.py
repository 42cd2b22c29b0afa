"""The connection to a game's page, which the parts of a tab share."""

import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Protocol

from playproof.browser.keys import Button
from playproof.browser.probe import PageLeftError, Probe
from playproof.browser.screen import CENTRE
from playproof.browser.tape import ActionName, Tape, TapedAction
from playproof.browser.traffic import Traffic
from playproof.errors import HarnessError

INPUT_PATIENCE_MS = 2000
# A request that lasts longer is taken for one that is meant to stay open, unless it is for a file from a server.
DOWNLOAD_PATIENCE_SECONDS = 15
SLOWEST_DOWNLOAD_SECONDS = 300


class Device(Protocol):
    """A mouse and keyboard: those of the X server, or those inside the browser."""

    def focus(self) -> None: ...
    def resize(self, width: int, height: int) -> None: ...
    def key(self, name: str, down: bool) -> None: ...
    def button(self, button: Button, down: bool) -> None: ...
    def wheel(self, down: bool) -> None: ...
    def move_to(self, x: int, y: int) -> None: ...
    def move_by(self, dx: int, dy: int) -> None: ...


class PageConnection:
    """Calls to our code in the page. Each first waits for the downloads and the input that are on their way."""

    def __init__(self, probe: Probe, device: Device, traffic: Traffic) -> None:
        self.probe = probe
        self.device = device
        self._traffic = traffic
        self.forget_page()

    def forget_page(self) -> None:
        self.locked = False
        self.pointer = CENTRE
        self.tape: Tape = []
        self._deaf = False
        self._on_its_way: tuple[str, tuple[int, int] | None] | None = None

    def record(self, name: ActionName, *arguments: str | float | Button) -> None:
        self.tape.append(TapedAction(name, arguments))

    def call(self, function: str, *arguments: object) -> Any:
        """None if the page left during the call, or has left for somewhere that is not the game."""
        if self._traffic.in_flight:
            self.await_downloads()
        awaited, self._on_its_way = self._on_its_way, None
        try:
            return self._call_after(*awaited, function, arguments) if awaited else self.probe.call(function, *arguments)
        except PageLeftError:
            self.await_downloads()
            return None

    def await_input(self, event: str, motion: tuple[int, int] | None = None) -> None:
        """Unless the input may take the lock, the wait rides with the next call."""
        self._on_its_way = (event, motion)
        if not self.locked and event != "pointermove":
            self.catch_up()

    def catch_up(self) -> None:
        if self._on_its_way:
            self.call("scrolled")

    def set_locked(self, locked: bool) -> None:
        if self.locked and not locked:
            self.pointer = (CENTRE[0] + 1, -1)  # The browser puts it back where it likes.
        self.locked = locked

    def await_downloads(self) -> None:
        """Waits for the page and its scripts. One that waits on a timer at its top level never fires `load`."""
        began = busy = time.monotonic()
        quiet = 0
        while quiet < 2 and time.monotonic() < busy + DOWNLOAD_PATIENCE_SECONDS:
            if awaited := self._traffic.download_awaited():
                busy = time.monotonic()
                if busy - began > SLOWEST_DOWNLOAD_SECONDS:
                    raise HarnessError(
                        f"{awaited} had not arrived after {SLOWEST_DOWNLOAD_SECONDS} s, so the game could not be "
                        "measured. Check its server and the network."
                    )
            parsed = False
            with suppress(PageLeftError):
                parsed = self.probe.call("parsed") is not False
            quiet = quiet + 1 if parsed and not self._traffic.in_flight else 0
        self._traffic.in_flight.clear()
        if self._traffic.fault:
            raise self._traffic.fault

    def _call_after(self, event: str, motion: Sequence[int] | None, function: str, arguments: Sequence[object]) -> Any:
        """Motion can cross Chromium's own recentring of the pointer, so what did not arrive is sent again."""
        for last in (False, False, False, True):
            # Some input never reaches the page, such as a click on a frame within it. One wait teaches us that.
            patience = 100 if self._deaf else INPUT_PATIENCE_MS
            reply = self.probe.call("afterInput", [event], patience, None if last else motion, function, arguments)
            if not reply or not reply["owed"]:
                break
            motion = reply["owed"]
            self.device.move_by(*reply["owed"])
        if not reply:
            return None
        self._deaf = not reply["got"]
        self.set_locked(reply["locked"])
        return reply.get("value")
