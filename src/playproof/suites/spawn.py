"""Tells a bad spawn from a broken game, by trying other worlds when the player cannot get going in the first."""

from dataclasses import dataclass, replace
from enum import Enum

from playproof.check.messages import CheckFinished
from playproof.check.results import Status, Suite
from playproof.player.starting import await_screen
from playproof.player.terrain import is_stuck
from playproof.processes.job import Send
from playproof.suites import page
from playproof.suites.context import CheckContext
from playproof.suites.staging import play_check
from playproof.suites.suites import Check

# The checks that a bad spawn is the first to fail.
SPOILED = ("renders", "look", "ground", "walk", "jump")
OTHER_WORLDS = 2


class Trouble(Enum):
    STUCK = "the player spawns stuck, and no key gets them out"
    FALLS = "the player spawns with no ground below, and keeps falling"
    RESTLESS = "the player spawns where they never come to rest"
    NO_VIEW = "the player spawns with no view of the world"


@dataclass(frozen=True)
class OtherWorld:
    """A message: the checks from here on are played with this seed."""

    seed: int


class SpawnTrial:
    """Plays the checks of one suite, and looks for a better world at most once."""

    def __init__(self, sitting: CheckContext, send: Send) -> None:
        self._sitting, self._send = sitting, send
        self._searched = False

    def play(self, check: Check) -> CheckFinished:
        sitting = self._sitting
        outcome = play_check(sitting, check)
        failed = outcome.status in (Status.FAIL, Status.INCONCLUSIVE)
        if not failed or self._searched or sitting.suite is not Suite.VOXEL or check.id not in SPOILED:
            return outcome
        if not self._trouble() and check.id != "renders":
            return outcome
        self._searched = True
        return self._in_another_world(check, outcome)

    def _in_another_world(self, check: Check, outcome: CheckFinished) -> CheckFinished:
        sitting = self._sitting
        asked = sitting.player.tab.window.setup.seed
        # The player may have walked into the trouble, which is then no fault of the spawn.
        trouble = self._trouble() if self._enter(asked) else None
        if check.id == "renders":
            trouble = trouble or Trouble.NO_VIEW
        for seed in range(asked + 1, asked + 1 + OTHER_WORLDS) if trouble else ():
            if trouble is not Trouble.NO_VIEW and (not self._enter(seed) or self._trouble()):
                continue
            if not self._enter(seed):
                continue
            del sitting.findings[check.id]
            again = play_check(sitting, check)
            if trouble and (again.status is Status.PASS or check.id != "renders"):
                sitting.advisories["bad_spawn"] = (
                    f"In the world of seed {asked}, {trouble.value}. "
                    f"`{check.id}` and the checks after it were played in the world of seed {seed}."
                )
                self._send(OtherWorld(seed))
                return again
        self._enter(asked)
        sitting.findings[check.id] = outcome.finding
        return outcome

    def _trouble(self) -> Trouble | None:
        player = self._sitting.player
        if not player.rest():
            return Trouble.FALLS if player.camera and player.camera.falling else Trouble.RESTLESS
        return Trouble.STUCK if is_stuck(player) else None

    def _enter(self, seed: int) -> bool:
        """Opens the game afresh in this world, and gives whether play began."""
        sitting, tab = self._sitting, self._sitting.player.tab
        tab.window.prepare(replace(tab.window.setup, seed=seed))
        tab.open()
        await_screen(tab)
        sitting.player.forget_world()
        for learnt in ("at_rest", "first_leap"):
            vars(sitting).pop(learnt, None)
        return page.get_into_play(sitting).playing
