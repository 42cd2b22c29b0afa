"""HTML5 drag and drop.

Once a page begins a drag, Chromium hands it to the desktop, which a private display lacks. So the drag is taken over
here, and moved and dropped through the browser, whose events the page cannot tell from the desktop's.
"""

import math
import time
from contextlib import suppress
from typing import Any, Literal

from playproof.browser.connection import PageConnection
from playproof.browser.probe import PageLeftError

HANDOVER_SECONDS = 2
DOUBLE_CLICK_SECONDS, DOUBLE_CLICK_PIXELS = 0.55, 8


class Drag:
    """The drag that is under way in a page, if there is one."""

    def __init__(self, connection: PageConnection) -> None:
        self._connection = connection
        self._data: dict[str, Any] | None = None
        self._pressed = (0.0, (0, 0))
        connection.probe.on("Input.dragIntercepted", self._take_over)

    @property
    def under_way(self) -> bool:
        return self._data is not None

    def before_press(self) -> None:
        """Chromium begins no drag from a press that it takes, by the real clock, for the second of a double click."""
        (when, where), pointer = self._pressed, self._connection.pointer
        left = when + DOUBLE_CLICK_SECONDS - time.monotonic()
        if left > 0 and math.dist(where, pointer) < DOUBLE_CLICK_PIXELS and self._connection.call("overDraggable"):
            time.sleep(left)
        self._pressed = (time.monotonic(), pointer)

    def begin_if_asked(self) -> bool:
        """After the mouse has moved with its button down, takes over a drag if the page has begun one."""
        if not self._connection.call("dragBegun"):
            return False
        deadline = time.monotonic() + HANDOVER_SECONDS
        while not self.under_way and time.monotonic() < deadline:
            self._connection.call("parsed")
        if self.under_way:
            self._send("dragEnter")
        return self.under_way

    def move(self) -> None:
        # The browser tells an element that the drag has entered it, and only the next time that it is over it.
        self._send("dragOver")
        self._send("dragOver")

    def end(self, *, drop: bool) -> None:
        if self.under_way:
            self._send("drop" if drop else "dragCancel")
            self._data = None

    def _take_over(self, event: dict[str, Any]) -> None:
        self._data = event["data"]

    def _send(self, kind: Literal["dragEnter", "dragOver", "drop", "dragCancel"]) -> None:
        x, y = self._connection.pointer
        with suppress(PageLeftError):
            self._connection.probe.send("Input.dispatchDragEvent", type=kind, x=x, y=y, data=self._data)
        self._connection.call("dragged", kind)
