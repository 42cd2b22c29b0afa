"""Cuts a failing scenario down to the fewest steps that fail in the same way."""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from itertools import islice

from playproof.scenario.playback import GameSetup, Playback, PlaybackRequest
from playproof.scenario.runner import GameRunner
from playproof.scenario.steps import Form, Scenario, Step, StepPrefix, StepRole

Steps = tuple[Step, ...]

MOST_PLAYS = 400
MOST_SECONDS = 10 * 60


@dataclass(frozen=True)
class Shrunk:
    """The shortest failing scenario that was found."""

    scenario: Scenario
    playback: Playback
    """The play of the short scenario."""
    steps_before: int
    plays: int
    finished: bool
    """False if the plays or the time ran out while a step might still have gone."""
    passes_on_good: bool
    """It is known to pass on a version that works, so it fails for want of the feature and not of the steps cut."""


def shrink(
    setup: GameSetup, scenario: Scenario, seed: int | None = None, good: GameSetup | None = None
) -> Shrunk | None:
    """None if the scenario does not fail. `good` is a version on which it passes, and on which the short one must."""
    seed = PlaybackRequest(scenario, seed).seed_in(setup)
    with ExitStack() as stack:
        runner = stack.enter_context(GameRunner(setup))
        [first] = runner.play([PlaybackRequest(scenario, seed, picture=False)])
        if first.holds is not False:
            return None
        control = stack.enter_context(GameRunner(good, 1)) if good else None
        if control and not control.play([PlaybackRequest(scenario, seed, picture=False)])[0].holds:
            control = None
        search = ShrinkSearch(runner, control, scenario, first)
        search.cut(_without)
        search.cut(_as_a_wait)
        search.cut(_without)
        short = scenario.with_steps(search.steps)
        playback = first if first.stopped else runner.play([PlaybackRequest(short, seed)])[0]
    return Shrunk(short, playback, len(scenario.steps), search.plays, not search.is_spent, control is not None)


StepsEdit = Callable[[Steps, dict[int, int]], Steps | None]
"""What to put in place of a run of steps, given the frames that each line took. None if there is nothing to try."""


def _without(_run: Steps, _frames: dict[int, int]) -> Steps:
    return ()


def _as_a_wait(run: Steps, frames: dict[int, int]) -> Steps | None:
    """Some failures need only that time has passed."""
    total = sum(frames.get(step.line, 0) for step in run)
    if len(run) < 2 or not 0 < total <= 600 * 60:
        return None
    return (Step(run[0].line, f"wait {total}f", Form.WAIT, {"TIME": f"{total}f"}),)


class ShrinkSearch:
    """A search that edits ever shorter runs of steps, one on each core, and keeps each edit that fails the same."""

    def __init__(self, runner: GameRunner, control: GameRunner | None, scenario: Scenario, first: Playback) -> None:
        self._runner, self._control, self._scenario, self._latest = runner, control, scenario, first
        self._sign = self._sign_of(first)
        self._deadline = time.monotonic() + MOST_SECONDS
        self._tried: set[tuple[str, ...]] = set()
        self.plays = 1
        last = first.failure.step.line if first.failure else scenario.steps[-1].line
        self.steps = tuple(step for step in scenario.steps if step.line <= last or step.form.role is StepRole.SETTING)
        self._kept = self._needed(first.failure.step if first.failure else None)

    @property
    def is_spent(self) -> bool:
        return self.plays >= MOST_PLAYS or time.monotonic() > self._deadline

    def cut(self, edit: StepsEdit) -> None:
        size = len(self.steps)
        while not self.is_spent:
            if self._keep_first_failure(self._candidates(edit, size)):
                size = min(size, len(self.steps))
            elif size == 1:
                return
            else:
                size = (size + 1) // 2

    def _needed(self, failing: Step | None) -> set[int]:
        """The lines that stay. With no input left, whatever was expected of an input would fail in any game."""
        kept = {step.line for step in self.steps if step.form.role is StepRole.SETTING or step.form is Form.NAME_AT}
        if failing is None:
            return kept
        named = failing.values.get("TEXT")
        kept |= {step.line for step in self.steps if step.form is Form.SCREENSHOT and step.values.get("TEXT") == named}
        if not self._control and failing.form not in (Form.NO_ERRORS, Form.NO_TEXT):
            kept |= {
                step.line
                for step in self.steps
                if step.form in (Form.START, Form.RELOAD) or step.mark is StepPrefix.KEY
            }
            kept |= {step.line for step in [step for step in self.steps if step.form.is_action][-1:]}
        return kept | {failing.line}

    def _candidates(self, edit: StepsEdit, size: int) -> Iterator[Steps]:
        frames = {outcome.step.line: outcome.ended - outcome.began for outcome in self._latest.outcomes}
        loose = [step for step in self.steps if step.line not in self._kept]
        for start in range(0, len(loose), size):
            run = tuple(loose[start : start + size])
            if (instead := edit(run, frames)) is None:
                continue
            gone = {step.line for step in run}
            steps = tuple(sorted([*(s for s in self.steps if s.line not in gone), *instead], key=lambda s: s.line))
            if steps and tuple(step.source for step in steps) not in self._tried:
                yield steps

    def _keep_first_failure(self, candidates: Iterator[Steps]) -> bool:
        while not self.is_spent and (batch := list(islice(candidates, self._runner.size))):
            requests = [
                PlaybackRequest(replace(self._scenario, steps=steps), self._latest.seed, picture=False)
                for steps in batch
            ]
            self.plays += len(requests)
            for request, playback in zip(requests, self._runner.play(requests), strict=True):
                self._tried.add(tuple(step.source for step in request.scenario.steps))
                if self._sign_of(playback) == self._sign and (
                    not self._control or self._control.play([request])[0].holds
                ):
                    self.steps, self._latest = request.scenario.steps, playback
                    return True
        return False

    def _sign_of(self, playback: Playback) -> object:
        """What two failures share if they are the same: the line, and what was seen there, numbers aside."""
        failure = playback.failure
        if failure is None and (threw := next((each.threw for each in playback.outcomes if each.threw), None)):
            return re.sub(r"\d+", "", threw.split("; ")[0])
        if failure is None or failure.holds is None:
            return playback.stopped and playback.detail
        if failure.step.form is Form.NO_ERRORS:
            return failure.step.line, re.sub(r"\d+", "", playback.sight.threw.split("; ")[0])
        return failure.step.line, None if self._control else re.sub(r"-?\d[\d,.]*", "", failure.detail)
