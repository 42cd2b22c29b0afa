"""What 2D games cost to check, replay and shrink, and a ratchet's scenarios to play. Run: python -m benchmarks.flat"""

import statistics
import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from playproof.browser.game import locate_game
from playproof.checks.reference import write_game
from playproof.config.settings import Settings
from playproof.scenario.playback import PlaybackRequest
from playproof.scenario.runner import GameRunner
from playproof.scenario.shrinking import shrink
from playproof.suites.scenarios import game_setup, read_text_scenario
from tests.checking import COMMAND
from tests.flat import PROOFS, write_flat_game

RATCHET = (
    "start\nhold w 0.5s\nexpect moved forward",
    "start\npress space\nexpect jumped",
    "start\nlook right 30\nexpect turned right",
    "start\naim at a block\nhold mouse-left 1s\nexpect block removed",
)
# As `record` writes it, with four key events a second.
MINUTE = (
    "start holding right\nwait 15f\nrelease right\nwait 15f\nstart holding left\nwait 15f\nrelease left\nwait 15f\n"
    * 60
)
IDLING = ["press z", "wait 3f", "move to 300 300", "press x"] * 25
LONG = [*IDLING[:70], "hold right 0.7s", *IDLING, "hold right 0.7s", *IDLING[:27], 'expect no text "You lose"']


def seconds(work, *arguments, **options):
    began = time.perf_counter()
    work(*arguments, **options)
    return round(time.perf_counter() - began, 1)


def warm_times(game, texts):
    """From a fresh page, in a browser that is already running."""

    def play(text):
        [played] = pool.play([PlaybackRequest(read_text_scenario(text), picture=False)])
        assert played.holds, played.detail

    with GameRunner(game_setup(locate_game(str(game)), Settings()), 1) as pool:
        play("wait 1f")
        return [seconds(play, text) for text in texts]


def main():
    with TemporaryDirectory() as scratch:
        games = {name: write_flat_game(Path(scratch, name), name) for name in PROOFS}
        for flag in ("--awkward", "--no-awkward"):
            commands = ([*COMMAND, "check", game, flag] for game in games.values())
            times = [seconds(subprocess.run, it, cwd=scratch, check=True, capture_output=True) for it in commands]
            print(f"check {flag}: median {statistics.median(times)} s of {times}")
        print("a minute of keys:", warm_times(games["platformer"], [MINUTE]), "s")
        print("the reference game's scenarios:", warm_times(write_game(Path(scratch, "voxel")), RATCHET), "s")
        began = time.perf_counter()
        shrunk = shrink(
            game_setup(locate_game(str(games["platformer"])), Settings()), read_text_scenario("\n".join(LONG))
        )
        took = time.perf_counter() - began
        left = len(shrunk.scenario.steps)
        print(f"shrunk from {shrunk.steps_before} steps to {left}: {shrunk.plays} plays, {took:.0f} s")


if __name__ == "__main__":
    main()
