"""Checks one game: copies it, has it played in a warm browser, and writes down what it finds."""

import shutil
import tempfile
from functools import cache, partial
from pathlib import Path

from playproof.browser.display import input_mode
from playproof.browser.game import Game, complete_copy, copy_game, locate_game
from playproof.browser.limits import LIMITS
from playproof.browser.session import InputMode
from playproof.check.results import CheckRequest, CheckResult, Started
from playproof.check.scoresheet import Scoresheet
from playproof.check.worker import play_check, take_first_picture
from playproof.config.datafiles import suggest
from playproof.config.settings import Settings
from playproof.errors import HarnessError, UsageError
from playproof.processes.job import ProcessLimits
from playproof.runs.writer import RunWriter
from playproof.scenario.notes import FILE as NOTES
from playproof.scenario.notes import read_notes
from playproof.scenario.parser import read_scenario
from playproof.scenario.runner import GameRunner, GameStoppedError
from playproof.scenario.steps import Scenario
from playproof.suites.scenarios import game_setup
from playproof.suites.table import ALL_CHECK_IDS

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


def read_request(request: CheckRequest) -> tuple[Game, tuple[Scenario, ...]]:
    """Finds every mistake that can be found without a browser."""
    scenarios = read_scenarios(request)
    return locate_game(request.game), scenarios


def read_scenarios(request: CheckRequest) -> tuple[Scenario, ...]:
    for name in request.skip:
        if name not in ALL_CHECK_IDS:
            raise UsageError(f"There is no check '{name}' to skip. {suggest(name, ALL_CHECK_IDS)}")
    controls = read_notes(request.notes).controls
    return tuple(read_scenario(Path(path), ALL_CHECK_IDS, controls) for path in request.scenarios)


def run_check(
    run: RunWriter, request: CheckRequest, settings: Settings, limits: ProcessLimits = LIMITS, found: Game | None = None
) -> CheckResult:
    """`found` is the game that the request names, where the caller has it already."""
    scenarios = read_scenarios(request)
    game = copy_game(found or locate_game(request.game), run.path / GAME_FOLDER)
    run.log(Started(entry=game.entry))
    mode = input_mode(request.input or settings.input)
    sheet = Scoresheet(run, request, scenarios)
    notes = read_notes(request.notes)
    if request.notes:
        shutil.copyfile(request.notes, run.path / NOTES)
    setup = game_setup(game, settings, request.suite, mode, request.allow_hosts, notes=notes, limits=limits)
    with GameRunner(setup, 1) as runner:
        try:
            runner.run(partial(play_check, request=request, scenarios=scenarios), sheet.take)
        except GameStoppedError as stop:
            sheet.cut_short(stop)
    complete_copy(game)
    return sheet.close(mode, notes)
