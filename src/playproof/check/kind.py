"""Checks games, each in a run of its own, and says whether the results are good enough."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from playproof.browser.game import BUILD_FOLDERS, locate_game
from playproof.check.playback.shrinking import shrink
from playproof.check.playback.takes import GameSetup
from playproof.check.results import CHECK_IDS, CheckRequest, CheckResult, Shortened, Status, Verdict
from playproof.check.runner import GAME_FOLDER, read_request, run_check
from playproof.config.settings import Settings
from playproof.errors import UsageError
from playproof.proofs.status import ProofStatus, RequirementStatus, requirement_statuses
from playproof.results.report.page import write_report
from playproof.runs.folder import Run
from playproof.runs.listing import find_run
from playproof.runs.records import score_text
from playproof.runs.writer import RunWriter, Watcher, start_run
from playproof.scenario.notes import notes_beside, read_notes
from playproof.scenario.parser import SUFFIX
from playproof.suites.suites import CHECKS

Sequel = Callable[[RunWriter, CheckRequest, CheckResult, GameSetup], None]
HOST = re.compile(r"([a-z0-9]([a-z0-9.-]*[a-z0-9])?|\[[0-9a-f:]+\])(:\d{1,5})?")


@dataclass(frozen=True)
class CheckedGame:
    run: Run
    request: CheckRequest
    result: CheckResult
    report: Path

    @property
    def requirements(self) -> tuple[RequirementStatus, ...]:
        return requirement_statuses(self.run)

    @property
    def unproved(self) -> list[str]:
        return [f"{each.id} is {each.status}" for each in self.requirements if each.status is not ProofStatus.PROVED]

    @property
    def shrunk(self) -> list[Shortened]:
        return self.run.events(Shortened)


@dataclass(frozen=True)
class Extras:
    """What may follow a check."""

    shrink: bool = False
    requirements: Path | None = None


@dataclass(frozen=True)
class PassMark:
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


def check_games(
    requests: Sequence[CheckRequest], settings: Settings, watcher: Watcher | None, extras: Extras | None = None
) -> Iterator[CheckedGame]:
    """Every request is read before any game is played."""
    extras = extras or Extras()
    requests = [_with_notes(request) for request in requests]
    for request in requests:
        _, scenarios = read_request(request)
        checks = set(CHECK_IDS[request.suite] if request.suite else CHECKS) - set(request.skip)
        if not checks and not scenarios and not extras.requirements:
            raise UsageError(
                "There is nothing to check: every check is left out, and there is no scenario. Add --scenario FILE."
            )
        for host in (host for host in request.allow_hosts if not HOST.fullmatch(host)):
            raise UsageError(f"'{host}' is not a host to allow. Write it as example.com or localhost:3000.")
    with ExitStack() as stack:
        after: list[Sequel] = [_shrink_failures] * extras.shrink
        if extras.requirements:
            after.append(stack.enter_context(_proving(extras.requirements, settings, watcher)))
        for request in requests:
            yield check_game(request, settings, watcher, after)


def _with_notes(request: CheckRequest) -> CheckRequest:
    notes = notes_beside(locate_game(request.game))
    return request.model_copy(update={"notes": str(notes)}) if notes and not request.notes else request


def _shrink_failures(run: RunWriter, request: CheckRequest, result: CheckResult, venue: GameSetup) -> None:
    for scenario, verdict in zip(read_request(request)[1], result.scenarios, strict=False):
        run.doing(f"shrinking {scenario.name}")
        seed = request.seed if scenario.seed is None else scenario.seed
        if verdict.status is Status.FAIL and (shrunk := shrink(venue, scenario, seed)):
            path = run.path / "scenarios" / f"{scenario.name}.short{SUFFIX}"
            path.parent.mkdir(exist_ok=True)
            path.write_text(f"seed {seed}\n" * (scenario.seed is None) + shrunk.scenario.text, encoding="utf-8")
            for name, picture in scenario.pictures.items():
                (path.parent / Path(name).name).write_bytes(picture)
            counts = {"steps": len(shrunk.scenario.steps), "steps_before": shrunk.steps_before}
            run.log(Shortened(id=scenario.name, scenario=path.relative_to(run.path).as_posix(), **counts))


@contextmanager
def _proving(file: Path, settings: Settings, watcher: Watcher | None) -> Iterator[Sequel]:
    # Most checks need no model, and its client is slow to import.
    from playproof.models.chat import Sampling
    from playproof.models.connect import open_model
    from playproof.proofs.asking import Judge
    from playproof.proofs.proving import prove_by_tester
    from playproof.proofs.requirements import read_requirements

    requirements = read_requirements(file)
    if not settings.model:
        raise UsageError("--requirements needs a model to play-test with. Add --model PROVIDER/NAME.")
    with open_model(settings.model, settings.base_url, settings.timeout, watcher.doing if watcher else None) as client:
        yield lambda run, request, _, venue: prove_by_tester(
            Judge(client, run, Sampling(effort=settings.effort)), venue, requirements, request.seed
        )


def check_game(
    request: CheckRequest, settings: Settings, watcher: Watcher | None, after: Sequence[Sequel] = ()
) -> CheckedGame:
    """A run that is interrupted, or ends in a fault, gets its report too."""
    opening = start_run(settings.runs, "check", subject_of(request.game), request, watcher)
    run = None
    try:
        with opening as writer:
            run = writer.run
            result = run_check(writer, request, settings)
            for sequel in after:
                game = replace(locate_game(request.game), keep_in=writer.path / GAME_FOLDER)
                notes = read_notes(request.notes)
                sequel(
                    writer,
                    request,
                    result,
                    GameSetup(game, settings, result.suite, result.input, request.allow_hosts, notes=notes),
                )
    finally:
        report = write_report(run) if run else None
    assert run and report
    return CheckedGame(run, request, result, report)


def subject_of(game: str) -> str:
    if "://" in game:
        return game
    path = Path(game).resolve()
    path = path.parent if path.stem.lower() == "index" else path
    # Two games that are each in a folder called dist are two entrants.
    return f"{path.parent.name}/{path.name}" if path.name in BUILD_FOLDERS else path.name
