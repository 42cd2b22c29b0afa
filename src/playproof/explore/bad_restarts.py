"""The milestone `restart`, and its faults: no way back into play, and a new game that is frozen, stale or too fast."""

import math

from playproof.browser.clock import FPS
from playproof.explore.controls import TRIAL_FRAMES
from playproof.explore.dead_controls import change_lines
from playproof.explore.explorer import Explorer
from playproof.explore.inputs import NEW_PAGE, Inputs, effort, frames_of, press, released
from playproof.explore.milestones import NOT_PROMISED, not_reached
from playproof.explore.opening import Opening
from playproof.explore.plays import Play
from playproof.explore.restarting import Restart
from playproof.explore.scenes import Thing
from playproof.explore.search import LINGER_FRAMES
from playproof.explore.words import Counter, News, Reading, quoted, read_hud
from playproof.player.findings import Finding
from playproof.player.menus import says

# A new game in which the player goes this many times as far has two loops running.
DOUBLED = (1.75, 2.3)
# The frames that `expect picture` lets pass.
GRACE_FRAMES = 21


def restart(explorer: Explorer) -> Finding:
    found = explorer.search.restart
    if "restart" not in explorer.promises.ids:
        return NOT_PROMISED
    if not found or (explorer.page.thrown and not found.works):  # The error may be what has stopped it.
        return not_reached(explorer, "restart", "Another game after an ending")
    if not found.opening:
        finding = _no_way_back(explorer, found)
    elif not found.opening.response:
        finding = _frozen(explorer, found, found.opening)
    else:
        works = _works(explorer, found, found.opening)  # First, as it can go on from the play that proved the loss.
        finding = _stale(explorer, found) or _too_fast(explorer, found.opening) or works
    return finding or Finding(None, f"Real play did not show what follows {quoted(found.ending.text.item.text)}.")


def _works(explorer: Explorer, found: Restart, opening: Opening) -> Finding | None:
    assert found.dismissal and opening.response
    sign = found.ending.sign
    shortest = min(map(released, (play.inputs for play in _ended_alike(explorer, found))), key=effort)
    if proved := explorer.proved.get(found.ending.awaited):
        shortest = (*proved, LINGER_FRAMES)
    for ended in dict.fromkeys([shortest, found.ended] if found.is_steady else [found.ended]):
        marks = {frames_of(ended): f"expect {sign}"} if found.is_steady else {}
        # A dialog counts as in sight until a moment after the next press.
        lines = ["press shift", f"wait until no {sign} 2s"] if NEW_PAGE in ended[-1:] else [f"expect no {sign}"]
        evidence = explorer.prover.play((*ended, *found.inputs), lines, marks=marks)
        if evidence.holds:
            moves = ", ".join([found.dismissal.name, *opening.moves])
            return evidence.finding(True, f"After {quoted(found.ending.text.item.text)}, {moves} began a new game.")
    return None


def _ended_alike(explorer: Explorer, found: Restart) -> list[Play]:
    plays = explorer.search.plays
    return [play for play in plays if play.ending and play.ending.text.item.text == found.ending.text.item.text]


