"""Sits down at a fresh page, to play a check or a scenario."""

from dataclasses import replace

from playproof.browser.tab import FPS, Tab
from playproof.browser.window import PageSetup
from playproof.check.messages import CheckFinished
from playproof.check.results import Status, Suite
from playproof.player.findings import Finding
from playproof.player.genre import read_genre
from playproof.player.player import FirstPersonPlayer
from playproof.player.starting import StartResult, await_screen, enter_world
from playproof.scenario.performance import Performer
from playproof.scenario.steps import TOUCHES, Scenario
from playproof.scenario.values import storage_of
from playproof.suites import page
from playproof.suites.context import BlockedError, CheckContext
from playproof.suites.suites import CHECKS, Check

STATUS = {True: Status.PASS, False: Status.FAIL, None: Status.INCONCLUSIVE}


def sit_down(tab: Tab, suite: Suite | None) -> CheckContext:
    status = tab.open()
    await_screen(tab)
    genre = read_genre(tab.source(), has_camera=tab.pose is not None)
    return CheckContext(
        FirstPersonPlayer(tab), suite or (Suite.VOXEL if genre.is_voxel else Suite.BASIC), genre, status
    )


def stage_scenario(tab: Tab, suite: Suite | None, scenario: Scenario, setup: PageSetup) -> tuple[Performer, Suite]:
    """`setup` has the seed, and the storage that the scenario's own adds to."""
    tab.traffic.forget()
    storage = {**setup.storage, **storage_of(scenario)}
    tab.window.prepare(PageSetup(setup.seed, storage, touch=scenario.has(*TOUCHES), exact=True))
    sitting = sit_down(tab, suite)

    def start() -> StartResult:
        vars(sitting).pop("controls", None)  # What was found before a reload says nothing of the page now.
        entry = page.get_into_play(sitting)
        if entry.playing and (sitting.suite is Suite.VOXEL or tab.locked):
            sitting.player.rest()
        return entry

    def check(name: str) -> Finding:
        return play_check(sitting, replace(CHECKS[name], needs=())).finding

    return Performer(sitting.player, start=start, check=check, pictures=scenario.pictures), sitting.suite


def play_check(sitting: CheckContext, check: Check) -> CheckFinished:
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
    return CheckFinished(check.id, status, finding)


def _recover(sitting: CheckContext) -> None:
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
