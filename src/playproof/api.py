"""The functions that `playproof` exports. Each does what the command of its name does, and stores a run."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from os import PathLike, fspath
from pathlib import Path

from playproof.build.result import BuildResult
from playproof.check.kind import check_games, check_request
from playproof.check.preparing import renew_pictures, screen_options
from playproof.check.results import CheckResult, FirstDifference, Shortened, Status
from playproof.config.settings import load_settings
from playproof.errors import HarnessError, PlayproofError, UsageError
from playproof.play.result import PlayResult
from playproof.proofs.status import ProofStatus, RequirementStatus
from playproof.runs.listing import RunSummary, list_runs

__all__ = [
    "BuildResult",
    "CheckReport",
    "PlayResult",
    "RunSummary",
    "build_game",
    "check_game",
    "play_level",
    "read_runs",
]

Place = str | PathLike[str]


class CheckReport(CheckResult):
    """What `check_game` returns: the verdicts, with the run that holds their evidence."""

    run: Path
    game: str
    task: str | None = None
    """The id of the task whose trials scored it."""
    seed: int
    report: Path
    requirements: tuple[RequirementStatus, ...]
    shrunk: list[Shortened]
    differences: tuple[FirstDifference, ...] = ()
    problems: list[str]
    """Each check, scenario and requirement that fell short, with its evidence. A milestone that no play reached
    is not among them."""


@contextmanager
def _our_errors() -> Iterator[None]:
    """Any failure that is not the caller's mistake is a fault of ours."""
    try:
        yield
    except PlayproofError:
        raise
    except Exception as error:
        raise HarnessError(f"{type(error).__name__}: {error}") from error


@_our_errors()
def check_game(
    game: Place,
    *,
    suite: str | None = None,
    task: str | None = None,
    scenarios: Place | Iterable[Place] = (),
    update_pictures: bool = False,
    window: str | None = None,
    fps: int | None = None,
    explore: float | None = None,
    clips: bool = True,
    shrink: bool = False,
    awkward: bool = True,
    requirements: Place | None = None,
    model: str | None = None,
    base_url: str | None = None,
    effort: str | None = None,
    seed: int | None = None,
    input: str | None = None,
    skip: Iterable[str] = (),
    query: str | None = None,
    allow_hosts: Iterable[str] = (),
    label: str | None = None,
    runs: Place | None = None,
) -> CheckReport:
    settings = load_settings(
        runs=runs, seed=seed, input=input, label=label, model=model, base_url=base_url, effort=effort
    )
    asked = {
        "game": fspath(game),
        "suite": suite,
        "task": task,
        "skip": _words(skip),
        "scenarios": [scenarios] if isinstance(scenarios, str | PathLike) else scenarios,
        "query": query,
        "awkward": awkward,
        "explore": explore,
        "clips": clips,
        "allow_hosts": _words(allow_hosts),
        **screen_options(window, fps),
    }
    request = check_request(asked, settings, "check_game")
    if update_pictures:
        renew_pictures(request, settings)
    required = Path(requirements) if requirements else None
    [checked] = check_games([request], settings, None, required, shrinking=shrink)
    result = checked.result
    verdicts = (*result.binding_checks, *result.scenarios)
    problems = [f"{it.id}: {it.detail}" for it in verdicts if it.status is not Status.PASS]
    problems += [f"{it.id}: {it.detail}" for it in checked.requirements if it.status is not ProofStatus.PROVED]
    return CheckReport(
        **dict(result),
        run=checked.run.path,
        game=checked.request.game,
        task=checked.request.task.id if checked.request.task else None,
        seed=checked.request.seed,
        report=checked.report,
        requirements=checked.requirements,
        shrunk=checked.shrunk,
        problems=problems,
    )


def _words(given: Iterable[str]) -> list[str]:
    return [given] if isinstance(given, str) else list(given)


@_our_errors()
def build_game(
    prompt: str | None = None,
    *,
    model: str | None = None,
    base_url: str | None = None,
    effort: str | None = None,
    task: str | None = None,
    requirements: Place | None = None,
    one_shot: bool = False,
    minutes: float | None = None,
    max_turns: int | None = None,
    max_cost: float | None = None,
    seed: int | None = None,
    label: str | None = None,
    runs: Place | None = None,
) -> BuildResult:
    from playproof.build.kind import BuildOptions, start_build

    limits = {"minutes": minutes, "max_turns": max_turns, "max_cost": max_cost}
    settings = load_settings(model=model, base_url=base_url, effort=effort, seed=seed, label=label, runs=runs, **limits)
    return start_build(
        BuildOptions(prompt, task, one_shot, requirements=Path(requirements) if requirements else None), settings
    )


@_our_errors()
def play_level(
    level: Place,
    *,
    model: str | None = None,
    base_url: str | None = None,
    effort: str | None = None,
    player: str | None = None,
    observation: str = "2i",
    difficulty: str = "normal",
    decisions: int | None = None,
    monsters: bool = True,
    wad: Place | None = None,
    tools: bool = True,
    max_cost: float | None = None,
    seed: int | None = None,
    label: str | None = None,
    runs: Place | None = None,
) -> PlayResult:
    from playproof.play.kind import PlayOptions, start_play

    if model and player not in (None, "model"):
        raise UsageError("Give model or player, not both.")
    options = PlayOptions(
        fspath(level), player, Path(wad) if wad else None, difficulty, monsters, observation, decisions, tools
    )
    settings = load_settings(
        model=model, base_url=base_url, effort=effort, max_cost=max_cost, seed=seed, label=label, runs=runs
    )
    return start_play(options, settings)


@_our_errors()
def read_runs(runs: Place | None = None) -> list[RunSummary]:
    """Oldest first. A damaged run is left out, with a warning."""
    rows, problems = list_runs(load_settings(runs=runs).runs)
    for problem in problems:
        warnings.warn(problem, stacklevel=3)
    return rows
