"""Our code in the page: puts it there, and calls it."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

from playwright.sync_api import CDPSession, Error

from playproof.browser.libraries import CDN_URL, EXACT_URL
from playproof.browser.screen import SCREEN_SCRIPTS
from playproof.errors import HarnessError

# In the order in which they need each other.
SCRIPTS = (
    "pending",
    "work",
    "overdraw",
    "loading",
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
    "audio",
    "audio_params",
    "media",
)
READERS = (*SCREEN_SCRIPTS, "elements", "sound", "window")
# `unpainted` spares the readers too, `repeat` must hear only the keys that reach the game, and `across_frames` wraps
# the calls of all the others.
LAST_SCRIPTS = ("unpainted", "repeat", "iframes", "across_frames")
WORKER_SCRIPTS = ("random", "pending", "clock", "workers", "in_worker")
# A blank page is only passed through. A blank frame may keep its window when it gets an address.
WANTED = "globalThis !== top || location.href !== 'about:blank'"
COMMENT = re.compile(r"\s//.*")
NAVIGATED = ("context was destroyed", "target navigated", "Cannot find", "Promise was collected", "Not attached")


class PageLeftError(Exception):
    """The page went to another address during a call."""


def _read(name: str) -> str:
    return files("playproof.browser").joinpath("page", f"{name}.js").read_text(encoding="utf-8")


def _program(names: Sequence[str], constants: Mapping[str, object]) -> str:
    """Each file is a block that shares only the constants, among them `probe`."""
    given = {**constants, "probe": {}}
    return "\n".join(["(() => {", f"const {{ {', '.join(given)} }} = {json.dumps(given)};", *map(_read, names)])


@cache
def worker_prelude(seed: int) -> str:
    """Our code in a worker. It takes one line, so that the lines of the worker's own script keep their numbers."""
    constants = {"seed": seed, "fps": 60, "exact": False, "workerPrelude": ""}
    worker, service_worker = _program(WORKER_SCRIPTS, constants), _read("in_service_worker")
    code = f"if (globalThis.ServiceWorkerGlobalScope) {service_worker} else {worker}}})();"
    return " ".join(COMMENT.sub("", code).split())


def page_script(seed: int, fps: float, *, emulate_lock: bool, fine: bool, exact: bool, recording: bool) -> str:
    """Our code in a page, and in each frame within it."""
    names = ["random"]
    if emulate_lock:
        names.append("lock")
    names += [*SCRIPTS, *READERS]
    if recording:
        names += ["recorder", "marker"]
    names += LAST_SCRIPTS
    constants = {"seed": seed, "fps": fps, "fine": fine, "exact": exact, "workerPrelude": worker_prelude(seed)}
    constants["libraries"] = {"any": CDN_URL.pattern, "exact": EXACT_URL.pattern}
    publish = "Object.defineProperty(globalThis, '__playproof', { value: probe });"
    return f"if ({WANTED}) {{ {_program(names, constants)}\n{publish}}})(); }}"


class Probe:
    """Our code in a page, called by the DevTools protocol: Playwright's `evaluate` would count as a user's gesture."""

    def __init__(self, session: CDPSession, alive: Callable[[], None]) -> None:
        self._session = session
        self.alive = alive

    def call(self, function: str, *arguments: object) -> Any:
        expression = f"globalThis.__playproof?.{function}(...{json.dumps(arguments)})"
        reply = self.send("Runtime.evaluate", expression=expression, awaitPromise=True, returnByValue=True)
        if failure := reply.get("exceptionDetails"):
            raise HarnessError(f"The play-tester's own page code failed: {failure['exception'].get('description')}")
        return reply["result"].get("value")

    def on(self, event: str, listener: Callable[[Any], None]) -> None:
        self._session.on(event, listener)

    def send(self, method: str, **parameters: object) -> Any:
        self.alive()
        try:
            return self._session.send(method, parameters)
        except Error as error:
            if any(sign in error.message for sign in NAVIGATED):
                raise PageLeftError from error
            raise
