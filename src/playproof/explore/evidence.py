"""Plays what the search has found again, as a scenario, with real input and real drawing. Only this counts."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from playproof.browser.clock import FPS
from playproof.browser.shape import DESKTOP
from playproof.browser.tab import Tab
from playproof.explore.inputs import Inputs, after, frames_of, lines_of, released, up_to
from playproof.player.findings import Finding, Shot
from playproof.player.pictures import clip
from playproof.scenario.parser import parse_scenario
from playproof.scenario.performance import Performer, StepOutcome
from playproof.scenario.steps import Scenario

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
    throws: bool = False
    """The game throws errors, which a scenario that is about something else has to allow."""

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
        tab, log = self.tab, self.tab.traffic.log
        steps, done = list[str](), self.root
        for frame, line in (marks or {}).items():
            steps += [*lines_of(after(up_to(inputs, frame), done) or ()), line]
            done = up_to(inputs, frame + 1)
        steps += [*lines_of(after(released(inputs), done) or ()), *ending]
        settings = [f"seed {tab.window.setup.seed}", *(["allow errors"] if allow_errors and self.throws else [])]
        if tab.window.usual != DESKTOP:
            settings.append(f"window {tab.window.usual}")
        if tab.window.fps != FPS:
            settings.append(f"fps {tab.window.fps:g}")
        text = "".join(f"{line}\n" for line in (*settings, *steps))
        scenario = parse_scenario(text, "scenario", "The explorer's scenario", checks=())
        self.tell(Suspected(text))
        performer, pictures = self.stage(scenario), list[bytes]()
        moment = frames_of(inputs)
        reel = range(max(moment - CLIP_BEFORE, 1), moment + CLIP_AFTER, CLIP_STEP) if self.clips and film else range(0)

        def shoot() -> None:
            if len(pictures) < len(reel):  # An expectation may play the same frames again.
                pictures.append(tab.view.picture(redraw=False))

        tab.clock.filming = (reel, shoot)
        outcomes = performer.perform(scenario.steps)
        tab.clock.step(reel.stop - tab.clock.frame)
        tab.clock.filming = None
        shots = outcomes[-1].shots or (Shot("The end of the play", pictures[-1] if pictures else tab.view.picture()),)
        tab.traffic.log = log
        return Evidence(text, outcomes, shots, clip(pictures, 1000 * CLIP_STEP // FPS) if pictures else None)
