"""What a page finds when it loads: our code with its seed, its storage, and the kind of screen."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field

from playproof.browser.probe import Probe, page_script

MOST_FINGERS = 5


@dataclass(frozen=True)
class PageSetup:
    """The conditions under which a page loads."""

    seed: int
    storage: Mapping[str, str] = field(default_factory=dict)
    """What local storage holds when the game is opened afresh."""
    touch: bool = False
    exact: bool = False
    """Each frame runs in one piece, and CSS animations move with it, so that it does not matter how play is divided."""


class Window:
    """The browser's window, which gives each new page its `PageSetup`."""

    def __init__(self, probe: Probe, setup: PageSetup, *, emulate_lock: bool, fine: bool, recording: bool) -> None:
        self._probe = probe
        self._manner = {"emulate_lock": emulate_lock, "fine": fine, "recording": recording}
        self._touch = False
        self.setup = setup
        probe.send("Page.enable")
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

    @contextmanager
    def sized(self, width: int, height: int, *, phone: bool) -> Iterator[None]:
        self._probe.send(
            "Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=phone
        )
        self._probe.call("resized")
        yield
        self._probe.send("Emulation.clearDeviceMetricsOverride")

    def _add_our_code(self) -> str:
        return self._add(page_script(self.setup.seed, exact=self.setup.exact, **self._manner))

    def _add(self, source: str) -> str:
        return str(self._probe.send("Page.addScriptToEvaluateOnNewDocument", source=source)["identifier"])

    def _remove(self, script: str) -> None:
        self._probe.send("Page.removeScriptToEvaluateOnNewDocument", identifier=script)
