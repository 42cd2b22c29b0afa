"""What a tab shows: its picture, its words and the shape of its world."""

import base64

import cv2
import numpy as np

from playproof.browser.clock import TabClock
from playproof.browser.connection import PageConnection
from playproof.browser.probe import PageLeftError
from playproof.browser.screen import Item, ItemKind, Screen, Sprite
from playproof.browser.tape import Tape
from playproof.browser.view import CameraPose, DepthMap
from playproof.browser.window import Window

QUALITY = 85
# A dialog is answered at once, but a player would have had it before them until their next press, or for this long.
DIALOG_FRAMES = 60


class TabView:
    """What a player can see and hear. A picture, a depth map and the geometry each take a frame."""

    def __init__(self, connection: PageConnection, clock: TabClock, window: Window) -> None:
        self._connection = connection
        self._clock = clock
        self._window = window
        self.watching_things = False
        self._dialog: tuple[str, Tape, int] | None = None
        """The latest dialog's message, with the tape that it came on and the length of that then."""

    @property
    def pose(self) -> CameraPose | None:
        """The camera of the latest frame, in a game that has one."""
        return self._clock.pose

    def picture(self, *, redraw: bool = True, without_world: bool = False, lossless: bool = False) -> bytes:
        """A JPEG of the next frame, or a PNG. Without `redraw` no time passes, and WebGL shows its last drawn frame."""
        if redraw:
            self._clock.observe(show=True, withoutWorld=without_world)
        self._connection.catch_up()
        manner = {"format": "png"} if lossless else {"format": "jpeg", "quality": QUALITY}
        while True:
            try:
                shot = self._connection.probe.send("Page.captureScreenshot", optimizeForSpeed=True, **manner)
                return self._at_window_size(base64.b64decode(shot["data"]), f".{manner['format']}")
            except PageLeftError:
                self._connection.await_downloads()

    def _at_window_size(self, picture: bytes, suffix: str) -> bytes:
        """A phone has several pixels of its own to each of the window's."""
        if self._window.shape.pixel_ratio == 1:
            return picture
        pixels, shape = cv2.imdecode(np.frombuffer(picture, np.uint8), cv2.IMREAD_COLOR), self._window.shape
        assert pixels is not None
        small = cv2.resize(pixels, (shape.width, shape.height), interpolation=cv2.INTER_AREA)
        return cv2.imencode(suffix, small)[1].tobytes()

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
        window = (self._window.shape.width, self._window.shape.height)
        if not found:
            return Screen(window=window)
        items = tuple(Item(**item | {"kind": ItemKind(item["kind"])}) for item in found["items"])
        return Screen(items, found["stage"] and tuple(found["stage"]), found["curtain"], window)

    def words(self) -> tuple[Item, ...]:
        """Every passage of text in sight, whole. `screen` has only what is needed to find the way through menus."""
        found = self._connection.call("words") or ()
        return (*(Item(**item | {"kind": ItemKind(item["kind"])}) for item in found), *self._dialog_in_sight())

    def note_dialog(self, message: str) -> None:
        """Takes the message of an `alert`, a `confirm` or a `prompt`, which `words` then gives for a while."""
        self._dialog = (message, self._connection.tape, len(self._connection.tape))

    def _dialog_in_sight(self) -> tuple[Item, ...]:
        if not self._dialog or self._dialog[1] is not self._connection.tape:
            return ()
        message, tape, came = self._dialog
        frames = sum(entry for entry in tape[came:] if isinstance(entry, int))
        actions = [entry for entry in tape[came:] if not isinstance(entry, int)]
        pressed = any(action.name == "touch" or (action.name == "hold" and action.arguments[1]) for action in actions)
        if not message.strip() or (pressed and frames > DIALOG_FRAMES):
            return ()
        return (Item(ItemKind.DIALOG, message, "", 0, 0, 0, 0),)

    def shows_pictures(self) -> bool:
        """Whether anything in sight may hold text that `words` does not give."""
        return bool(self._connection.call("showsPictures"))

    def watch_things(self, on: bool) -> list[tuple[int, list[Sprite]]]:
        """Starts or stops noting the things in each frame, and gives the frames noted since the last call."""
        self.watching_things = on
        seen = self._connection.call("watchThings", on) or ()
        return [(self._clock.frame - each["ago"], [Sprite(**thing) for thing in each["things"]]) for each in seen]

    def width_in_view(self) -> float:
        """The share of the width of the page's words and controls that the window has room for."""
        return float(self._connection.call("widthInView") or 1)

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
