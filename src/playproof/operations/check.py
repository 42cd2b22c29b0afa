"""Checks games, each in a run of its own, and says whether the results are good enough."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from playproof.checks.results import CheckRequest, CheckResult, Status, Verdict
from playproof.checks.runner import read_request, run_check
from playproof.config.settings import Settings
from playproof.errors import UsageError
from playproof.report.page import write_report
from playproof.runs.folder import Run
from playproof.runs.listing import find_run
from playproof.runs.records import score_text
from playproof.runs.writer import Watcher, start_run

HOST = re.compile(r"([a-z0-9]([a-z0-9.-]*[a-z0-9])?|\[[0-9a-f:]+\])(:\d{1,5})?")


@dataclass(frozen=True)
class Checked:
    run: Run
    request: CheckRequest
    result: CheckResult
    report: Path


@dataclass(frozen=True)
class Bar:
    """What a game must reach. With nothing set, that is every check and every scenario."""

    min_score: float | None = None
    baseline: CheckResult | None = None

    def shortfalls(self, result: CheckResult) -> list[str]:
        found = []
        if self.min_score is not None and result.score < self.min_score:
            found.append(f"the score {score_text(result.score, result.score_max)} is below {self.min_score:g}")
        if self.baseline:
            if self.baseline.suite != result.suite:
                return [*found, f"the baseline was checked with the {self.baseline.suite} suite"]
            found += _worse(self.baseline.checks, result.checks) + _worse(self.baseline.scenarios, result.scenarios)
        else:
            required = result.scenarios if self.min_score is not None else (*result.checks, *result.scenarios)
            found += [f"{each.id} is {each.status}" for each in required if each.status is not Status.PASS]
        return found


def _worse(before: Sequence[Verdict], now: Sequence[Verdict]) -> list[str]:
    """`smooth` depends on the machine, so it never counts as having got worse."""
    excused = {verdict.id for verdict in before if verdict.status is not Status.PASS} | {"smooth"}
    return [
        f"{each.id} is now {each.status}" for each in now if each.status is not Status.PASS and each.id not in excused
    ]


def read_baseline(name: str, settings: Settings) -> CheckResult:
    run = find_run(name, settings.runs)
    if result := CheckResult.read(run):
        return result
    raise UsageError(
        f"{run.path} is not a finished check, so it cannot be a baseline. `playproof runs` lists the runs."
    )


def check_games(requests: Sequence[CheckRequest], settings: Settings, watcher: Watcher | None) -> Iterator[Checked]:
    """Every request is read before any game is played."""
    for request in requests:
        read_request(request)
        for host in (host for host in request.allow_hosts if not HOST.fullmatch(host)):
            raise UsageError(f"'{host}' is not a host to allow. Write it as example.com or localhost:3000.")
    for request in requests:
        yield check_game(request, settings, watcher)


def check_game(request: CheckRequest, settings: Settings, watcher: Watcher | None) -> Checked:
    """A run that is interrupted, or ends in a fault, gets its report too."""
    opening = start_run(settings.runs, "check", subject_of(request.game), request, watcher)
    run = None
    try:
        with opening as writer:
            run = writer.run
            result = run_check(writer, request, settings)
    finally:
        report = write_report(run) if run else None
    assert run and report
    return Checked(run, request, result, report)


def subject_of(game: str) -> str:
    if "://" in game:
        return game
    path = Path(game).resolve()
    return path.parent.name if path.stem.lower() == "index" else path.name
