"""The functions that `playproof` exports. Each does what the command of its name does, and stores a run."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from playproof.build.result import BuildResult
from playproof.checks.results import CheckRequest, CheckResult
from playproof.config.datafiles import validate
from playproof.config.settings import load_settings
from playproof.operations.check import check_games
from playproof.play.result import PlayResult
from playproof.playtest.scenario.parser import scenario_files
from playproof.runs.listing import Row, list_runs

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
RunSummary = Row


class CheckReport(CheckResult):
    run: Path
    report: Path
    problems: list[str]
    """Each check and scenario that did not pass, with its evidence. It is empty if the game passed everything."""


def check_game(
    game: Place,
    *,
    suite: str | None = None,
    scenarios: Iterable[Place] = (),
    seed: int | None = None,
    input: str | None = None,
    runs: Place | None = None,
) -> CheckReport:
    settings = load_settings(runs=runs, seed=seed, input=input)
    files = [str(file) for given in scenarios for file in scenario_files(Path(given))]
    asked = {"game": str(game), "suite": suite, "scenarios": files} | settings.model_dump(
        include={"seed", "input", "label"}
    )
    [checked] = check_games([validate(asked, CheckRequest, "check_game")], settings, None)
    result = checked.result
    problems = [f"{it.id}: {it.detail}" for it in (*result.checks, *result.scenarios) if it.status != "pass"]
    return CheckReport(**dict(result), run=checked.run.path, report=checked.report, problems=problems)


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
    from playproof.operations.build import Order, start_build

    limits = {"minutes": minutes, "max_turns": max_turns, "max_cost": max_cost}
    settings = load_settings(model=model, base_url=base_url, effort=effort, seed=seed, label=label, runs=runs, **limits)
    return start_build(
        Order(prompt, task, one_shot, requirements=Path(requirements) if requirements else None), settings
    )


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
    max_cost: float | None = None,
    seed: int | None = None,
    label: str | None = None,
    runs: Place | None = None,
) -> PlayResult:
    from playproof.operations.play import Order, start_play

    order = Order(str(level), player, None, difficulty, monsters, observation, decisions)
    settings = load_settings(
        model=model, base_url=base_url, effort=effort, max_cost=max_cost, seed=seed, label=label, runs=runs
    )
    return start_play(order, settings)


def read_runs(runs: Place | None = None) -> list[RunSummary]:
    """Oldest first. A damaged run is left out."""
    return list_runs(load_settings(runs=runs).runs)[0]
