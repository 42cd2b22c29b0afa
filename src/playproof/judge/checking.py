"""Plays the suite on a game that is to be judged."""

from dataclasses import dataclass

from playproof.check.results import CheckRequest, CheckResult
from playproof.check.runner import run_check
from playproof.runs.writer import RunWriter
from playproof.scenario.playback import GameSetup
from playproof.suites.table import ALL_CHECK_IDS


@dataclass(frozen=True)
class SuiteResult:
    """A finished check, and the path of the child run that holds it."""

    path: str
    result: CheckResult


def check_once(run: RunWriter, setup: GameSetup, name: str, seed: int, *, only_start: bool = False) -> SuiteResult:
    """Checks the game in a child run, unless the run already holds a finished check of this name and seed."""
    game, subject = setup.game, f"{name}, seed {seed}"
    for child in run.run.children():
        if child.header.subject == subject and (result := CheckResult.read(child)):
            return SuiteResult(child.path.relative_to(run.path).as_posix(), result)
    request = CheckRequest(
        game=str(game.folder / game.entry) if game.folder else game.entry,
        suite=setup.suite,
        seed=seed,
        input=setup.input,
        skip=tuple(each for each in ALL_CHECK_IDS if each not in ("loads", "starts")) if only_start else (),
    )
    with run.child("check", subject, request) as writer:
        result = run_check(writer, request, setup.settings, found=game)
    return SuiteResult(writer.path.relative_to(run.path).as_posix(), result)
