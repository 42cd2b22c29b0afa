"""Finds a control that the game tells of, and that does nothing in any state reached."""

from collections.abc import Iterator, Sequence

from playproof.browser.clock import FPS
from playproof.explore.controls import TRIAL_FRAMES
from playproof.explore.explorer import Explorer
from playproof.explore.gestures import Gestures, key_name
from playproof.explore.inputs import (
    MOUSE,
    Inputs,
    after,
    frames_of,
    lines_of,
    move,
    press,
    released,
    up_to,
    without_presses,
)
from playproof.explore.summary import minutes_of
from playproof.explore.told import ARROWS, DRAG, WASD
from playproof.explore.words import Counter, News, fresh_news
from playproof.player.findings import Finding

# The way that each key of direction points. One that points another way is no stand-in for it.
WAYS = dict(zip((*ARROWS, *WASD), ARROWS * 2, strict=True))
STATES = 3
STRETCH_FRAMES = 6 * FPS


def change_lines(inputs: Inputs) -> list[str]:
    """The lines that make a gesture, and expect it to change the picture. A key is still held when they look."""
    match inputs:
        case (("hold", key, True), *_):
            return [f"start holding {key}", "expect picture changed"]
        case (("move_to", x, y), _, ("hold", _, True), _, ("move_to", _, _), *_, ("move_to", x2, y2), _, _, _):
            return [f"drag {x} {y} to {x2} {y2}", "expect picture changed"]
    return [*lines_of(inputs), "expect picture changed"]


def dead_control(explorer: Explorer) -> Finding | None:
    if not explorer.repeatable:
        return None
    return _dead_keys(explorer) or _dead_drag(explorer) or _overridden_keys(explorer)


