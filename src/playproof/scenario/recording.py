"""Runs a game at life's pace while a person plays it, and turns what they do into lines, frame for frame."""

import re
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace

from playwright.sync_api import Error

from playproof.browser.clock import FPS, NeedsWebGpuError
from playproof.browser.keys import KEYS
from playproof.browser.session import TabOptions, open_tab
from playproof.browser.tab import Tab
from playproof.browser.window import PageSetup
from playproof.errors import UsageError
from playproof.player.opening import GameOpener
from playproof.processes.job import Alive, Send
from playproof.scenario.parser import LONGEST_SECONDS, parse_scenario
from playproof.scenario.passages import spelt_out
from playproof.scenario.staging import stage_scenario
from playproof.scenario.steps import Form, Scenario, Step
from playproof.scenario.views import Screenshot

# These need nothing to have been measured before the play that led to them.
MARKS = (Form.TEXT, Form.NO_TEXT, Form.IS, Form.BOUND, Form.NO_ERRORS)
PICTURE = "expect picture as it is now"
ONLY_MARKS = 'Mark a text or a number, as in: expect text "You win", or expect number "Lives" is 3.'
MOST_SUGGESTIONS, LONGEST_SUGGESTION = 8, 100


@dataclass(frozen=True)
class RecordingJob:
    options: TabOptions
    open_game: GameOpener
    name: str
    """The saved pictures are named after it."""


@dataclass(frozen=True)
class WindowOpened:
    """A message that the person can play."""


@dataclass(frozen=True)
class FrameBegun:
    """A message that a frame is about to run. It is sent first, since the frame may never end."""

    frames: int
    """How many will then have run since the last line."""


@dataclass(frozen=True)
class RecordedLine:
    """A line of the scenario, with the frames that it takes and the pictures that it names."""

    text: str
    frames: int = 0
    pictures: Mapping[str, bytes] = field(default_factory=dict)


def waits(frames: int) -> list[RecordedLine]:
    """The lines that let so many frames pass."""
    longest = LONGEST_SECONDS * FPS
    lengths = [min(longest, frames - done) for done in range(0, frames, longest)]
    return [RecordedLine(f"wait {length}f", length) for length in lengths]


def _steps(text: str) -> tuple[Step, ...]:
    return parse_scenario(text, "scenario", "The scenario", checks=()).steps


def follow_person(job: RecordingJob, send: Send) -> None:
    try:
        with suppress(Error), open_tab(job.options, lambda: send(Alive())) as tab:  # The window may be closed.
            PlayRecorder(tab, job, send).follow()
    except NeedsWebGpuError:
        follow_person(replace(job, options=replace(job.options, webgpu=True)), send)


class PlayRecorder:
    """The loop that runs a recorded game's frames, and sends a line for each thing that the person does."""

    def __init__(self, tab: Tab, job: RecordingJob, send: Send) -> None:
        self._tab, self._send = tab, send
        self._name = re.sub(r"""["“”„]""", "", job.name)
        page = PageSetup(job.options.seed, job.options.storage)
        self._performer, _ = stage_scenario(tab, job.open_game, None, Scenario("", ()), page)
        self._written = tab.clock.frame
        """The frame that the lines so far lead to."""
        self._pictures = 0

    def follow(self) -> None:
        tab, codes = self._tab, {key.code: name for name, key in KEYS.items()}
        tab.recorder("take", codes)
        self._send(WindowOpened())
        due = time.monotonic()
        try:
            while True:
                state = tab.recorder("take", codes) or {"lines": [], "asked": None, "paused": False}
                for ago, text in state["lines"]:
                    self._catch_up(tab.clock.frame - ago)
                    self._write(RecordedLine(text))
                if state["asked"] == "finish":
                    return
                if state["asked"]:
                    self._answer(state["asked"], state.get("line", ""))
                elif not state["paused"]:
                    self._send(FrameBegun(tab.clock.frame + 1 - self._written))
                    tab.clock.show()
                due = max(due + 1 / FPS, time.monotonic() - 0.1)
                time.sleep(max(0.0, due - time.monotonic()))
        finally:
            self._catch_up(tab.clock.frame)

    def _catch_up(self, frame: int) -> None:
        for line in waits(frame - self._written):
            self._write(line)

    def _write(self, line: RecordedLine) -> None:
        if line.text.startswith("wheel"):
            line = replace(line, frames=1)
        self._written += line.frames
        self._send(line)

    def _answer(self, asked: str, text: str) -> None:
        tab = self._tab
        self._catch_up(tab.clock.frame)
        if asked == "reload":
            self._play("reload")
            return
        note = ""
        if asked == "mark":
            tab.recorder("prompt", None)
            note = self._mark(text.strip())
        shown = dict.fromkeys(" ".join(item.text.split()) for item in spelt_out(tab.view.words()))
        texts = [
            f'expect text "{each}"'
            for each in shown
            if len(each) <= LONGEST_SUGGESTION and not re.search('["“”„]', each)
        ]
        tab.recorder("prompt", [PICTURE, *texts[:MOST_SUGGESTIONS]], note)

    def _mark(self, text: str) -> str:
        if text == PICTURE:
            self._pictures += 1
            name, jpeg = f"{self._name}-{self._pictures}.jpg", Screenshot.take(self._tab, 0).jpeg
            self._write(
                RecordedLine(f'expect picture like "{name}"', self._tab.clock.frame - self._written, {name: jpeg})
            )
            return "Marked."
        try:
            if _steps(text)[0].form not in MARKS:
                return ONLY_MARKS
        except UsageError:
            return ONLY_MARKS
        return (
            "Marked, and it holds." if self._play(text) else "Marked. It does not hold, so the scenario will fail here."
        )

    def _play(self, text: str) -> bool:
        """As a replay will, so that it takes the same frames."""
        [outcome] = self._performer.perform(_steps(text))
        self._write(RecordedLine(text, outcome.ended - outcome.began))
        return bool(outcome.holds)
