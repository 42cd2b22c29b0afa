"""Sits down at a fresh page, to play a check or a scenario."""

from dataclasses import replace

from playproof.browser.tab import FPS, Tab
from playproof.browser.window import Setup
from playproof.checks import page
from playproof.checks.messages import Outcome
from playproof.checks.results import Status, Suite
from playproof.checks.sitting import BlockedError, Sitting
from playproof.checks.suites import CHECKS, Check
from playproof.playtest.findings import Finding
from playproof.playtest.genre import read_genre
from playproof.playtest.player import Player
from playproof.playtest.scenario.performance import Performer
from playproof.playtest.scenario.steps import TOUCHES, Scenario
from playproof.playtest.scenario.values import storage_of
from playproof.playtest.starting import Entry, await_screen, enter_world

STATUS = {True: Status.PASS, False: Status.FAIL, None: Status.INCONCLUSIVE}


def sit_down(tab: Tab, suite: Suite | None) -> Sitting:
    status = tab.open()
    await_screen(tab)
    genre = read_genre(tab.source(), has_camera=tab.pose is not None)
    return Sitting(Player(tab), suite or (Suite.VOXEL if genre.is_voxel else Suite.BASIC), genre, status)


def stage_scenario(tab: Tab, suite: Suite | None, scenario: Scenario, setup: Setup) -> tuple[Performer, Suite]:
    """`setup` has the seed, and the storage that the scenario's own adds to."""
    tab.traffic.forget()
    storage = {**setup.storage, **storage_of(scenario)}
    tab.window.prepare(Setup(setup.seed, storage, touch=scenario.has(*TOUCHES), exact=True))
    sitting = sit_down(tab, suite)

    def start() -> Entry:
        vars(sitting).pop("controls", None)  # What was found before a reload says nothing of the page now.
        entry = page.get_into_play(sitting)
        if entry.playing and (sitting.suite is Suite.VOXEL or tab.locked):
            sitting.player.rest()
        return entry

    def check(name: str) -> Finding:
        return play_check(sitting, replace(CHECKS[name], needs=())).finding

    return Performer(sitting.player, start=start, check=check, pictures=scenario.pictures), sitting.suite


def play_check(sitting: Sitting, check: Check) -> Outcome:
    tab = sitting.player.tab
    try:
        if cause := next(filter(sitting.failed, check.needs), None):
            raise BlockedError(cause)
        if check.needs and sitting.suite is Suite.VOXEL and not sitting.failed("resume"):
            _recover(sitting)
        finding = check.run(sitting)
        status = STATUS[finding.holds]
    except BlockedError as blocked:
        finding, status = Finding(False, f"It needs `{blocked}`, which did not pass."), Status.BLOCKED
    sitting.findings[check.id] = finding
    sitting.captures_mouse |= tab.locked
    return Outcome(check.id, status, finding)


def _recover(sitting: Sitting) -> None:
    """What went wrong in one trial, such as a death or a fall off the edge of the world, must not fail the next."""
    player, tab = sitting.player, sitting.player.tab
    if sitting.captures_mouse and not tab.locked:
        enter_world(player, uses_lock=True, resuming=True)
    if "ground" in sitting.findings and sitting.at_rest and player.camera and not player.rest(5 * FPS):
        tab.open()
        page.get_into_play(sitting)
        player.rest()
    elif player.is_falling and not tab.pose:  # The world is out of sight, and with it the camera.
        tab.replay(player.opening)
