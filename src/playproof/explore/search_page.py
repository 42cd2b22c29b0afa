"""The page in which the search plays: input is imitated, and drawing is noted and not done. Nothing here is a proof."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from typing import Any

from playproof.browser.added_script import MARK, AddedScript, FrozenError
from playproof.browser.keys import KEYS
from playproof.browser.screen import Item, ItemKind, Screen
from playproof.browser.tab import Tab
from playproof.errors import HarnessError
from playproof.explore.coverage import Coverage
from playproof.explore.inputs import NEW_PAGE, Inputs, Point, after, frames_of, joined, up_to
from playproof.explore.scenes import Scene, Text, Texts, Thing, Trace
from playproof.explore.work import Work

SCRIPTS = ("shared", "pen", "p5", "three", "markup", "scene", "events", "tracking", "policies", "iframes", "play")
# A frame that takes this long is suspected of never ending. Only real play can show that it does not.
FROZEN_SECONDS = 20
KEY_EVENTS = frozenset({"keydown", "keyup", "keypress"})
RELOAD = ("reload",)


@dataclass(frozen=True)
class Thrown:
    """An error, and input that ends as the game throws it."""

    message: str
    inputs: Inputs


@cache
def _script(imports: bool) -> str:
    given = {"mark": MARK, "imports": imports, "codes": {name: key.code for name, key in KEYS.items()}}
    parts = (files(__package__).joinpath("page", f"{name}.js").read_text(encoding="utf-8") for name in SCRIPTS)
    opening = f"const probe = globalThis.__playproof, search = probe.search = {json.dumps(given)};"
    return "\n".join(["if (globalThis.__playproof) { (() => {", opening, *parts, "})(); }"])


class SearchPage:
    """A game under the search. It goes to a state by playing on if it can, and else by opening the game afresh."""

    _script: AddedScript
    _frame: int

    def __init__(self, tab: Tab, *, imports: bool) -> None:
        """A game that `imports` modules as it runs needs the browser to have a turn in every frame."""
        self._imports = imports
        self.tab, self.work = tab, Work()
        self._coverage: Coverage | None = None
        self.at: Inputs | None = None
        """The input since the game was opened. None if the page is of no more use."""
        self.thrown: dict[str, Thrown] = {}
        """Each kind of error, with the shortest input that brought it."""
        self.heard: set[str] = set()
        """The kinds of event that the game listens for."""
        self.claimed: set[str] = set()
        """The keys whose usual effect in a browser the game prevents."""
        self.scrolls = False
        """Whether the page is taller than the window."""
        self.unfocused: Point | None = None
        """Where to click, if the game is in a frame that has not got the keyboard."""
        self.frozen_by: Inputs | None = None
        """Input after which a frame did not end."""
        self.paints = False
        """Whether the game reads its own pixels, so that they have to be painted."""
        self._traces: dict[tuple[Inputs, Inputs], Trace] = {}
        self._forget_page()

    @contextmanager
    def lent(self, coverage: Coverage | None = None) -> Iterator[None]:
        """Has the tab for the search. What the game throws meanwhile stays out of its log. Open it again afterwards."""
        tab, log = self.tab, self.tab.traffic.log
        tab.traffic.forget()
        tab.window.prepare(replace(tab.window.setup, exact=True))
        with tab.added_script(_script(self._imports)) as self._script:
            self.at, self._coverage = None, coverage
            if coverage:
                coverage.start(self._script)
            yield
            if coverage:
                coverage.stop(self._script)
        tab.traffic.log = log

    def go(self, inputs: Inputs) -> None:
        rest = None if self.at is None else after(inputs, self.at)
        if rest is None:
            self._open()
            rest = joined(inputs)
        while rest and self.at is not None:
            if rest[0] == RELOAD:
                self.tab.reload()
                self._forget_page()
                self.at, rest = (*self.at, RELOAD), rest[1:]
                continue
            part = rest[: rest.index(RELOAD)] if RELOAD in rest else rest
            answer = self.order("repeat", part, tape=part)
            rest = rest[answer.get("done", len(part)) :]
            rest = rest[1:] if rest[:1] == (NEW_PAGE,) and answer["left"] else rest

    def trace(self, start: Inputs, inputs: Inputs, twin: Trace | None = None) -> Trace:
        """The frames of `inputs`, when they follow `start`. It ends soon after it has parted from `twin`."""
        start, inputs = joined(start), joined(inputs)
        for (began, played), trace in self._traces.items():
            if began == start and (
                played == inputs or (len(trace.digests) >= frames_of(inputs) and after(played, inputs) is not None)
            ):
                return trace.first(frames_of(inputs))
        self.go(start)
        activity, painted = self._activity, self.paints
        answer = self.order("compare", inputs, tape=inputs, twin=twin and twin.digests)
        if self.paints != painted:
            self._traces.clear()
            return self.trace(start, inputs, twin)
        scenes = tuple(
            Scene(self.texts(each["texts"]), tuple(Thing(*thing) for thing in each["things"]), *each["view"])
            for each in answer.get("scenes", ())
        )
        self.work.add({"scenes": len(answer.get("digests", ()))})
        locked, busy = answer.get("locked", False), self._activity != activity
        left = self.at if answer["left"] else None
        trace = self._traces[start, inputs] = Trace(tuple(answer.get("digests", ())), scenes, locked, left, busy)
        return trace

    def repeats(self, start: Inputs, inputs: Inputs) -> bool:
        """Whether the same input gives the same frames on a fresh page."""
        first = self.trace(start, inputs)
        self._traces, self.at = {key: each for key, each in self._traces.items() if key[0] != joined(start)}, None
        return self.trace(start, inputs).parts_from(first) is None

    def screen(self, inputs: Inputs, scene: Scene) -> Screen:
        """The page's controls after this input, with the texts of a scene."""
        self.go(inputs)
        screen = self.tab.view.screen()
        painted = (text.item for text in scene.texts if text.item.kind is ItemKind.PAINTED)
        return replace(screen, items=(*(item for item in screen.items if item.kind is not ItemKind.PAINTED), *painted))

    def texts(self, numbers: list[int]) -> Texts:
        return tuple(self._texts[number] for number in numbers)

    def order(self, name: str, planned: Inputs = (), /, **given: object) -> dict[str, Any]:
        """Has the page carry out an order of `play.js`. `planned` is its input, unless the page chooses that."""
        if self.left_page:
            self._forget_page()
        call = f"globalThis.__playproof.search.order({json.dumps(name)}, {json.dumps(given)}), true"
        if self.at is None or not self._script.evaluate(call):  # A link has led away from the game.
            self.at = None
            return {"left": True}
        try:
            answer: dict[str, Any] = json.loads(self._script.await_answer(FROZEN_SECONDS))
        except FrozenError:
            answer = self._last_words()
        if "failure" in answer:
            raise HarnessError(f"The explorer's own page code failed: {answer['failure']}")
        self._absorb(answer, planned)
        return answer

    def _last_words(self) -> dict[str, Any]:
        """The stop may take the next script in place of the one that never ended."""
        report = "globalThis.__playproof.search.report()"
        answer: dict[str, Any] | None = self._script.evaluate(report) or self._script.evaluate(report)
        return (answer or {"failure": "it stopped answering."}) | {"frozen": True}

    def _absorb(self, answer: dict[str, Any], planned: Inputs) -> None:
        assert self.at is not None
        began, ran = frames_of(self.at) - self._frame, answer["frame"] - self._frame
        made = planned or tuple(entry if isinstance(entry, int) else tuple(entry) for entry in answer["taped"])
        if answer["left"]:
            made = made[: answer["done"]] if "done" in answer else _until_leaving(made, ran)
        elif answer.get("parted"):
            made = up_to(made, ran)
        self.at = joined((*self.at, *made))
        answer |= {"began": began, "inputs": (*self.at, NEW_PAGE) if answer["left"] else self.at}
        for kind, text, x, y, width, height, phrase in answer["texts"]:
            self._texts.append(Text(Item(ItemKind(kind), text, "", x, y, width, height), phrase))
        for error in answer["errors"]:
            thrown = Thrown(error["message"], up_to(self.at, began + error["frame"] + 1))
            known = self.thrown.get(error["kind"])
            if not known or frames_of(thrown.inputs) < frames_of(known.inputs):
                self.thrown[error["kind"]] = thrown
        self.heard.update(answer["heard"])
        self.claimed.update(name for name, key in KEYS.items() if key.code in answer["claimed"])
        self.scrolls |= answer["scrolls"]
        self.unfocused = answer["unfocused"]
        self.work.add({"orders": 1, "frames": ran} | answer["work"])
        self._frame, self._activity = answer["frame"], answer["activity"]
        if answer.get("frozen"):
            self.frozen_by, self.at = self.frozen_by or up_to(self.at, began + self._frame + 2), None
        elif answer["readsPixels"] and not self.paints:
            self.paints, self.at = True, None
        elif answer["left"]:
            self.at, self.left_page = (*self.at, NEW_PAGE), True
            self._script.await_downloads()

    def new_code(self) -> int:
        """How many blocks of the game's code have run for the first time, since this was last asked."""
        if not self._coverage:
            return 0
        blocks, functions = self._coverage.take(self._script)
        self.work.add({"functionsCovered": functions})
        return blocks

    def _open(self) -> None:
        self.tab.open()
        self._forget_page()
        self.at = ()
        self.work.add({"loads": 1})
        if self.paints:
            self._script.evaluate("globalThis.__playproof.search.paints = true")

    def _forget_page(self) -> None:
        self._texts: list[Text] = []
        self._frame = self._activity = 0
        self.left_page = False
        """Whether the last order ended with the game going to another page."""


def _until_leaving(inputs: Inputs, frames: int) -> Inputs:
    """The input up to a frame, and the actions straight after it, one of which may be what left the page."""
    rest = after(inputs, done := up_to(inputs, frames)) or ()
    return (*done, *rest[: next((index for index, entry in enumerate(rest) if isinstance(entry, int)), len(rest))])
