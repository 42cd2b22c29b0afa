"""What a page finds when it loads: our code with its seed, its storage, and the kind of screen."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field

from playproof.browser.clock import FPS
from playproof.browser.probe import Probe, page_script
from playproof.browser.shape import DESKTOP, WindowShape

MOST_FINGERS = 5
PHONE_AGENT = "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/{} Mobile Safari/537.36"
PHONE_HINTS = {"platform": "Android", "platformVersion": "10", "architecture": "", "model": "K", "mobile": True}


@dataclass(frozen=True)
class PageSetup:
    """The conditions under which a page loads."""

    seed: int
    storage: Mapping[str, str] = field(default_factory=dict)
    """What local storage holds when the game is opened afresh."""
    touch: bool = False
    exact: bool = False
    """Each frame runs in one piece, and CSS animations move with it, so that it does not matter how play is divided."""
    shape: WindowShape | None = None
    """The window in which the page loads, in place of the tab's usual one."""


class Window:
    """The browser's window, which gives each new page its `PageSetup`."""

    def __init__(
        self,
        probe: Probe,
        setup: PageSetup,
        *,
        emulate_lock: bool,
        fine: bool,
        recording: bool,
        usual: WindowShape = DESKTOP,
        fps: float = FPS,
    ) -> None:
        self._probe = probe
        self._manner = {"emulate_lock": emulate_lock, "fine": fine, "recording": recording}
        self._touch = False
        self.setup = setup
        self.usual = usual
        """The shape in which the game is opened."""
        self.shape = DESKTOP
        """Its shape now."""
        self.fps = fps
        """The frame rate at which the game is opened."""
        probe.send("Page.enable")
        probe.send("Input.setInterceptDrags", enabled=not recording)  # A person's own desktop carries their drags.
        self._script = self._add_our_code()
        self.allow_touch(setup.touch)

    def prepare(self, setup: PageSetup) -> None:
        """For the pages that are opened from now on."""
        before, self.setup = self.setup, setup
        if (setup.seed, setup.exact) != (before.seed, before.exact):
            self._remove(self._script)
            self._script = self._add_our_code()
        self.allow_touch(setup.touch)

    def allow_touch(self, on: bool) -> None:
        on = on or self.shape.phone
        if on != self._touch:
            self._probe.send("Emulation.setTouchEmulationEnabled", enabled=on, maxTouchPoints=MOST_FINGERS)
            self._touch = on

    @contextmanager
    def filling_storage(self) -> Iterator[None]:
        """For the first load alone: a reload must find what the game has made of it."""
        entries = json.dumps(list(self.setup.storage.items()))
        script = self._add(f"globalThis.__playproof?.fillStorage({entries})") if self.setup.storage else None
        yield
        if script:
            self._remove(script)

    def reshape(self, shape: WindowShape) -> None:
        before, self.shape = self.shape, shape
        if shape.phone != before.phone:  # A phone's scroll bar takes no room, and fades on the real clock.
            self._probe.send("Emulation.setScrollbarsHidden", hidden=shape.phone)
        self._emulate(shape, shape.pixel_ratio)
        if shape.phone != before.phone:
            version = self._probe.send("Browser.getVersion")["product"].split("/")[1]
            phone = {
                "userAgent": PHONE_AGENT.format(version),
                "platform": "Linux armv81",
                "userAgentMetadata": PHONE_HINTS,
            }
            self._probe.send("Emulation.setUserAgentOverride", **(phone if shape.phone else {"userAgent": ""}))
            self.allow_touch(self.setup.touch)

    @contextmanager
    def sized(self, width: int, height: int, *, phone: bool) -> Iterator[None]:
        """Another size to measure the page at, with no input and nothing on the tape."""
        self._emulate(WindowShape(width, height, phone), 1)
        self._probe.call("resized")
        try:
            yield
        finally:
            self._emulate(self.shape, self.shape.pixel_ratio)

    def _emulate(self, shape: WindowShape, pixel_ratio: int) -> None:
        if shape == DESKTOP:
            self._probe.send("Emulation.clearDeviceMetricsOverride")
            return
        turned = shape.phone and shape.width > shape.height
        way = "landscapePrimary" if shape.width > shape.height else "portraitPrimary"
        self._probe.send(
            "Emulation.setDeviceMetricsOverride",
            width=shape.width,
            height=shape.height,
            screenWidth=shape.width,
            screenHeight=shape.height,
            screenOrientation={"type": way, "angle": 90 if turned else 0},
            deviceScaleFactor=pixel_ratio,
            mobile=shape.phone,
        )

    def _add_our_code(self) -> str:
        return self._add(page_script(self.setup.seed, self.fps, exact=self.setup.exact, **self._manner))

    def _add(self, source: str) -> str:
        return str(self._probe.send("Page.addScriptToEvaluateOnNewDocument", source=source)["identifier"])

    def _remove(self, script: str) -> None:
        self._probe.send("Page.removeScriptToEvaluateOnNewDocument", identifier=script)
