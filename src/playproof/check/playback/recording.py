"""Runs a game at life's pace while a person plays it, and turns what they do into lines, frame for frame."""

import re
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace

from playwright.sync_api import Error

from playproof.browser.keys import KEYS
from playproof.browser.session import TabOptions, open_tab
from playproof.browser.tab import FPS, NeedsWebGpuError, Tab
from playproof.browser.window import PageSetup
from playproof.check.messages import Alive
from playproof.check.playback.takes import read_text_scenario
from playproof.errors import UsageError
from playproof.processes.job import Send
from playproof.scenario.parser import LONGEST_SECONDS
from playproof.scenario.passages import spelt_out
from playproof.scenario.steps import Form, Scenario
from playproof.scenario.views import Screenshot
from playproof.suites.staging import stage_scenario

# These need nothing to have been measured before the play that led to them.
MARKS = (Form.TEXT, Form.NO_TEXT, Form.IS, Form.BOUND, Form.UNTIL_TEXT, Form.UNTIL_NO_TEXT, Form.NO_ERRORS)
PICTURE = "expect picture as it is now"
ONLY_MARKS = 'Mark a text or a number, as in: expect text "You win", or expect number "Lives" is 3.'
MOST_SUGGESTIONS, LONGEST_SUGGESTION = 8, 100


@dataclass(frozen=True)
class Session:
    stage: TabOptions
    name: str
    """The saved pictures are named after it."""


@dataclass(frozen=True)
class Opened:
    """The person can play."""


@dataclass(frozen=True)
class Running:
    """A frame is about to run. It is sent first, since the frame may never end."""

    frames: int
    """How many will then have run since the last line."""


@dataclass(frozen=True)
class Line:
    text: str
    frames: int = 0
    pictures: Mapping[str, bytes] = field(default_factory=dict)


def waits(frames: int) -> list[Line]:
    """The lines that let so many frames pass."""
    longest = LONGEST_SECONDS * FPS
    lengths = [min(longest, frames - done) for done in range(0, frames, longest)]
    return [Line(f"wait {length}f", length) for length in lengths]


def follow_person(session: Session, send: Send) -> None:
    try:
        with suppress(Error), open_tab(session.stage, lambda: send(Alive())) as tab:  # The window may be closed.
            Scribe(tab, session, send).follow()
    except NeedsWebGpuError:
        follow_person(replace(session, stage=replace(session.stage, webgpu=True)), send)


class Scribe:
    def __init__(self, tab: Tab, session: Session, send: Send) -> None:
        self._tab, self._send = tab, send
        self._name = re.sub(r"""["“”„]""", "", session.name)
        stage = session.stage
        self._performer, _ = stage_scenario(tab, None, Scenario("", ()), PageSetup(stage.seed, stage.storage))
        self._written = tab.frame
        """The frame that the lines so far lead to."""
        self._pictures = 0

    def follow(self) -> None:
        tab, codes = self._tab, {key.code: name for name, key in KEYS.items()}
        tab.recorder("take", codes)
        self._send(Opened())
        due = time.monotonic()
        try:
            while True:
                state = tab.recorder("take", codes) or {"lines": [], "asked": None, "paused": False}
                for ago, text in state["lines"]:
                    self._catch_up(tab.frame - ago)
                    self._write(Line(text))
                if state["asked"] == "finish":
                    return
                if state["asked"]:
                    self._answer(state["asked"], state.get("line", ""))
                elif not state["paused"]:
                    self._send(Running(tab.frame + 1 - self._written))
                    tab.show()
                due = max(due + 1 / FPS, time.monotonic() - 0.1)
                time.sleep(max(0.0, due - time.monotonic()))
        finally:
            self._catch_up(tab.frame)

    def _catch_up(self, frame: int) -> None:
        for line in waits(frame - self._written):
            self._write(line)

    def _write(self, line: Line) -> None:
        if line.text.startswith("wheel"):
            line = replace(line, frames=1)
        self._written += line.frames
        self._send(line)

    def _answer(self, asked: str, text: str) -> None:
        tab = self._tab
        self._catch_up(tab.frame)
        if asked == "reload":
            self._play("reload")
        elif asked == "mark":
            tab.recorder("prompt", None)
            note = self._mark(text.strip())
        if asked != "reload":
            shown = dict.fromkeys(" ".join(item.text.split()) for item in spelt_out(tab.words()))
            texts = [
                f'expect text "{each}"'
                for each in shown
                if len(each) <= LONGEST_SUGGESTION and not re.search('["“”„]', each)
            ]
            tab.recorder("prompt", [PICTURE, *texts[:MOST_SUGGESTIONS]], note if asked == "mark" else "")

    def _mark(self, text: str) -> str:
        if text == PICTURE:
            self._pictures += 1
            name, jpeg = f"{self._name}-{self._pictures}.jpg", Screenshot.take(self._tab, 0).jpeg
            self._write(Line(f'expect picture like "{name}"', self._tab.frame - self._written, {name: jpeg}))
            return "Marked."
        try:
            if read_text_scenario(text).steps[0].form not in MARKS:
                return ONLY_MARKS
        except UsageError:
            return ONLY_MARKS
        return (
            "Marked, and it holds." if self._play(text) else "Marked. It does not hold, so the scenario will fail here."
        )

    def _play(self, text: str) -> bool:
        """As a replay will, so that it takes the same frames."""
        [outcome] = self._performer.perform(read_text_scenario(text).steps)
        self._write(Line(text, outcome.ended - outcome.began))
        return bool(outcome.holds)
