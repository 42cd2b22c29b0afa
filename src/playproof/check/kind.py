"""The check as a kind of run: checks games, each in a run of its own, and says whether they are good enough."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pydantic import JsonValue

from playproof.browser.game import BUILD_FOLDERS, Game, locate_game
from playproof.check import report
from playproof.check.kept_game import kept_game
from playproof.check.replaying import KIND, VARIES, rescore_checks, verify_checks
from playproof.check.results import CheckRequest, CheckResult, Shortened, Status, Verdict
from playproof.check.runner import GAME_FOLDER, read_scenarios, run_check, setup_for
from playproof.check.starts import leads_from
from playproof.check.summary import CheckedGame, summary
from playproof.config.datafiles import validate
from playproof.config.settings import Settings
from playproof.errors import UsageError
from playproof.families.task import choose_family_task
from playproof.lifecycle.kind import Brief, RunKind
from playproof.pages.page import REPORT
from playproof.runs.folder import Run
from playproof.runs.records import score_text
from playproof.runs.writer import RunWriter, Watcher
from playproof.scenario.notes import notes_beside
from playproof.scenario.parser import SUFFIX, scenario_files
from playproof.scenario.playback import GameSetup
from playproof.scenario.shrinking import shrink
from playproof.suites.table import ALL_CHECK_IDS, SUITES

# Work that is done in a check's run once the game is scored.
FollowUp = Callable[[RunWriter, CheckRequest, CheckResult, GameSetup], None]
# What a request for a task's trials cannot have, by its flag.
NOT_WITH_TRIALS = {name: f"--{name}" for name in ("suite", "skip", "explore", "query", "window", "fps")}
NOT_WITH_TRIALS["scenarios"] = "--scenario"
HOST = re.compile(r"([a-z0-9]([a-z0-9.-]*[a-z0-9])?|\[[0-9a-f:]+\])(:\d{1,5})?")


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
            found += _worse(self.baseline.binding_checks, result.binding_checks) + _worse(
                self.baseline.scenarios, result.scenarios
            )
        else:
            required = result.scenarios if self.min_score is not None else (*result.binding_checks, *result.scenarios)
            found += [f"{each.id} is {each.status}" for each in required if each.status is not Status.PASS]
        return found


def _worse(before: Sequence[Verdict], now: Sequence[Verdict]) -> list[str]:
    """A check that depends on the machine never counts as having got worse."""
    excused = {verdict.id for verdict in before if verdict.status is not Status.PASS} | {VARIES}
    return [
        f"{each.id} is now {each.status}" for each in now if each.status is not Status.PASS and each.id not in excused
    ]


def check_request(asked: Mapping[str, Any], settings: Settings, source: str) -> CheckRequest:
    """A request from a user's arguments, in which the suite may be "none" and a scenario may be a folder of them."""
    values = {**settings.model_dump(include={"seed", "input", "label"}), **asked}
    values["scenarios"] = [str(file) for given in asked["scenarios"] for file in scenario_files(Path(given))]
    values["allow_hosts"] = [host.lower() for host in asked["allow_hosts"]]
    if asked.get("task") is not None:
        if given := [flag for name, flag in NOT_WITH_TRIALS.items() if asked.get(name)]:
            raise UsageError(f"--task plays the task's own trials, and nothing else. Leave out {' and '.join(given)}.")
        values["task"] = choose_family_task(asked["task"]).draw(values["seed"]).task
    if asked["suite"] == "none":
        values |= {"suite": None, "skip": list(ALL_CHECK_IDS)}
    return validate(values, CheckRequest, source)


def check_games(
    requests: Sequence[CheckRequest],
    settings: Settings,
    watcher: Watcher | None,
    requirements: Path | None = None,
    *,
    shrinking: bool = False,
    after: Sequence[FollowUp] = (),
) -> Iterator[CheckedGame]:
    """Every request is read before any game is played."""
    games = {name: locate_game(name) for name in dict.fromkeys(request.game for request in requests)}
    requests = [_with_notes(request, games[request.game]) for request in requests]
    for request in requests:
        if request.task and (requirements or shrinking):
            raise UsageError(
                "--task plays the task's own trials, and nothing else. Leave out --requirements and --shrink."
            )
        scenarios = read_scenarios(request)
        checks = set(SUITES[request.suite].check_ids if request.suite else ALL_CHECK_IDS) - set(request.skip)
        if not checks and not scenarios and not requirements:
            raise UsageError(
                "There is nothing to check: every check is left out, and there is no scenario. Add --scenario FILE."
            )
        if request.explore and (not checks or (request.suite and not SUITES[request.suite].milestone_ids)):
            raise UsageError("--explore sets the search of the gameplay suite. Leave it out, or use that suite.")
        for host in request.allow_hosts:
            if not HOST.fullmatch(host):
                raise UsageError(f"'{host}' is not a host to allow. Write it as example.com or localhost:3000.")
    with ExitStack() as stack:
        after = [*after, _shrink_failures] if shrinking else list(after)
        if requirements:
            after.append(stack.enter_context(_proving(requirements, settings, watcher)))
        for request in requests:
            yield check_game(request, settings, watcher, after, games[request.game])


