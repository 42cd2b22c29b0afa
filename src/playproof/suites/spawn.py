"""Tells a bad spawn from a broken game, by trying other worlds when the player cannot get going in the first."""

from dataclasses import replace
from enum import Enum

from playproof.player.findings import Finding
from playproof.player.player import FirstPersonPlayer
from playproof.player.starting import await_screen
from playproof.player.terrain import is_stuck
from playproof.suites.suite import Check, CheckContext

# The checks that a bad spawn is the first to fail.
SPOILED = ("renders", "look", "ground", "walk", "jump")
OTHER_WORLDS = 2


class BadSpawn(Enum):
    """The ways in which a spawn can keep a player from playing."""

    STUCK = "the player spawns stuck, and no key gets them out"
    FALLS = "the player spawns with no ground below, and keeps falling"
    RESTLESS = "the player spawns where they never come to rest"
    NO_VIEW = "the player spawns with no view of the world"


def retry_in_other_worlds(context: CheckContext, check: Check, finding: Finding) -> Finding:
    """Looks for a better world at most once for a game. If there is one, the later checks are played in it too."""
    player = context.player
    if context.tried_other_worlds or check.id not in SPOILED:
        return finding
    if not _trouble(player) and check.id != "renders":
        return finding
    context.tried_other_worlds = True
    asked = player.tab.window.setup.seed
    # The player may have walked into the trouble, which is then no fault of the spawn.
    trouble = _trouble(player) if _enter(context, asked) else None
    if check.id == "renders":
        trouble = trouble or BadSpawn.NO_VIEW
    if trouble and (again := _play_elsewhere(context, check, trouble, asked)):
        return again
    _enter(context, asked)
    context.findings[check.id] = finding
    return finding


def _play_elsewhere(context: CheckContext, check: Check, trouble: BadSpawn, asked: int) -> Finding | None:
    """The check's finding in the first of the next worlds that is free of the trouble."""
    for seed in range(asked + 1, asked + 1 + OTHER_WORLDS):
        if trouble is not BadSpawn.NO_VIEW and (not _enter(context, seed) or _trouble(context.player)):
            continue
        if not _enter(context, seed):
            continue
        del context.findings[check.id]
        again = context.play(check)
        if again.holds or check.id != "renders":
            context.advisories["bad_spawn"] = (
                f"In the world of seed {asked}, {trouble.value}. "
                f"`{check.id}` and the checks after it were played in the world of seed {seed}."
            )
            return again
    return None


def _trouble(player: FirstPersonPlayer) -> BadSpawn | None:
    if not player.rest():
        return BadSpawn.FALLS if player.camera and player.camera.falling else BadSpawn.RESTLESS
    return BadSpawn.STUCK if is_stuck(player) else None


def _enter(context: CheckContext, seed: int) -> bool:
    """Opens the game afresh in this world, and gives whether play began."""
    tab = context.player.tab
    tab.window.prepare(replace(tab.window.setup, seed=seed))
    tab.open()
    await_screen(tab)
    context.player.forget_world()
    context.forget("at_rest", "first_jump")
    return context.start().playing
