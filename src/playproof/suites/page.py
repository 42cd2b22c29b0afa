"""The checks of the page as a whole: `loads`, `starts`, `no_errors`, `smooth` and `controls`."""

from statistics import fmean, median

from playproof.browser.clock import FPS
from playproof.browser.keys import Button
from playproof.explore.inputs import to_tape
from playproof.player.findings import Finding
from playproof.player.menus import is_loading
from playproof.player.pictures import edges
from playproof.player.player import FirstPersonPlayer
from playproof.player.starting import StartResult, menu_in_the_way
from playproof.suites.advisories import WITHHELD
from playproof.suites.suite import BlockedError, CheckContext

LEAST_PLAY_FRAMES = 15 * FPS
SLOWEST_FPS = 15
# The calibration loop takes this long on one core of a current server. Times are scaled to such a core.
CALIBRATION_MS = 20.0


def loads(context: CheckContext) -> Finding:
    log = context.player.tab.traffic.log
    earlier = context.findings.get("loads")
    shots = earlier.shots if earlier else (context.player.snap("The first screen"),)
    if log.uncompiled:
        return Finding(False, str(log.uncompiled), shots)
    if context.http_status >= 400:
        return Finding(False, f"The server answered the page with HTTP {context.http_status}.", shots)
    if log.missing_scripts and not _does_without(context):
        withheld = f" {WITHHELD}: {log.withheld}." if log.withheld else ""
        return Finding(False, f"A script does not exist: {log.missing_scripts}.{withheld}", shots)
    if log.unparsed:
        return Finding(False, f"A script could not be run: {log.unparsed}.", shots)
    if log.missing and context.failed("starts"):
        withheld = f" {WITHHELD}: {log.withheld}." if log.withheld else ""
        detail = f"The game did not start, and asked for a file that does not exist: {log.missing}.{withheld}"
        return Finding(False, detail, shots)
    # A game does without its advertising and analytics. It needed a blocked script only if it then fell over.
    if log.blocked_scripts and context.failed("starts"):
        detail = f"The game did not start without a script from outside its files: {log.blocked_scripts}."
        return Finding(False, f"{detail} Copy it into the game, or pass --allow-host.", shots)
    if log.missing_scripts:
        return Finding(True, f"The game plays without a script that does not exist: {log.missing_scripts}.", shots)
    return Finding(True, "The page and all its scripts loaded.", shots)


def _does_without(context: CheckContext) -> bool:
    """Whether a game with a missing script gets into play, and answers to input, with nothing thrown."""
    tab = context.player.tab
    log = tab.traffic.log
    if log.thrown or log.caught:
        return False
    if "starts" in context.findings:
        return not any(map(context.failed, ("starts", "renders", "controls")))
    opening = list(tab.tape)
    trial = CheckContext(FirstPersonPlayer(tab), context.suite, context.genre, context.http_status, context.explorer)
    plays = trial.start().playing and trial.controls.holds is not False
    tab.replay(opening)
    return plays and not log.thrown and not log.caught


def starts(context: CheckContext) -> Finding:
    player = context.player
    before = player.snap("Before")
    entry = context.start()
    shots = (before, player.snap("After"))
    if entry.playing:
        context.in_play = list(player.tab.tape)
        how = f"after {entry.story}" if entry.moves else "with no menu"
        return Finding(
            True, f"Play began {how}{', with the mouse captured' if player.tab.input.locked else ''}.", shots
        )
    if context.failed("loads"):
        raise BlockedError("loads")
    shown = " / ".join(entry.screen.texts)[:120]
    state = "is still loading" if is_loading(entry.screen) else "did not get into play"
    tried = f" after {entry.story}" if entry.moves else ""
    detail = f"The game {state}{tried}."
    if thrown := player.tab.traffic.log.thrown:
        detail += f" It threw: {thrown}."
    elif shown:
        detail += f" The screen says: {shown}"
    return Finding(False, detail, shots)


