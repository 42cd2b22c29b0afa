"""One game in one browser tab: its clock, its mouse and keyboard, and what it shows."""

import base64
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal, Protocol

import numpy as np
from playwright.sync_api import Error, Page

from playproof.browser.display import HEIGHT, WIDTH
from playproof.browser.keys import Button
from playproof.browser.probe import PageLeftError, Probe
from playproof.browser.screen import CENTRE, Item, ItemKind, Screen
from playproof.browser.traffic import Traffic
from playproof.browser.view import CameraPose, DepthMap
from playproof.browser.window import Window
from playproof.errors import HarnessError

FPS = 60
INPUT_PATIENCE_MS = 2000
# A request that lasts longer is taken for one that is meant to stay open, unless it is for a file from a server.
DOWNLOAD_PATIENCE_SECONDS = 15
SLOWEST_DOWNLOAD_SECONDS = 300
# Chromium refuses the lock for 1.25 s of real time after Esc has ended one.
RELOCK_SECONDS = 1.35

Tape = list[int | Callable[[], object]]
"""What was done, in order: a number of frames that ran, or an input to give again."""


def cut(tape: Tape, frames: int) -> Tape:
    """The tape up to a frame."""
    for index, entry in enumerate(tape):
        if isinstance(entry, int) and (frames := frames - entry) <= 0:
            return [*tape[:index], entry + frames]
    return list(tape)


def with_query(url: str, query: str | None) -> str:
    return f"{url}{'&' if '?' in url else '?'}{query.lstrip('?')}" if query else url


class NeedsWebGpuError(Exception):
    """The game draws with WebGPU, and this browser was not started for that."""


class Device(Protocol):
    def focus(self) -> None: ...
    def key(self, name: str, down: bool) -> None: ...
    def button(self, button: Button, down: bool) -> None: ...
    def wheel(self, down: bool) -> None: ...
    def move_to(self, x: int, y: int) -> None: ...
    def move_by(self, dx: int, dy: int) -> None: ...


@dataclass(frozen=True)
class FrameCost:
    """What a frame cost the game, in milliseconds."""

    computing: float
    waiting: float
    """Time that it spent in a loop, watching the clock."""


