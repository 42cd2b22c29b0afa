"""Checks the reference game twice: as it should be, and with a fault that its own test hook hides. Plays a mission."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from playproof.check.kind import check_game
from playproof.check.results import CheckRequest, Status
from playproof.check.summary import CheckedGame
from playproof.config.settings import Settings
from playproof.play.doom.missions.library import SEASONS
from playproof.play.kind import PlayOptions, start_play
from playproof.play.request import PlayerName
from playproof.play.result import PlayResult
from playproof.runs.writer import Watcher
from playproof.suites.reference import write_game

FAULT = "camera_stuck_down"
GAMES = {"sound-game": (), "stuck-camera": (FAULT,)}


def run_demo(settings: Settings, watcher: Watcher | None) -> Iterator[CheckedGame]:
    with tempfile.TemporaryDirectory() as folder:
        for name, faults in GAMES.items():
            game = write_game(Path(folder, name), faults)
            request = CheckRequest(game=str(game), suite="voxel", input=settings.input, query="test=1")
            yield check_game(request, settings, watcher)


def play_demo(settings: Settings, watcher: Watcher | None) -> PlayResult:
    return start_play(PlayOptions(SEASONS[1][0], PlayerName.EXPLORER), settings, watcher)


def went_as_it_should(sound: CheckedGame, broken: CheckedGame) -> bool:
    caught = any(each.id == "look" and each.status is Status.FAIL for each in broken.result.checks)
    return sound.result.score == 100 and caught
