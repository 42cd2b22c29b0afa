"""The walk that gives a judge its views of a game."""

from collections.abc import Iterable

from playproof.judge.wording import PROMPTS
from playproof.player.findings import CaptionedPicture
from playproof.proofs.evidence import Trial, TrialRequest
from playproof.proofs.trial_summary import chosen_frames, frame_sheet
from playproof.proofs.trials import TrialRunner
from playproof.runs.writer import RunWriter
from playproof.suites import DEFAULT_SUITE
from playproof.suites.table import SUITES

VIEW = "View"
# Degrees. A game whose world ignores the seed is at least seen from other sides.
TURN_PER_SEED = 47


def take_tours(runner: TrialRunner, seeds: Iterable[int]) -> list[Trial]:
    name = SUITES[runner.setup.suite or DEFAULT_SUITE].tour
    tours = {seed: PROMPTS.render(name, view=VIEW, heading=seed * TURN_PER_SEED) for seed in seeds}
    return runner.trials([TrialRequest(scenario=text, seed=seed, fine=True) for seed, text in tours.items()])


def sheet_of(run: RunWriter, tour: Trial) -> tuple[str, str]:
    """One picture of the game's first screen and its views, and what each of those is."""
    shown = tour.model_copy(update={"frames": (tour.frames[0], *views_of(tour))})
    captions = (f"{number}: {frame.caption}" for number, frame in enumerate(chosen_frames(shown.frames), 1))
    return frame_sheet(run, shown) or "", "; ".join(captions)


def views_of(tour: Trial) -> tuple[CaptionedPicture, ...]:
    """Those of play itself. There are none if the game did not start."""
    return tuple(frame for frame in tour.frames if frame.caption.startswith(VIEW))
