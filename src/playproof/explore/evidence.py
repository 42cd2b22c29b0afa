"""Plays what the search has found again, as a scenario, with real input and real drawing. Only this counts."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from playproof.browser.clock import FPS
from playproof.browser.shape import DESKTOP
from playproof.browser.tab import Tab
from playproof.browser.tape import Tape
from playproof.explore.inputs import Inputs, after, frames_of, from_tape, lines_of, released, up_to
from playproof.explore.search_page import SearchPage
from playproof.player.findings import Finding, Shot
from playproof.player.pictures import clip
from playproof.scenario.parser import parse_scenario
from playproof.scenario.performance import Performer, StepOutcome
from playproof.scenario.steps import TOUCHES, Scenario, Step

# A clip has every third frame, from this long before its moment until this long after.
CLIP_STEP, CLIP_BEFORE, CLIP_AFTER = 3, 78, 18


@dataclass(frozen=True)
class Evidence:
    """One real play of a scenario."""

    scenario: str
    outcomes: tuple[StepOutcome, ...]
    shots: tuple[Shot, ...]
    clip: bytes | None

    @property
    def holds(self) -> bool:
        return not self.outcomes[-1].fails

    @property
    def fails_at_end(self) -> bool:
        """Whether all went as foreseen until the last line, and that line plainly does not hold."""
        return self.outcomes[-1].holds is False and self.scenario.endswith(f"{self.outcomes[-1].step.source}\n")

    def finding(self, holds: bool, detail: str) -> Finding:
        return Finding(holds, detail, self.shots, scenario=self.scenario, clip=self.clip)


@dataclass(frozen=True)
class Suspected:
    """A message with the scenario that is about to be played, which is the evidence if the game never answers again."""

    scenario: str


class _LatestPlay(NamedTuple):
    performer: Performer
    tape: Tape
    """Its page is open for as long as this is the tab's tape."""
    touches: bool


@dataclass
class Prover:
    """A player of the search's findings in the real tab."""

    tab: Tab
    stage: Callable[[Scenario], Performer]
    """Opens a fresh page for a scenario."""
    root: Inputs
    """What passes before a scenario's first line."""
    tell: Callable[[object], None]
    clips: bool
    page: SearchPage
    _latest: _LatestPlay | None = None

    def play(
        self,
        inputs: Inputs,
        ending: Sequence[str],
        *,
        allow_errors: bool = True,
        film: bool = True,
        marks: Mapping[int, str] | None = None,
    ) -> Evidence:
        """Plays the input, and then the lines of `ending`. The clip is of the moment between them.

        `marks` are expectations on the way, by their frames. Each must hold at once, and takes a frame of a wait.
        """
        tab, log, marks = self.tab, self.tab.traffic.log, marks or {}
        settings = [f"seed {tab.window.setup.seed}", *(["allow errors"] if allow_errors and self.page.thrown else [])]
        if tab.window.usual != DESKTOP:
            settings.append(f"window {tab.window.usual}")
        if tab.window.fps != FPS:
            settings.append(f"fps {tab.window.fps:g}")

        def scenario_from(done: Inputs) -> tuple[str, Scenario]:
            text = "".join(f"{line}\n" for line in (*settings, *_lines(inputs, done, marks), *ending))
            return text, parse_scenario(text, "scenario", "The explorer's scenario", checks=())

        text, scenario = scenario_from(self.root)
        self.tell(Suspected(text))
        moment = frames_of(inputs)
        reel = range(max(moment - CLIP_BEFORE, 1), moment + CLIP_AFTER, CLIP_STEP) if self.clips and film else range(0)
        looks = () if self.page.paints else (0, *marks, moment)
        unseen = [range(last + CLIP_AFTER, look - CLIP_BEFORE) for last, look in pairwise(looks)]
        first_look = min([*marks, moment - CLIP_BEFORE])
        if earlier := self._performer_on_the_way(inputs, first_look, scenario, is_about_errors=not allow_errors):
            performer, steps = earlier, scenario_from(from_tape(tab.tape))[1].steps
        else:
            performer, steps = self.stage(scenario), scenario.steps
        outcomes, pictures = self._perform(performer, steps, reel, unseen)
        if tab.clock.owes_paint:
            outcomes, pictures = self._perform(performer := self.stage(scenario), scenario.steps, reel, [])
        self._latest = _LatestPlay(performer, tab.tape, scenario.has(*TOUCHES))
        shots = outcomes[-1].shots or (Shot("The end of the play", pictures[-1] if pictures else tab.view.picture()),)
        tab.traffic.log = log
        return Evidence(text, outcomes, shots, clip(pictures, 1000 * CLIP_STEP // FPS) if pictures else None)

    def _performer_on_the_way(
        self, inputs: Inputs, first_look: int, scenario: Scenario, *, is_about_errors: bool
    ) -> Performer | None:
        """That of the latest play, if its page is still open, and this input goes on from what was done there."""
        latest = self._latest
        if is_about_errors or self.page.thrown:  # Only a play from the start shows where an error is thrown.
            return None
        if not latest or latest.tape is not self.tab.tape or latest.touches != scenario.has(*TOUCHES):
            return None
        goes_on = self.tab.clock.frame < first_look and after(inputs, from_tape(self.tab.tape)) is not None
        return latest.performer if goes_on else None

    def _perform(
        self, performer: Performer, steps: Sequence[Step], reel: range, unseen: Sequence[range]
    ) -> tuple[tuple[StepOutcome, ...], list[bytes]]:
        tab, pictures = self.tab, list[bytes]()

        def shoot() -> None:
            if len(pictures) < len(reel):  # An expectation may play the same frames again.
                pictures.append(tab.view.picture(redraw=False))

        tab.clock.leave_unpainted(unseen)
        tab.clock.filming = (reel, shoot)
        outcomes = performer.perform(steps)
        tab.clock.step(reel.stop - tab.clock.frame)
        tab.clock.filming = None
        return outcomes, pictures


def _lines(inputs: Inputs, done: Inputs, marks: Mapping[int, str]) -> Iterator[str]:
    """The steps that follow `done`."""
    for frame, line in marks.items():
        yield from (*lines_of(after(up_to(inputs, frame), done) or ()), line)
        done = up_to(inputs, frame + 1)
    yield from lines_of(after(released(inputs), done) or ())
