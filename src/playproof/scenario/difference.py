"""Finds the first frame at which two versions of a game look different, when both are given the same input."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np

from playproof.browser.tape import Tape
from playproof.player.findings import Shot
from playproof.player.pictures import changed, decode
from playproof.scenario.playback import GameSetup
from playproof.scenario.replaying import pictures_at
from playproof.scenario.runner import GameRunner
from playproof.scenario.steps import Scenario
from playproof.scenario.worker import BrowserWorker

# A picture costs as much as a hundred frames, so each round looks at this many, and the next looks between two of them.
PICTURES_A_ROUND = 12
OUTLINE_COLOUR, OUTLINE_MARGIN = (255, 0, 255), 8


@dataclass(frozen=True)
class Comparison:
    """What came of giving two versions one scenario's input."""

    detail: str
    frame: int | None = None
    shots: tuple[Shot, ...] = ()


@dataclass(frozen=True)
class _Play:
    """A scenario as the new version played it."""

    scenario: Scenario
    seed: int
    tape: Tape
    ends: tuple[int, ...]
    """The frame at which each line that was played ended."""


def compare_versions(old: GameSetup, new: GameSetup, scenario: Scenario, seed: int) -> Comparison:
    """Raises `GameStoppedError` if either freezes. A difference that is gone again by the next picture is missed."""
    with GameRunner(old, 1) as before, GameRunner(new, 1) as after, ThreadPoolExecutor(1) as thread:
        play = after.run(partial(_play, scenario=scenario, seed=seed))
        last = sum(entry for entry in play.tape if isinstance(entry, int))
        alike, unlike, pair = 0, last + 1, None
        while unlike - alike > 1:
            count = min(PICTURES_A_ROUND, unlike - alike - 1)
            frames = [alike + (unlike - alike - 1) * n // count for n in range(1, count + 1)]
            order = partial(_pictures, play=play, frames=frames)
            earlier = thread.submit(before.run, order)
            now = after.run(order)
            for frame, was in earlier.result().items():
                if changed(was, now[frame]).any():
                    unlike, pair = frame, (was, now[frame])
                    break
                alike = frame
        if not pair:
            return Comparison(f"It looks as the baseline does, in {count} pictures up to frame {last:,}.")
        if changed(pair[0], before.run(partial(_pictures, play=play, frames=[unlike]))[unlike]).any():
            return Comparison(f"The baseline differs from itself at frame {unlike:,}, so it cannot be compared.")
    return _side_by_side(play, unlike, *pair)


def _play(worker: BrowserWorker, scenario: Scenario, seed: int) -> _Play:
    performer = worker.open(seed, scenario)
    outcomes = performer.perform(scenario.steps)
    performer.come_back()
    return _Play(scenario, seed, list(performer.player.tab.tape), tuple(outcome.ended for outcome in outcomes))


def _pictures(worker: BrowserWorker, play: _Play, frames: Sequence[int]) -> dict[int, bytes]:
    tab = (worker.performer or worker.open(play.seed, play.scenario)).player.tab
    tab.tape[:] = play.tape
    return pictures_at(tab, frames)


def _side_by_side(play: _Play, frame: int, was: bytes, now: bytes) -> Comparison:
    left, top, width, height = cv2.boundingRect(changed(was, now).astype(np.uint8))
    step = next(step for step, end in zip(play.scenario.steps, play.ends, strict=False) if end >= frame)
    detail = (
        f"It first looks different at frame {frame:,}, by the end of line {step.line}, `{step.source}`, "
        f"within {width} by {height} pixels at {left} {top}."
    )
    shots = []
    for caption, jpeg in (("The baseline", was), ("Now", now)):
        box = (left - OUTLINE_MARGIN, top - OUTLINE_MARGIN, width + 2 * OUTLINE_MARGIN, height + 2 * OUTLINE_MARGIN)
        outlined = cv2.rectangle(decode(jpeg).copy(), box, OUTLINE_COLOUR, 3)
        shots.append(Shot(f"{caption}, at frame {frame:,}", cv2.imencode(".jpg", outlined)[1].tobytes()))
    return Comparison(detail, frame, tuple(shots))
