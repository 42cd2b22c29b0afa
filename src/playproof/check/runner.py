"""Checks one game: copies it, has it played in a warm browser, and writes down what it finds."""

import shutil
import tempfile
from functools import cache, partial
from pathlib import Path

from playproof.browser.display import input_mode
from playproof.browser.game import Game, complete_copy, copy_game, locate_game
from playproof.browser.limits import LIMITS
from playproof.browser.session import InputMode
from playproof.browser.shape import DESKTOP, parse_window
from playproof.check.results import Advisory, CheckRequest, CheckResult, Started
from playproof.check.scoresheet import Scoresheet
from playproof.check.starts import keep_starts
from playproof.check.worker import InPlay, Playing, play_check, take_first_picture, try_awkward_conditions
from playproof.config.datafiles import suggest
from playproof.config.settings import Settings
from playproof.errors import HarnessError, UsageError
from playproof.families.task import DrawnTask
from playproof.processes.job import ProcessLimits
from playproof.runs.writer import RunWriter
from playproof.scenario.notes import FILE as NOTES
from playproof.scenario.notes import read_notes
from playproof.scenario.parser import read_scenario
from playproof.scenario.playback import GameSetup
from playproof.scenario.runner import GameRunner, GameStoppedError
from playproof.scenario.side_order import SideOrder
from playproof.scenario.steps import Scenario
from playproof.suites import DEFAULT_SUITE
from playproof.suites.scenarios import game_setup
from playproof.suites.table import ALL_CHECK_IDS, SUITES

GAME_FOLDER = "game"


def require_browser(settings: Settings) -> InputMode:
    """Really starts a browser, which stays warm, and gives the kind of input that checks will use."""
    mode = input_mode(settings.input)
    _try_browser(settings.chromium, mode)
    return mode


@cache
def _try_browser(chromium: Path | None, mode: InputMode) -> None:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "index.html").touch()
        settings = Settings(cache=Path(folder), chromium=chromium, input=mode)
        with GameRunner(game_setup(Game(Path(folder), "index.html"), settings), 1) as runner:
            try:
                runner.run(take_first_picture)
            except GameStoppedError:
                raise HarnessError("The browser cannot show an empty page. `playproof doctor` says more.") from None


def read_scenarios(request: CheckRequest) -> tuple[Scenario, ...]:
    """Finds every mistake in the request that needs neither the game nor a browser."""
    window = parse_window(request.window) if request.window else DESKTOP
    for name in request.skip:
        if name not in ALL_CHECK_IDS:
            raise UsageError(f"There is no check '{name}' to skip. {suggest(name, ALL_CHECK_IDS)}")
    controls = read_notes(request.notes).controls
    return tuple(read_scenario(Path(path), ALL_CHECK_IDS, controls, window) for path in request.scenarios)


def run_check(
    run: RunWriter, request: CheckRequest, settings: Settings, limits: ProcessLimits = LIMITS, found: Game | None = None
) -> CheckResult:
    """`found` is the game that the request names, where the caller has it already."""
    scenarios = read_scenarios(request)
    game = copy_game(found or locate_game(request.game), run.path / GAME_FOLDER)
    run.log(Started(entry=game.entry))
    if request.task:
        return _check_by_trials(run, request, request.task.draw(request.seed), game, settings)
    sheet = Scoresheet(run, request, scenarios)
    starts = read_scenarios(request.model_copy(update={"scenarios": request.starts}))
    if request.notes:
        shutil.copyfile(request.notes, run.path / NOTES)
    setup = setup_for(request, game, settings, request.suite, limits)
    with GameRunner(setup, 1) as runner:
        try:
            _play(runner, request, scenarios, starts, sheet)
        except GameStoppedError as stop:
            sheet.cut_short(stop)
    complete_copy(game)
    result = sheet.close(input_mode(setup.input), setup.notes)
    if result.checks and SUITES[result.suite].milestone_ids:
        keep_starts(run.path, (*scenarios, *starts))
    return result


def _check_by_trials(
    run: RunWriter, request: CheckRequest, drawn: DrawnTask, game: Game, settings: Settings
) -> CheckResult:
    """Whatever the game declares of itself is ignored."""
    # It brings V8, which is slow to import.
    from playproof.check.trials import score_by_trials

    mode = input_mode(request.input or settings.input)
    score_by_trials(run, request, drawn, game_setup(game, settings, DEFAULT_SUITE, mode, request.allow_hosts))
    complete_copy(game)
    result = CheckResult.read(run.run)
    assert result
    return result


def setup_for(
    request: CheckRequest, game: Game, settings: Settings, suite: str | None, limits: ProcessLimits = LIMITS
) -> GameSetup:
    mode, notes = input_mode(request.input or settings.input), read_notes(request.notes)
    return game_setup(
        game,
        settings,
        suite,
        mode,
        request.allow_hosts,
        window=request.window,
        fps=request.fps,
        notes=notes,
        limits=limits,
    )


def _play(
    runner: GameRunner,
    request: CheckRequest,
    scenarios: tuple[Scenario, ...],
    starts: tuple[Scenario, ...],
    sheet: Scoresheet,
) -> None:
    """The awkward conditions are tried on another core, while the checks after `starts` are played."""
    awkward: SideOrder[list[Advisory]] | None = None

    def hear(message: object) -> None:
        nonlocal awkward
        if isinstance(message, InPlay) and not awkward:
            awkward = SideOrder(runner, partial(try_awkward_conditions, start=message))
        sheet.take(message)

    try:
        runner.run(partial(play_check, request=request, scenarios=scenarios, starts=starts), hear)
        if awkward:
            sheet.take(Playing("awkward conditions"))
            for advisory in awkward.answer():
                sheet.take(advisory)
    finally:
        if awkward:
            awkward.close()