def _no_way_back(explorer: Explorer, found: Restart) -> Finding | None:
    """A game that has been won need offer no other, unless it says that it does."""
    offered = any(says("again", each.item.text) for each in found.texts if each.phrase not in explorer.search.usual)
    if found.ending.news is not News.LOSS and not (found.ending.news is News.WIN and offered):
        return None
    text = quoted(found.ending.text.item.text)
    inputs = (*found.ended, 2 * FPS, *(entry for gesture in found.tried for entry in (*gesture.inputs, FPS // 3)))
    evidence = explorer.prover.play(inputs, [f"expect no {found.ending.sign}"])
    tried = ", ".join(list(dict.fromkeys(gesture.name for gesture in found.tried))[:5])
    detail = f"A bad restart: {text} stays on the screen after {tried}, and every other key and click that was tried."
    return evidence.finding(False, detail) if evidence.fails_at_end else None


def _frozen(explorer: Explorer, found: Restart, opening: Opening) -> Finding | None:
    first = explorer.opening.response
    if not first or not explorer.repeatable or not found.dismissal or opening.has_ended:
        return None
    evidence = explorer.prover.play((*opening.inputs, FPS), change_lines(first.gesture.inputs))
    moves = ", ".join([found.dismissal.name, *opening.moves])
    detail = (
        f"A bad restart: after {quoted(found.ending.text.item.text)} and {moves}, the new game answers to no input."
    )
    return evidence.finding(False, detail) if evidence.fails_at_end else None


def _stale(explorer: Explorer, found: Restart) -> Finding | None:
    """A game that only says "try again" may mean the level, and keep the score on purpose."""
    search, page = explorer.search, explorer.page
    first = read_hud(search.first.texts)
    is_final = found.ending.news is News.LOSS and found.dismissal and found.dismissal.name != "waiting"
    if not is_final or any(says("resume", each.item.text) for each in found.texts if each.phrase not in search.usual):
        return None
    ended = _ended_alike(explorer, found)
    scored = [play for play in ended if Counter.SCORE in first and _last(play.moments[-1].hud, first[Counter.SCORE])]
    play = min(scored or ended, key=lambda each: frames_of(each.inputs))
    inputs, old = (*released(play.inputs), *found.inputs, 30), play.moments[-1].hud
    with page.lent():
        scene = page.trace(inputs, (6,)).scene_at(0)
    if found.ending.text.phrase in scene.phrases:
        return None
    new = read_hud(scene.texts)
    for counter in (Counter.SCORE, Counter.LIVES):
        if not all(counter in hud for hud in (first, old, new)):
            continue
        began, was, now = (hud[counter].value for hud in (first, old, new))
        same_level = (
            Counter.LEVEL not in new or Counter.LEVEL not in first or new[Counter.LEVEL] == first[Counter.LEVEL]
        )
        is_kept_wrongly = _is_of_one_game(explorer, new[counter]) if counter is Counter.SCORE else now <= 0
        if now == was != began and same_level and is_kept_wrongly:
            reading = new[counter]
            bound = ("at most", max(began, was - 1)) if counter is Counter.SCORE else ("at least", began)
            line = reading.expect(*bound) if reading.is_number else f"expect text {quoted(first[counter].text)}"
            evidence = explorer.prover.play(inputs, [line])
            detail = f"A bad restart: the new game begins with '{reading.label}' at {now:.12g}, as the last one ended."
            if evidence.fails_at_end:
                return evidence.finding(False, detail)
    return None


def _is_of_one_game(explorer: Explorer, score: Reading) -> bool:
    """Coins may be meant to last. So may a tally of the games won, which changes only as one ends."""
    for play in explorer.search.plays if says("score", score.label) else ():
        moments = [each for each in play.moments if not play.ending or each.frame < play.ending.frame - GRACE_FRAMES]
        if len({each.value(Counter.SCORE) for each in moments} - {None}) > 1:
            return True
    return False


def _last(hud: dict[Counter, Reading], first: Reading) -> bool:
    return Counter.SCORE in hud and hud[Counter.SCORE].value > first.value


def _too_fast(explorer: Explorer, opening: Opening) -> Finding | None:
    """The evidence is the player's arrival at a place that the same key did not take it to in the first game."""
    controls = explorer.controls
    key = next((each for each in ("right", "d", "left", "a") if abs(controls.shifts.get(each, (0, 0))[0]) > 20), None)
    if not key or not explorer.repeatable:
        return None
    with explorer.page.lent():
        walks = [_walk(explorer, start, key) for start in (controls.start, opening.inputs)]
    if not walks[0] or not walks[1]:
        return None
    (first, _), (second, end) = walks[0], walks[1]
    if not DOUBLED[0] * first < second < DOUBLED[1] * first:
        return None
    box = (
        f"{max(end.x - end.width // 4, 0)} {max(end.y - end.height // 4, 0)} {end.width // 2 + 1} {end.height // 2 + 1}"
    )
    evidence = explorer.prover.play(opening.inputs, [f"hold {key} {TRIAL_FRAMES}f", f"expect picture unchanged {box}"])
    detail = (
        f"A bad restart: the new game runs twice as fast. {key.title()} moves the player {second:.0f} pixels, "
        f"and moved it {first:.0f} in the first game."
    )
    return evidence.finding(False, detail) if evidence.fails_at_end else None


def _walk(explorer: Explorer, start: Inputs, key: str) -> tuple[float, Thing] | None:
    """How far one hold of a key takes the player, and where it ends."""
    trace = explorer.page.trace(start, (*press(key, frames=TRIAL_FRAMES), GRACE_FRAMES + 3))
    look = explorer.controls.player[0]
    places = [[thing for thing in trace.scene_at(frame).things if thing.look == look] for frame in (0, 12, 40)]
    if any(len(things) != 1 for things in places):
        return None
    (early,), (late,), (end,) = places
    return math.dist((early.x, early.y), (late.x, late.y)) * TRIAL_FRAMES / 12, end
