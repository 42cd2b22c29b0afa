"""The suite for a first-person world of blocks, such as Minecraft."""

import hashlib
from functools import partial

from playproof.browser.budget import OutOfBudgetError
from playproof.browser.clock import FPS
from playproof.player.findings import Finding
from playproof.player.genre import Genre
from playproof.player.starting import StartResult, enter_world
from playproof.player.terrain import HEADINGS, SURVEY_PITCH
from playproof.suites import advisories, awkward, editing, moving, page, rendering, seeing
from playproof.suites.spawn import retry_in_other_worlds
from playproof.suites.suite import Check, CheckContext, Suite

IN_THE_WORLD = ("starts", "renders")
# Clouds, water and creatures are somewhere else after this long.
APART_FRAMES = 20


def _recognise(genre: Genre) -> str | None:
    return f"its code draws in 3D and has {', '.join(genre.voxel_signs)}" if genre.is_voxel else None


def _start(context: CheckContext) -> StartResult:
    return enter_world(context.player, uses_lock=context.genre.uses_lock)


def _recover(context: CheckContext) -> None:
    """What went wrong in one check, such as a death or a fall off the edge of the world, must not fail the next."""
    player, tab = context.player, context.player.tab
    if context.failed("resume"):
        return
    if context.captures_mouse and not tab.input.locked:
        enter_world(player, uses_lock=True, resuming=True)
    if "ground" in context.findings and context.at_rest and player.camera and not player.rest(5 * FPS):
        tab.open()
        context.start()
        player.rest()
    elif player.is_falling and not tab.view.pose:  # The world is out of sight, and with it the camera.
        tab.replay(player.opening)


def _no_errors(context: CheckContext) -> Finding:
    """An error that has been thrown already needs no more play to show it."""
    try:
        return page.no_errors(context, always_play=False)
    except OutOfBudgetError:
        log = context.player.tab.traffic.log
        if thrown := log.thrown or log.caught:
            return Finding(False, f"The game threw: {thrown}.")
        raise


def _fingerprint(context: CheckContext) -> str | None:
    """Hashes the vertices and places of all that stands still, in a look all round. Take it before any walk."""
    player = context.player
    _ = context.at_rest  # Reading it waits for the player to land.
    if not player.tab.view.pose:
        return None
    solids: set[str] = set()
    for heading in HEADINGS:
        player.face(heading, SURVEY_PITCH)
        first = player.tab.view.geometry()
        player.tab.clock.step(APART_FRAMES)
        solids |= first & player.tab.view.geometry()
    return hashlib.sha256("\n".join(sorted(solids)).encode()).hexdigest()[:12] if solids else None


SUITE = Suite(
    name="voxel",
    # What leaves the world as it was comes first, and Esc, from which there may be no way back, comes last.
    checks=(
        Check("loads", page.loads, needs=()),
        Check("starts", page.starts, needs=()),
        Check("renders", partial(rendering.renders, voxel=True)),
        Check("look", moving.look, IN_THE_WORLD),
        Check("hud", seeing.hud),
        Check("ground", moving.ground, IN_THE_WORLD),
        Check("hotbar", seeing.hotbar),
        Check("walk", moving.walk, IN_THE_WORLD),
        Check("jump", moving.jump, IN_THE_WORLD),
        Check("smooth", partial(page.smooth, with_arrows=False)),
        Check("break", editing.break_, IN_THE_WORLD),
        Check("place", editing.place, IN_THE_WORLD),
        Check("resume", moving.resume, IN_THE_WORLD),
        Check("no_errors", _no_errors, needs=()),
    ),
    listed_first=(
        *("loads", "starts", "renders", "no_errors", "hud", "ground", "look"),
        *("walk", "jump", "break", "place", "hotbar", "resume", "smooth"),
    ),
    recognise=_recognise,
    start=_start,
    rests_after_start=True,
    recover=_recover,
    retry=retry_in_other_worlds,
    fingerprint=_fingerprint,
    advisories=(advisories.try_context_menu, advisories.read_log),
    # The other awkward conditions load the game again and again, which takes a world of blocks too long.
    awkward=(awkward.try_small_windows,),
    tour="tour-voxel",
    rubric="minecraft",
    of_blocks=True,
    has_budget=True,
)
