"""`playproof demo`."""

from pathlib import Path
from tempfile import TemporaryDirectory

from playproof.cli import options
from playproof.errors import HarnessError

# The reference game as it should be, and with a fault that its own test hook hides.
GAMES = {"sound-game": (), "stuck-camera": ("camera_stuck_down",)}


def demo(input: options.Input = None, runs: options.Runs = None, as_json: options.Json = False) -> None:
    """Check a sound game and a broken one, and play a mission. It needs no network, model or key."""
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
    say("Playing a small voxel game, and then the same game with its camera stuck.\n", stderr=True)
    checks = []
    with progress() as watcher, TemporaryDirectory() as folder:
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
        print_json({"checks": [as_value(checked) for checked in checks], "play": played})
    else:
        for checked in checks:
            failed = [f"{each.id}: {each.detail}" for each in checked.result.checks if each.status is Status.FAIL]
            print_lines(summary(checked, failed))
        if played:
            print_lines(["", *PLAY.summary(played)])
    sound, broken = checks
    caught = any(each.id == "look" and each.status is Status.FAIL for each in broken.result.checks)
    if sound.result.score != 100 or not caught:
        raise HarnessError(
            "The demo's verdicts are not the known ones, so this browser cannot be trusted. Run `playproof doctor`."
        )