class Tab:
    """Nothing in the game moves except during `step`, `picture`, `relief` and `geometry`."""

    def __init__(
        self,
        page: Page,
        probe: Probe,
        device: Device,
        window: Window,
        traffic: Traffic,
        url: str,
        *,
        shows_webgpu: bool,
    ) -> None:
        self._shows_webgpu = shows_webgpu
        self.url = url
        self.traffic = traffic
        self.window = window
        self.context_menus = 0
        self.context_lost = False
        self.work: list[FrameCost] = []
        self._page = page
        self._probe = probe
        self._device = device
        self.held: set[str | Button] = set()
        self._escaped = 0.0
        self.pages_loaded = 0
        page.on("domcontentloaded", self._count_page)
        self._forget_page()

    def _count_page(self, _: Page) -> None:
        self.pages_loaded += 1

    def _forget_page(self) -> None:
        self.pose: CameraPose | None = None
        self.locked = self.lock_wanted = self._deaf = False
        self.frame = self.activity = 0
        self._on_its_way: tuple[str, tuple[int, int] | None] | None = None
        self.pointer = CENTRE
        self.tape: Tape = []
        """Everything done since the page was opened, to do again."""

    def open(self, query: str | None = None) -> int:
        """Loads the game afresh, with empty storage, and gives the HTTP status of its page."""
        if self._page.url != "about:blank":
            for held in sorted(self.held):
                self.hold(held, False)
            self._catch_up()
            origin = self._probe.send("Runtime.evaluate", expression="sessionStorage.clear(), origin")["result"]
            self._page.goto("about:blank")
            self._probe.send("Storage.clearDataForOrigin", origin=origin.get("value", ""), storageTypes="all")
        self._forget_page()
        self.traffic.in_flight.clear()
        self.traffic.sources.clear()
        self._device.move_to(*self.pointer)
        try:
            with self.window.filling_storage():
                response = self._page.goto(with_query(self.url, query), wait_until="commit", timeout=0)
                self._await_downloads()
        except Error as error:
            if "net::" not in error.message:
                raise
            cause = error.message.split("net::")[1].split()[0]
            raise HarnessError(f"Cannot reach {self.url} ({cause}). Start its server, or check the address.") from None
        self._device.focus()
        self._page.bring_to_front()  # Or the first keys go to the browser's own address bar.
        return response.status if response else 200

    def reload(self) -> None:
        """Loads the page again as a player would, with its storage as it is."""
        self.tape.append(self.reload)
        self._catch_up()
        self._page.reload(wait_until="commit", timeout=0)
        self.pose, self.locked = None, False
        self._await_downloads()

    def source(self) -> str:
        """The game's own page and scripts, as far as they have loaded."""
        bodies = []
        for response in list(self.traffic.sources):
            with suppress(Error):
                bodies.append(response.body().decode(errors="replace"))
        return "\n".join(bodies)

    def replay(self, tape: Tape) -> None:
        """Opens the game afresh and does the same again, which leads to the same state."""
        self.open()
        for entry in tape:
            self.step(entry) if isinstance(entry, int) else entry()

    def step(self, frames: int) -> list[CameraPose | None]:
        """Runs frames without drawing them, and gives the camera after each."""
        self.tape.append(max(frames, 0))
        poses: list[CameraPose | None] = []
        while (left := frames - len(poses)) > 0:
            reply = self._call("step", left)
            poses += self._absorb(reply) if reply else [None] * left
            self.frame += 0 if reply else left
        return poses

    def picture(self, *, redraw: bool = True, without_world: bool = False) -> bytes:
        """A JPEG of the next frame. Without `redraw` no time passes, and WebGL shows its last drawn frame."""
        if redraw:
            self._observe(show=True, withoutWorld=without_world)
        self._catch_up()
        while True:
            try:
                shot = self._probe.send("Page.captureScreenshot", format="jpeg", quality=85, optimizeForSpeed=True)
                return base64.b64decode(shot["data"])
            except PageLeftError:
                self._await_downloads()

    def show(self) -> None:
        """Draws the next frame, for a person to see."""
        self._observe(show=True)

    def recorder(self, method: str, *arguments: object) -> Any:
        """Calls the page's recorder, in a tab that was opened for recording."""
        return self._call(f"recorder.{method}", *arguments)

    def stage_picture(self) -> bytes:
        """A picture of the game's canvas without the elements over it."""
        self._observe(show=True)
        self._call("showStageAlone", True)
        picture = self.picture(redraw=False)
        self._call("showStageAlone", False)
        return picture

    def relief(self, within: float | None = None) -> DepthMap | None:
        """The distances in the next frame, if a WebGL camera draws it. What is not `within` may be left out."""
        found = self._observe(depth=True, within=within).get("depth")
        if not found or not self.pose:
            return None
        distances = np.frombuffer(base64.b64decode(found["distances"]), np.float32)
        return DepthMap(self.pose, distances.reshape(-1, found["width"]))

    def geometry(self) -> set[str]:
        """A name for each upright solid in the next frame, which depends on its vertices and its place."""
        return set(filter(None, self._observe(geometry=True).get("geometry", [])))

    def screen(self) -> Screen:
        found = self._call("screen")
        if not found:
            return Screen()
        items = tuple(Item(**item | {"kind": ItemKind(item["kind"])}) for item in found["items"])
        return Screen(items, found["stage"] and tuple(found["stage"]), found["curtain"])

    def words(self) -> tuple[Item, ...]:
        """Every passage of text in sight, whole. `screen` has only what is needed to find the way through menus."""
        return tuple(Item(**item | {"kind": ItemKind(item["kind"])}) for item in self._call("words") or ())

    def sounds(self) -> int:
        """How many the game has begun since its page loaded."""
        return int(self._call("sounds") or 0)

    def stage_in_view(self) -> float | None:
        """The share of the game's canvas that is within the window. None if it has none."""
        share: float | None = self._call("stageInView")
        return share

    def face_at(self, x: float, y: float) -> float | None:
        """In a world of CSS 3D elements, how many pixels towards the player the nearest face at a point is."""
        nearness: float | None = self._call("faceAt", x, y)
        return nearness

    def set_rate(self, fps: float) -> None:
        """From here on, frames come as on a screen of this rate."""
        self.tape.append(lambda: self.set_rate(fps))
        self._call("setRate", fps)

    def set_focus(self, on: bool) -> None:
        """Without the focus the game hears no key, as when the player has gone to another window."""
        self.tape.append(lambda: self.set_focus(on))
        self._call("setFocus", on)

    def calibrate(self) -> float:
        """The milliseconds that a fixed loop takes in this page just now."""
        return float(self._call("calibrate") or 0)

    def pay_in_full(self, on: bool) -> None:
        """While on, an engine is not spared the draws of frames that nobody sees, so `work` is all that it does."""
        self._call("payInFull", on)

    def own_suite(self) -> dict[str, object] | None:
        found: dict[str, object] | None = self._call("ownSuite")
        return found

    def hold(self, what: str | Button, down: bool) -> None:
        """Presses or releases a key or a mouse button."""
        self.tape.append(lambda: self.hold(what, down))
        (self.held.add if down else self.held.discard)(what)
        self._catch_up()
        if what == "escape":
            self._escape(down)
            return
        if down and not self.locked:
            time.sleep(max(0.0, self._escaped + RELOCK_SECONDS - time.monotonic()))
        if isinstance(what, Button):
            self._device.button(what, down)
            self._await_input("pointerdown" if down else "pointerup")
        else:
            self._device.key(what, down)
            self._await_input("keydown" if down else "keyup")

    def wheel(self, down: bool) -> None:
        self.tape.append(lambda: self.wheel(down))
        self._catch_up()
        self._device.wheel(down)
        self._await_input("wheel")

    def move_to(self, x: float, y: float) -> None:
        """Moves a free pointer, as far as the window allows."""
        self.tape.append(lambda: self.move_to(x, y))
        self._catch_up()
        target = (min(max(round(x), 1), WIDTH - 2), min(max(round(y), 1), HEIGHT - 2))
        if target != self.pointer and not self.locked:
            self.pointer = target
            self._device.move_to(*target)
            self._await_input("pointermove")

    def move_by(self, dx: int, dy: int) -> None:
        if not self.locked:
            self.move_to(self.pointer[0] + dx, self.pointer[1] + dy)
        elif dx or dy:
            self.tape.append(lambda: self.move_by(dx, dy))
            self._catch_up()
            self._device.move_by(dx, dy)
            self._await_input("pointermove", (dx, dy))

    def touch(self, phase: Literal["Start", "Move", "End"], x: float, y: float) -> None:
        """One finger. X has no touches to fake, so they enter at the browser, where a page cannot tell."""
        self.tape.append(lambda: self.touch(phase, x, y))
        self._catch_up()
        self.window.allow_touch(True)
        with suppress(PageLeftError):
            points = [] if phase == "End" else [{"x": x, "y": y}]
            self._probe.send("Input.dispatchTouchEvent", type=f"touch{phase}", touchPoints=points)
        self._call("touched")

    def scroll(self, top: float) -> float:
        """Scrolls the page towards `top`, and gives where it got to."""
        self.tape.append(lambda: self.scroll(top))
        self._call("scrollTo", top)
        return self.scrolled()

    def scrolled(self) -> float:
        return float(self._call("scrolled") or 0)

    def offer_context_menu(self) -> None:
        """Under the lock Chromium sends no `contextmenu`, though other browsers may. This sends one, to be counted."""
        self._call("offerContextMenu")
        self.step(1)

    def release_focus(self) -> None:
        self.tape.append(self.release_focus)
        self._call("releaseFocus")

    def _escape(self, down: bool) -> None:
        ends_lock = down and self.locked
        self._device.key("escape", down)
        if ends_lock:
            self._await_input("pointerlockchange")
            self._catch_up()
            self._escaped = time.monotonic()
        elif down:
            self._await_input("keydown")
        else:
            self._call("received", ["keyup"], 100)  # The browser may keep this one too.

    def _await_input(self, event: str, motion: tuple[int, int] | None = None) -> None:
        """Unless the input may take the lock, the wait rides with the next call."""
        self._on_its_way = (event, motion)
        if not self.locked and event != "pointermove":
            self._catch_up()

    def _catch_up(self) -> None:
        if self._on_its_way:
            self._call("scrolled")

    def _set_locked(self, locked: bool) -> None:
        if self.locked and not locked:
            self.pointer = (CENTRE[0] + 1, -1)  # The browser puts it back where it likes.
        self.locked = locked

    def _observe(self, **wanted: float | None) -> dict[str, Any]:
        reply: dict[str, Any] = self._call("observe", wanted) or {}
        frames = len(self._absorb(reply)) if reply else 0
        self.tape.append(frames)
        return reply

    def _absorb(self, reply: dict[str, Any]) -> list[CameraPose | None]:
        if reply["webgpu"] and not self._shows_webgpu:
            raise NeedsWebGpuError
        poses = [CameraPose.from_numbers(numbers) if numbers else None for numbers, _, _ in reply["frames"]]
        self.pose = poses[-1]
        self.frame += len(poses)
        self.work += [FrameCost(computing, waiting) for _, computing, waiting in reply["frames"]]
        self._set_locked(reply["locked"])
        self.lock_wanted, self.activity = reply["lockWanted"], reply["activity"]
        self.context_menus = max(self.context_menus, reply["contextMenus"])
        self.context_lost |= reply["contextLost"]
        return poses

    def _call(self, function: str, *arguments: object) -> Any:
        """None if the page left during the call, or has left for somewhere that is not the game."""
        if self.traffic.in_flight:
            self._await_downloads()
        awaited, self._on_its_way = self._on_its_way, None
        try:
            return (
                self._call_after(*awaited, function, arguments) if awaited else self._probe.call(function, *arguments)
            )
        except PageLeftError:
            self._await_downloads()
            return None

    def _call_after(self, event: str, motion: Sequence[int] | None, function: str, arguments: Sequence[object]) -> Any:
        """Motion can cross Chromium's own recentring of the pointer, so what did not arrive is sent again."""
        for last in (False, False, False, True):
            # Some input never reaches the page, such as a click on a frame within it. One wait teaches us that.
            patience = 100 if self._deaf else INPUT_PATIENCE_MS
            reply = self._probe.call("afterInput", [event], patience, None if last else motion, function, arguments)
            if not reply or not reply["owed"]:
                break
            motion = reply["owed"]
            self._device.move_by(*reply["owed"])
        if not reply:
            return None
        self._deaf = not reply["got"]
        self._set_locked(reply["locked"])
        return reply.get("value")

    def _await_downloads(self) -> None:
        """Waits for the page and its scripts. One that waits on a timer at its top level never fires `load`."""
        began = busy = time.monotonic()
        quiet = 0
        while quiet < 2 and time.monotonic() < busy + DOWNLOAD_PATIENCE_SECONDS:
            if awaited := self.traffic.download_awaited():
                busy = time.monotonic()
                if busy - began > SLOWEST_DOWNLOAD_SECONDS:
                    raise HarnessError(
                        f"{awaited} had not arrived after {SLOWEST_DOWNLOAD_SECONDS} s, so the game could not be "
                        "measured. Check its server and the network."
                    )
            parsed = False
            with suppress(PageLeftError):
                parsed = self._probe.call("parsed") is not False
            quiet = quiet + 1 if parsed and not self.traffic.in_flight else 0
        self.traffic.in_flight.clear()
        if self.traffic.fault:
            raise self.traffic.fault
