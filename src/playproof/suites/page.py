"""The checks of the page as a whole: `loads`, `starts`, `no_errors`, `smooth` and `controls`."""

from statistics import fmean, median

from playproof.browser.keys import Button
from playproof.browser.tab import FPS, Tab
from playproof.check.results import Suite
from playproof.player.findings import Finding
from playproof.player.menus import LIKELY, UNKNOWN, click_at, is_loading, moves_on, painted_buttons, press
from playproof.player.pictures import changed, edges
from playproof.player.player import FirstPersonPlayer
from playproof.player.starting import StartResult, await_screen, enter_world, follow_menus, menu_in_the_way
from playproof.suites.advisories import WITHHELD
from playproof.suites.context import BlockedError, CheckContext

LEAST_PLAY_FRAMES = 15 * FPS
SLOWEST_FPS = 15
# The calibration loop takes this long on one core of a current server. Times are scaled to such a core.
CALIBRATION_MS = 20.0
# The share of the picture that changes when a menu gives way to a game.
NEW_SCREEN = 0.02


def loads(sitting: CheckContext) -> Finding:
    log = sitting.player.tab.traffic.log
    earlier = sitting.findings.get("loads")
    shots = earlier.shots if earlier else (sitting.player.snap("The first screen"),)
    if sitting.http_status >= 400:
        return Finding(False, f"The server answered the page with HTTP {sitting.http_status}.", shots)
    if log.missing_scripts and not _does_without(sitting):
        withheld = f" {WITHHELD}: {log.withheld}." if log.withheld else ""
        return Finding(False, f"A script does not exist: {log.missing_scripts}.{withheld}", shots)
    if log.unparsed:
        return Finding(False, f"A script could not be run: {log.unparsed}.", shots)
    # A game does without its advertising and analytics. It needed a blocked script only if it then fell over.
    if log.blocked_scripts and sitting.failed("starts"):
        detail = f"The game did not start without a script from outside its files: {log.blocked_scripts}."
        return Finding(False, f"{detail} Copy it into the game, or pass --allow-host.", shots)
    if log.missing_scripts:
        return Finding(True, f"The game plays without a script that does not exist: {log.missing_scripts}.", shots)
    return Finding(True, "The page and all its scripts loaded.", shots)


def _does_without(sitting: CheckContext) -> bool:
    """Whether a game with a missing script gets into play, and answers to input, with nothing thrown."""
    tab = sitting.player.tab
    log = tab.traffic.log
    if log.thrown or log.caught:
        return False
    if "starts" in sitting.findings:
        return not any(map(sitting.failed, ("starts", "renders", "controls")))
    opening = list(tab.tape)
    trial = CheckContext(FirstPersonPlayer(tab), sitting.suite, sitting.genre, sitting.http_status)
    plays = get_into_play(trial).playing and trial.controls.holds is not False
    tab.replay(opening)
    return plays and not log.thrown and not log.caught


def starts(sitting: CheckContext) -> Finding:
    player = sitting.player
    before = player.snap("Before")
    entry = get_into_play(sitting)
    shots = (before, player.snap("After"))
    if entry.playing:
        sitting.in_play = list(player.tab.tape)
        how = f"after {entry.story}" if entry.moves else "with no menu"
        return Finding(True, f"Play began {how}{', with the mouse captured' if player.tab.locked else ''}.", shots)
    if sitting.failed("loads"):
        raise BlockedError("loads")
    shown = " / ".join(entry.screen.texts)[:120]
    state = "is still loading" if is_loading(entry.screen) else "did not get into play"
    tried = f" after {entry.story}" if entry.moves else ""
    thrown = player.tab.traffic.log.thrown
    cause = f" It threw: {thrown}." if thrown else f" The screen says: {shown}" * bool(shown)
    return Finding(False, f"The game {state}{tried}.{cause}", shots)


def get_into_play(sitting: CheckContext) -> StartResult:
    if sitting.suite is Suite.VOXEL:
        return enter_world(sitting.player, uses_lock=sitting.genre.uses_lock)
    entry = follow_menus(sitting.player)
    return entry if entry.playing or menu_in_the_way(entry.screen) else _without_a_start_button(sitting, entry)


