"""The walk that gives a judge its views of a game."""

from collections.abc import Iterable

from playproof.judge.wording import PROMPTS
from playproof.player.findings import CaptionedPicture
from playproof.proofs.evidence import Trial, TrialRequest
from playproof.proofs.trials import TrialRunner
from playproof.suites import DEFAULT_SUITE
from playproof.suites.table import SUITES

VIEW = "View"
# Degrees. A game whose world ignores the seed is at least seen from other sides.
TURN_PER_SEED = 47


def take_tours(runner: TrialRunner, seeds: Iterable[int]) -> list[Trial]:
    name = SUITES[runner.setup.suite or DEFAULT_SUITE].tour
    tours = {seed: PROMPTS.render(name, view=VIEW, heading=seed * TURN_PER_SEED) for seed in seeds}
    return runner.trials([TrialRequest(scenario=text, seed=seed, fine=True) for seed, text in tours.items()])


def views_of(tour: Trial) -> tuple[CaptionedPicture, ...]:
    """Those of play itself. There are none if the game did not start."""
    return tuple(frame for frame in tour.frames if frame.caption.startswith(VIEW))