def _with_notes(request: CheckRequest, game: Game) -> CheckRequest:
    notes = None if request.task else notes_beside(game)
    return request.model_copy(update={"notes": str(notes)}) if notes and not request.notes else request


def _shrink_failures(run: RunWriter, request: CheckRequest, result: CheckResult, setup: GameSetup) -> None:
    for scenario, verdict in zip(read_scenarios(request), result.scenarios, strict=False):
        run.doing(f"shrinking {scenario.name}")
        seed = request.seed if scenario.seed is None else scenario.seed
        if verdict.status is Status.FAIL and (shrunk := shrink(setup, scenario, seed)):
            path = run.path / "scenarios" / f"{scenario.name}.short{SUFFIX}"
            path.parent.mkdir(exist_ok=True)
            seed_line = f"seed {seed}\n" if scenario.seed is None else ""
            path.write_text(seed_line + shrunk.scenario.text, encoding="utf-8")
            for name, picture in scenario.pictures.items():
                (path.parent / Path(name).name).write_bytes(picture)
            counts = {"steps": len(shrunk.scenario.steps), "steps_before": shrunk.steps_before}
            run.log(Shortened(id=scenario.name, scenario=path.relative_to(run.path).as_posix(), **counts))


@contextmanager
def _proving(file: Path, settings: Settings, watcher: Watcher | None) -> Iterator[FollowUp]:
    # Most checks need no model, and its client is slow to import.
    from playproof.lifecycle.models import RunModels
    from playproof.models.chat import Sampling
    from playproof.proofs.asking import Judge
    from playproof.proofs.proving import prove_by_tester
    from playproof.proofs.requirements import read_requirements

    requirements = read_requirements(file)
    if not settings.model:
        raise UsageError("--requirements needs a model to play-test with. Add --model PROVIDER/NAME.")
    with RunModels(settings, watcher) as models:
        client = models.open(settings.model, settings.base_url)
        yield lambda run, request, result, setup: prove_by_tester(
            Judge(client, run, Sampling(effort=settings.effort)),
            setup,
            requirements,
            request.seed,
            leads_from(run.path, result),
        )


def check_game(
    request: CheckRequest,
    settings: Settings,
    watcher: Watcher | None,
    after: Sequence[FollowUp] = (),
    found: Game | None = None,
) -> CheckedGame:
    """`found` is the game that the request names, where the caller has it already."""
    with CHECK.open_run(subject_of(request.game), request, settings, watcher) as writer:
        game = found or locate_game(request.game)
        result = run_check(writer, request, settings, found=game)
        for step in after:
            kept = replace(game, keep_in=writer.path / GAME_FOLDER)
            step(writer, request, result, setup_for(request, kept, settings, result.suite))
    return CheckedGame(writer.run, request, result, writer.path / REPORT)


def subject_of(game: str) -> str:
    if "://" in game:
        return game
    path = Path(game).resolve()
    path = path.parent if path.stem.lower() == "index" else path
    # Two games that are each in a folder called dist are two entrants.
    return f"{path.parent.name}/{path.name}" if path.name in BUILD_FOLDERS else path.name


def _reused_settings(run: Run) -> dict[str, JsonValue]:
    """The game is taken from where it first was only if the run keeps no copy."""
    return run.header.settings | {"game": None} if kept_game(run) else run.header.settings


CHECK: RunKind[CheckRequest, CheckedGame] = RunKind(
    KIND,
    start=check_game,
    summary=summary,
    page=report.page,
    verify=verify_checks,
    rescore=rescore_checks,
    brief=lambda run: Brief(game=str(run.header.settings["game"])),
    reused_settings=_reused_settings,
)