def _without_a_start_button(sitting: CheckContext, entry: StartResult) -> StartResult:
    """Either there is no menu, and the controls work already, or its way in is an icon, a picture or a key."""
    player, tab = sitting.player, sitting.player.tab
    if is_loading(entry.screen) or (sitting.failed("loads") and not _is_animated(tab)):
        return entry
    unnamed = [move for move in moves_on(entry.screen) if UNKNOWN - 1 < move.promise < LIKELY]
    curtained = entry.screen.curtain > 0.3 and bool(unnamed)
    if not entry.screen.items and not edges(tab.picture(), 10).any():
        return entry
    opening, made = list(tab.tape), list(entry.moves)
    if not curtained and sitting.controls.holds:
        tab.replay(opening)
        return StartResult(True, entry.moves, entry.screen)
    painted = painted_buttons(tab.picture())[:3] if entry.screen.stage else []
    generic = [click_at(*entry.screen.middle, "clicking the game"), press("enter"), press("space")]
    for move in [*unnamed[:4], *painted, *generic]:
        made.append(move.name)
        move.make(player)
        screen, frame = await_screen(tab), tab.frame
        moved = tab.picture()
        tab.replay(opening)
        tab.step(frame - tab.frame)
        if changed(tab.picture(), moved).mean() > NEW_SCREEN and move not in moves_on(screen):
            move.make(player)
            onward = follow_menus(player)
            vars(sitting).pop("controls", None)  # They were tried on the menu.
            return StartResult(
                not menu_in_the_way(onward.screen), (*entry.moves, move.name, *onward.moves), onward.screen
            )
    return StartResult(False, tuple(made), entry.screen)


def _is_animated(tab: Tab) -> bool:
    tab.step(FPS)
    return any(work.computing or work.waiting for work in tab.work[-FPS:])


def no_errors(sitting: CheckContext) -> Finding:
    tab = sitting.player.tab
    log, started = tab.traffic.log, not sitting.failed("starts")
    if started and (sitting.suite is Suite.BASIC or tab.frame < LEAST_PLAY_FRAMES):
        _play_about(sitting)
    shots = (sitting.player.snap("The end of play") if log.thrown or log.caught else sitting.player.last_seen(),)
    if log.thrown:
        return Finding(False, f"The game threw {_times(log.thrown.times)}: {log.thrown}.", shots)
    if log.caught:
        return Finding(False, f"The game threw {_times(log.caught.times)}, and only logged it: {log.caught}.", shots)
    if tab.context_lost:
        return Finding(False, "The game lost its WebGL context.", shots)
    if not started:
        raise BlockedError("starts")
    return Finding(True, f"Nothing threw in {len(tab.work) / FPS:.0f} s of game time.", shots)


def _times(count: int) -> str:
    return "once" if count == 1 else f"{count:,} times"


def _play_about(sitting: CheckContext) -> None:
    """Some errors need a few seconds of varied play."""
    player = sitting.player
    for key in ("right", "d", "space", "up", "w", "left", "a", "down", "s", "space", "right", "d"):
        player.press(key, frames=45)
    screen = player.tab.screen()
    if screen.stage:
        for button in (Button.LEFT, Button.RIGHT):
            player.click(*screen.middle, button)
    player.tab.step(3 * FPS)


def smooth(sitting: CheckContext) -> Finding:
    player, tab = sitting.player, sitting.player.tab
    loop_ms, stretches = [tab.calibrate()], []
    tab.pay_in_full(True)
    for keys in (("w", "right"), ("s", "left")) * 3:
        tab.move_by(10 if "w" in keys else -10, 0)
        player.press(*(keys if sitting.suite is Suite.BASIC else keys[:1]), frames=15)
        stretches.append(tab.work[-15:])
        loop_ms.append(tab.calibrate())
    tab.pay_in_full(False)
    speed = CALIBRATION_MS / (median(loop_ms) or CALIBRATION_MS)
    frame_ms = median(fmean(max(work.computing * speed, work.waiting) for work in frames) for frames in stretches)
    detail = (
        f"The game's own work takes {frame_ms:.1f} ms a frame on a standard core, "
        f"and {SLOWEST_FPS} frames a second allow {1000 / SLOWEST_FPS:.0f} ms."
    )
    return Finding(frame_ms <= 1000 / SLOWEST_FPS, detail, (player.last_seen(),))


def controls(sitting: CheckContext) -> Finding:
    return sitting.controls
