"""Our code in the page: puts it there, and calls it."""

import json
from collections.abc import Callable
from importlib.resources import files
from typing import Any

from playwright.sync_api import CDPSession, Error

from playproof.browser.libraries import CDN_URL, EXACT_URL
from playproof.browser.screen import SCREEN_SCRIPTS
from playproof.errors import HarnessError

# In the order in which they need each other.
SCRIPTS = (
    "pending",
    "integrity",
    "clock",
    "workers",
    "input",
    "clicks",
    "drag",
    "gamepad",
    "matrices",
    "shaders",
    "camera",
    "depth",
    "geometry",
    "webgl",
    "frames",
    "three",
    "gpu_depth",
    "webgpu",
)
READERS = (*SCREEN_SCRIPTS, "elements", "sound", "window")
SEARCH_FRAME = "playproof-search"
"""A frame of this name counts as a page of its own, whose host steps it."""
NAVIGATED = ("context was destroyed", "target navigated", "Cannot find", "Promise was collected", "Not attached")


class PageLeftError(Exception):
    """The page went to another address during a call."""


def _read(name: str) -> str:
    return files("playproof.browser").joinpath("page", f"{name}.js").read_text(encoding="utf-8")


def worker_prelude(seed: int) -> str:
    return f"(() => {{ const seed = {seed};\n{_read('random')}\n{_read('in_worker')}}})();\n"


def page_script(seed: int, fps: float, *, emulate_lock: bool, fine: bool, exact: bool, recording: bool) -> str:
    """Each file is a block that shares only `probe`. Frames inside the page keep the real clock."""
    names = ["random"]
    if emulate_lock:
        names.append("lock")
    names += [*SCRIPTS, *READERS]
    if recording:
        names += ["recorder", "marker"]
    names.append("repeat")  # Last, so that it hears only the keys that reach the game.
    given = {"seed": seed, "fine": fine, "exact": exact, "workerPrelude": worker_prelude(seed), "probe": {}}
    given["fps"] = fps
    given["libraries"] = {"any": CDN_URL.pattern, "exact": EXACT_URL.pattern}
    constants = f"const {{ {', '.join(given)} }} = {json.dumps(given)};"
    publish = "Object.defineProperty(globalThis, '__playproof', { value: probe });"
    wanted = f"globalThis === top || name === '{SEARCH_FRAME}'"
    return "\n".join([f"if ({wanted}) {{ (() => {{", constants, *map(_read, names), publish, "})(); }"])


class Probe:
    """Our code in a page, called by the DevTools protocol: Playwright's `evaluate` would count as a user's gesture."""

    def __init__(self, session: CDPSession, alive: Callable[[], None]) -> None:
        self._session = session
        self._alive = alive

    def call(self, function: str, *arguments: object) -> Any:
        expression = f"globalThis.__playproof?.{function}(...{json.dumps(arguments)})"
        reply = self.send("Runtime.evaluate", expression=expression, awaitPromise=True, returnByValue=True)
        if failure := reply.get("exceptionDetails"):
            raise HarnessError(f"The play-tester's own page code failed: {failure['exception'].get('description')}")
        return reply["result"].get("value")

    def on(self, event: str, listener: Callable[[Any], None]) -> None:
        self._session.on(event, listener)

    def send(self, method: str, **parameters: object) -> Any:
        self._alive()
        try:
            return self._session.send(method, parameters)
        except Error as error:
            if any(sign in error.message for sign in NAVIGATED):
                raise PageLeftError from error
            raise
