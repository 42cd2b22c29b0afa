"""What a tab shows: its picture, its words and the shape of its world."""

import base64

import numpy as np

from playproof.browser.clock import TabClock
from playproof.browser.connection import PageConnection
from playproof.browser.probe import PageLeftError
from playproof.browser.screen import Item, ItemKind, Screen
from playproof.browser.view import CameraPose, DepthMap


class TabView:
    """What a player can see and hear. A picture, a depth map and the geometry each take a frame."""

    def __init__(self, connection: PageConnection, clock: TabClock) -> None:
        self._connection = connection
        self._clock = clock

    @property
    def pose(self) -> CameraPose | None:
        """The camera of the latest frame, in a game that has one."""
        return self._clock.pose

    def picture(self, *, redraw: bool = True, without_world: bool = False) -> bytes:
        """A JPEG of the next frame. Without `redraw` no time passes, and WebGL shows its last drawn frame."""
        if redraw:
            self._clock.observe(show=True, withoutWorld=without_world)
        self._connection.catch_up()
        while True:
            try:
                shot = self._connection.probe.send(
                    "Page.captureScreenshot", format="jpeg", quality=85, optimizeForSpeed=True
                )
                return base64.b64decode(shot["data"])
            except PageLeftError:
                self._connection.await_downloads()

    def stage_picture(self) -> bytes:
        """A picture of the game's canvas without the elements over it."""
        self._clock.observe(show=True)
        self._connection.call("showStageAlone", True)
        picture = self.picture(redraw=False)
        self._connection.call("showStageAlone", False)
        return picture

    def depth_map(self, within: float | None = None) -> DepthMap | None:
        """The distances in the next frame, if a WebGL camera draws it. What is not `within` may be left out."""
        found = self._clock.observe(depth=True, within=within).get("depth")
        if not found or not self.pose:
            return None
        distances = np.frombuffer(base64.b64decode(found["distances"]), np.float32)
        return DepthMap(self.pose, distances.reshape(-1, found["width"]))

    def geometry(self) -> set[str]:
        """A name for each upright solid in the next frame, which depends on its vertices and its place."""
        return set(filter(None, self._clock.observe(geometry=True).get("geometry", [])))

    def screen(self) -> Screen:
        found = self._connection.call("screen")
        if not found:
            return Screen()
        items = tuple(Item(**item | {"kind": ItemKind(item["kind"])}) for item in found["items"])
        return Screen(items, found["stage"] and tuple(found["stage"]), found["curtain"])

    def words(self) -> tuple[Item, ...]:
        """Every passage of text in sight, whole. `screen` has only what is needed to find the way through menus."""
        return tuple(Item(**item | {"kind": ItemKind(item["kind"])}) for item in self._connection.call("words") or ())

    def sounds(self) -> int:
        """How many the game has begun since its page loaded."""
        return int(self._connection.call("sounds") or 0)

    def stage_in_view(self) -> float | None:
        """The share of the game's canvas that is within the window. None if it has none."""
        share: float | None = self._connection.call("stageInView")
        return share

    def face_at(self, x: float, y: float) -> float | None:
        """In a world of CSS 3D elements, how many pixels towards the player the nearest face at a point is."""
        nearness: float | None = self._connection.call("faceAt", x, y)
        return nearness

    def scrolled(self) -> float:
        return float(self._connection.call("scrolled") or 0)
