"""`playproof demo`."""

from playproof.cli import options
from playproof.errors import HarnessError


def demo(input: options.Input = None, runs: options.Runs = None, as_json: options.Json = False) -> None:
    """Check a sound game and a broken one, and play a mission. It needs no network, model or key."""
    from playproof.check.results import Status
    from playproof.check.summary import headline, summary
    from playproof.cli.check import as_value
    from playproof.cli.output import print_json, print_lines, progress, say
    from playproof.config.settings import load_settings
    from playproof.machine.demo import play_demo, run_demo, went_as_it_should
    from playproof.play.doom.engine.definitions import NoEngineError
    from playproof.play.kind import PLAY

    settings = load_settings(runs=runs, input=input)
    say("Playing a small voxel game, and then the same game with its camera stuck.\n", stderr=True)
    checks = []
    with progress() as watcher:
        for checked in run_demo(settings, watcher):
            checks.append(checked)
            say(f"{headline(checked)}\n", stderr=True)
        say("A scripted player now plays a mission of the shooter, from its text alone.\n", stderr=True)
        try:
            played = play_demo(settings, watcher)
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
    if not went_as_it_should(*checks):
        raise HarnessError(
            "The demo's verdicts are not the known ones, so this browser cannot be trusted. Run `playproof doctor`."
        )