def _dead_keys(explorer: Explorer) -> Finding | None:
    for keys, why in _suspects(explorer):
        with explorer.page.lent():
            if any(_has_effect(explorer, keys, start, stretch) for start, stretch in _stretches(explorer)):
                continue
        evidence = explorer.prover.play((*explorer.controls.start, FPS // 2), change_lines(press(keys[0])))
        if evidence.fails_at_end:
            names = " and ".join(map(key_name, keys[:2])) if len(keys) < 3 else ", ".join(map(key_name, keys))
            verb = "does" if len(keys) == 1 else "do"
            return evidence.finding(
                False, f"A dead control: {why}, and {names} {verb} nothing in any state that was reached."
            )
    return None


def _suspects(explorer: Explorer) -> Iterator[tuple[tuple[str, ...], str]]:
    """Of four arrows a game may use two, so only the pair across is held to work, or else all of them."""
    controls, search = explorer.controls, explorer.search
    for told in controls.told:
        keys = tuple(key for key in told.keys if key not in (MOUSE, DRAG))
        if (
            not told.always
            or not keys
            or set(keys) <= {"down", "s"}
            or (keys in (ARROWS[2:], WASD[2:]) and controls.working)
        ):
            continue
        alike = {key for other in controls.told if other.words == told.words and other != told for key in other.keys}
        ways = {WAYS.get(key) for key in alike if key in controls.working}
        if ways and (None in ways or all(WAYS.get(key) in {None, *ways} for key in keys)):
            continue  # Another key does the same, so the player is not held up.
        why = f"the game says '{told.words}'"
        if len(keys) == 2:
            yield from (
                ((key,), why) for key in keys if key not in controls.working and set(keys) & set(controls.working)
            )
        if not set(keys) & set(controls.working):
            yield keys, why
    # A game that says nothing of its keys may still take them from the browser. That counts if play then leads nowhere.
    across = ("right", "left")
    moments = [moment for play in search.plays for moment in play.moments]
    counts = {tuple(moment.value(counter) for counter in Counter) for moment in moments}
    views = [moment.view[0] for moment in moments] or [0]
    nowhere = len(counts) == 1 and not any(play.announcements for play in search.plays) and max(views) - min(views) < 50
    is_stuck = controls.player and not any(abs(x) > 2 for x, _ in controls.shifts.values()) and not controls.points
    are_dead = explorer.page.claimed >= set(across) and not set(across) & set(controls.working)
    if nowhere and is_stuck and are_dead and explorer.promises.ids:
        yield across, f"the game takes the arrow keys, the player got nowhere in {minutes_of(search):g} minutes of play"


def _stretches(explorer: Explorer) -> Iterator[tuple[Inputs, Inputs]]:
    """Stretches of play, each with the input before it: at the start, and in the first games that got furthest."""
    search, start = explorer.search, explorer.controls.start
    yield start, (STRETCH_FRAMES,)
    plays = [play for play in search.plays if not play.idle and not play.restarted and len(play.moments) > 40]
    for play in [*plays[:1], *sorted(plays[1:], key=lambda each: -len(each.vanishings))[: STATES - 1]]:
        frame = max(play.moments[len(play.moments) // 2].frame - STRETCH_FRAMES, play.moments[0].frame)
        yield play.until(frame), up_to(after(play.inputs, play.until(frame)) or (), STRETCH_FRAMES)


def _has_effect(explorer: Explorer, keys: Sequence[str], start: Inputs, stretch: Inputs) -> bool:
    """Plays a stretch with the keys never pressed, and with them pressed in turn all through it."""
    plain = tuple(entry for entry in stretch if isinstance(entry, int) or entry[0] != "hold" or entry[1] not in keys)
    start = (*start, *(("hold", key, False) for key in keys))
    pressed: Inputs = ()
    rest, turn = plain, 0
    while frames_of(rest) > 2 * TRIAL_FRAMES:
        key = keys[turn % len(keys)]
        for down, frames in ((True, TRIAL_FRAMES), (False, 6)):
            part = up_to(rest, frames)
            pressed, rest = (*pressed, ("hold", key, down), *part), after(rest, part) or ()
        turn += 1
    twin = explorer.page.trace(start, plain)
    if (parted := explorer.page.trace(start, pressed, twin).parts_from(twin)) is None:
        return False
    # A key that only puts an ending away does not do what the game says of it.
    return News.LOSS not in fresh_news(twin.scene_at(max(parted - 6, 0)).texts, explorer.search.usual)


def _dead_drag(explorer: Explorer) -> Finding | None:
    """What is dragged may follow the pointer, and go back when it is dropped."""
    told = next((each for each in explorer.controls.told if each.keys == (DRAG,) and each.always), None)
    search, page, start = explorer.search, explorer.page, explorer.controls.start
    if not told or len({moment.digest for play in search.plays for moment in play.moments[::7]}) > 2:
        return None
    with page.lent():
        drags = Gestures(page, page.screen(start, search.first), search.first).drags()
        inputs = tuple(entry for drag in drags for entry in drag.paced)
        if (
            page.trace(start, (*inputs, 30)).digests[-1:]
            != page.trace(start, (*without_presses(inputs), 30)).digests[-1:]
        ):
            return None
    evidence = explorer.prover.play(start, change_lines(drags[min(3, len(drags) - 1)].inputs))
    played = f"{minutes_of(search):g} minutes of play"
    detail = f"A dead control: the game says '{told.words}', and no drag changed anything in {played}."
    return evidence.finding(False, detail) if evidence.fails_at_end else None


def _overridden_keys(explorer: Explorer) -> Finding | None:
    """A game that follows the pointer in every frame leaves the keys nothing to do, once it has seen the pointer."""
    controls, page = explorer.controls, explorer.page
    key = controls.ways["left"]
    if not controls.points or key not in controls.working or not any(key in told.keys for told in controls.told):
        return None
    left, top, width, height = explorer.search.first.stage
    start = released((*controls.start, move((left + 0.6 * width, top + 0.5 * height)), 2 * FPS))
    with page.lent():
        twin = page.trace(start, (FPS,))
        if page.trace(start, press(key, frames=FPS), twin).parts_from(twin) is not None:
            return None
        if any(
            play.idle and play.ending and play.ending.frame < frames_of(start) + FPS for play in explorer.search.plays
        ):
            return None
    evidence = explorer.prover.play(start, change_lines(press(key)))
    detail = f"A dead control: once the pointer has been over the game, {key_name(key)} no longer does anything."
    return evidence.finding(False, detail) if evidence.fails_at_end else None
