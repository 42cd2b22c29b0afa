"""`playproof demo`."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from playproof.cli import options
from playproof.errors import HarnessError

if TYPE_CHECKING:
    from playproof.check.summary import CheckedGame
    from playproof.config.settings import Settings
    from playproof.runs.writer import Watcher

UNTRUSTED = "The demo's verdicts are not the known ones, so this browser cannot be trusted. Run `playproof doctor`."
# More than the usual search, so that finding the crash does not hang on luck.
SEARCH_MINUTES = 0.3
# The reference game as it should be, and with a fault that its own test hook hides.
GAMES = {"sound-game": (), "stuck-camera": ("camera_stuck_down",)}


def demo(input: options.Input = None, runs: options.Runs = None, as_json: options.Json = False) -> None:
    """Find the faults of two games, and play a mission. It needs no network, model or key."""
    from playproof.check.kind import check_game
    from playproof.check.results import CheckRequest, Status
    from playproof.check.summary import headline, summary
    from playproof.checks.reference import write_game
    from playproof.cli.check import as_value
    from playproof.cli.output import print_json, print_lines, progress, say
    from playproof.config.settings import load_settings
    from playproof.play.doom.engine.definitions import NoEngineError
    from playproof.play.doom.missions.library import SEASONS
    from playproof.play.kind import PLAY, PlayOptions, start_play
    from playproof.play.request import PlayerName

    settings = load_settings(runs=runs, input=input)
    checks = []
    with progress() as watcher, TemporaryDirectory() as folder:
        searched = search_night_owl(Path(folder), settings, watcher)
        say("Playing a small voxel game, and then the same game with its camera stuck.\n", stderr=True)
        for name, faults in GAMES.items():
            game = write_game(Path(folder, name), faults)
            request = CheckRequest(game=str(game), suite="voxel", input=settings.input, query="test=1")
            checked = check_game(request, settings, watcher)
            checks.append(checked)
            say(f"{headline(checked)}\n", stderr=True)
        say("A scripted player now plays a mission of the shooter, from its text alone.\n", stderr=True)
        try:
            played = start_play(PlayOptions(SEASONS[1][0], PlayerName.EXPLORER), settings, watcher)
        except NoEngineError as error:
            played = None
            say(f"The mission is left out. {error}\n", stderr=True)
    if as_json:
        print_json({"searched": [*map(as_value, searched)], "checks": [*map(as_value, checks)], "play": played})
    else:
        for checked in (*searched, *checks):
            failed = [f"{each.id}: {each.detail}" for each in checked.result.checks if each.status is Status.FAIL]
            print_lines(summary(checked, failed))
        if played:
            print_lines(["", *PLAY.summary(played)])
    sound, broken = checks
    caught = any(each.id == "look" and each.status is Status.FAIL for each in broken.result.checks)
    if sound.result.score != 100 or not caught:
        raise HarnessError(UNTRUSTED)


def search_night_owl(folder: Path, settings: "Settings", watcher: "Watcher | None") -> "list[CheckedGame]":
    """Has the explorer find the crash on the second level, and plays its scenario again on the mended game."""
    from playproof.check.kind import check_game
    from playproof.check.results import CheckRequest, Status
    from playproof.check.summary import headline
    from playproof.checks.night_owl import write_night_owl
    from playproof.cli.output import say
    from playproof.suites.table import ALL_CHECK_IDS

    say("Searching a 2D game, which has a fault that its first level does not show.\n", stderr=True)
    game = write_night_owl(folder / "night-owl", faulty=True)
    request = CheckRequest(game=str(game), suite="gameplay", input=settings.input, explore=SEARCH_MINUTES, clips=True)
    faulty = check_game(request, settings, watcher)
    crash = next(each for each in faulty.result.checks if each.id == "no_errors")
    if crash.status is not Status.FAIL or not crash.scenario:
        raise HarnessError(UNTRUSTED)
    say(f"{headline(faulty)}\n\nGiving the very same input to the game with that fault mended.\n", stderr=True)
    game = write_night_owl(folder / "mended-owl")
    again = {"game": str(game), "skip": ALL_CHECK_IDS, "scenarios": (str(faulty.run.path / crash.scenario),)}
    mended = check_game(request.model_copy(update=again), settings, watcher)
    say(f"{headline(mended)}\n", stderr=True)
    if mended.result.scenarios[0].status is not Status.PASS:
        raise HarnessError(UNTRUSTED)
    return [faulty, mended]