def start_by_search(context: CheckContext) -> StartResult:
    """The explorer finds the way in, and real input takes it. A game whose controls are dead has still started."""
    tab = context.player.tab
    opening = context.explorer.find_opening(resuming=context.player.has_played)
    tab.replay(way := to_tape(opening.inputs))
    context.forget("controls")
    screen, log = tab.view.screen(), tab.traffic.log
    at_menu = opening.has_ended or is_loading(screen) or menu_in_the_way(screen)
    if opening.response or tab.input.locked or (set(opening.moves) - {"waiting"} and not at_menu):
        return StartResult(True, opening.moves, screen)
    # The explorer cannot see every way of drawing, so real input has the last word.
    may_be_play = not at_menu and not (context.failed("loads") and (log.thrown or log.unparsed))
    if may_be_play and edges(tab.view.picture(), 10).any() and context.controls.holds is not False:
        tab.replay(way)
        return StartResult(True, opening.moves, screen)
    for gesture in opening.refused:
        tab.play(to_tape((*gesture.inputs, FPS)))
    return StartResult(False, (*opening.moves, *(gesture.name for gesture in opening.refused)), tab.view.screen())


def no_errors(context: CheckContext, *, always_play: bool = True) -> Finding:
    """Without `always_play`, it plays only if the checks before it have played too little."""
    tab = context.player.tab
    if not context.failed("starts") and (always_play or tab.clock.frame < LEAST_PLAY_FRAMES):
        _play_about(context)
    return errors_so_far(context, f"{len(tab.clock.work) / FPS:.0f} s")


def errors_so_far(context: CheckContext, played: str) -> Finding:
    tab = context.player.tab
    log = tab.traffic.log
    shots = (context.player.snap("The end of play") if log.thrown or log.caught else context.player.last_seen(),)
    if log.thrown:
        return Finding(False, f"The game threw {_times(log.thrown.times)}: {log.thrown}.", shots)
    if log.caught:
        return Finding(False, f"The game threw {_times(log.caught.times)}, and only logged it: {log.caught}.", shots)
    if tab.clock.context_lost:
        return Finding(False, "The game lost its WebGL context.", shots)
    if context.failed("starts"):
        raise BlockedError("starts")
    return Finding(True, f"Nothing threw in {played} of game time.", shots)


def _times(count: int) -> str:
    return "once" if count == 1 else f"{count:,} times"


def _play_about(context: CheckContext) -> None:
    """Some errors need a few seconds of varied play."""
    player = context.player
    for key in ("right", "d", "space", "up", "w", "left", "a", "down", "s", "space", "right", "d"):
        player.press(key, frames=45)
    screen = player.tab.view.screen()
    if screen.stage:
        for button in (Button.LEFT, Button.RIGHT):
            player.click(*screen.middle, button)
    player.tab.clock.step(3 * FPS)


def smooth(context: CheckContext, *, with_arrows: bool = True) -> Finding:
    player, tab = context.player, context.player.tab
    loop_ms, stretches = [tab.clock.calibrate()], []
    tab.clock.pay_in_full(True)
    for keys in (("w", "right"), ("s", "left")) * 3:
        tab.input.move_by(10 if "w" in keys else -10, 0)
        player.press(*(keys if with_arrows else keys[:1]), frames=15)
        stretches.append(tab.clock.work[-15:])
        loop_ms.append(tab.clock.calibrate())
    tab.clock.pay_in_full(False)
    speed = CALIBRATION_MS / (median(loop_ms) or CALIBRATION_MS)
    frame_ms = median(fmean(max(work.computing * speed, work.waiting) for work in frames) for frames in stretches)
    detail = (
        f"The game's own work takes {frame_ms:.1f} ms a frame on a standard core, "
        f"and {SLOWEST_FPS} frames a second allow {1000 / SLOWEST_FPS:.0f} ms."
    )
    return Finding(frame_ms <= 1000 / SLOWEST_FPS, detail, (player.last_seen(),))


def controls(context: CheckContext) -> Finding:
    return context.controls
