"""The checks of the player's body: `ground`, `look`, `walk`, `jump` and `resume`."""

from collections.abc import Sequence

from playproof.player.findings import Finding, Shot
from playproof.player.gauge import BEARINGS, TURNS, Offset, Rotation, wrapped
from playproof.player.player import JUMP_RISE, FirstPersonPlayer
from playproof.player.starting import CURTAIN, enter_world
from playproof.player.terrain import (
    EDGE_MARGIN,
    EYE_HEIGHTS,
    HEADINGS,
    STANDING,
    USUAL_EYE_HEIGHT,
    find_open_ground,
    floors_below,
    stroll,
    survey,
    ways,
)
from playproof.suites.advisories import try_look_spike
from playproof.suites.suite import BlockedError, CheckContext

KEYS = {"w": "forward", "s": "back", "a": "left", "d": "right"}
# Blocks. Less than the slack round a player in a shaft one block wide.
LEAST_STEP = 0.08
STEP_FRAMES = 12
ATTEMPTS = 4
# Blocks.
USUAL_JUMP = (0.9, 1.5)
# A little down, so that near ground, which shows movement best, fills the view.
TRIAL_PITCH = -15
UNREADABLE = "There is no camera to read, and too little in the picture to follow."


def ground(context: CheckContext) -> Finding:
    player = context.player
    if not context.at_rest:
        path = player.gauge.follow(player.gauge.mark(), 60)
        falls = player.is_falling or any(offset.up < -0.5 for offset in path)
        how = "keeps falling" if falls else "never comes to rest"
        return Finding(False, f"With no key pressed, the player {how}.", (player.snap("After 15 s"),))
    floors = floors_below(player)
    if problem := _not_standing(context, floors):
        if problem == UNREADABLE and context.failed("look"):
            raise BlockedError("look")
        return Finding(None if problem == UNREADABLE else False, problem, (player.snap("At rest"),))
    if player.camera and player.camera.block != 1:
        floors = floors_below(player)
    walked = _walk_on_ground(context)
    resting, later = player.rest(), floors_below(player)
    before, after_walk = player.last_seen(), f"After walking {walked:.1f} blocks"
    if player.camera and not player.tab.view.pose:
        return _lost_ground(player, before, "After a few steps, the world is no longer in view at all.")
    if not resting:
        return _lost_ground(player, before, f"{after_walk} over solid ground, the player keeps falling.")
    # At a ledge the block that holds the player up can be all but out of sight.
    for key in "sws":
        if not floors or later is None or _same_footing(floors, later):
            break
        player.walk(key, 2 * STEP_FRAMES if key == "w" else STEP_FRAMES)
        later = floors_below(player) if player.rest() else []
    if floors and later is not None and not _same_footing(floors, later):
        now = f"{later[0]:.1f} blocks below the eye, not {floors[0]:.1f}" if later else "no longer below"
        return _lost_ground(player, before, f"{after_walk}, the ground is {now}.")
    height = f" with the eye {floors[0]:.1f} blocks above the ground" if floors else ""
    shots = (before,) if player.pictures_are_slow else (before, player.snap("After walking"))
    return Finding(True, f"The player rests{height}, and stays up over a walk of {walked:.1f} blocks.", shots)


def _lost_ground(player: FirstPersonPlayer, before: Shot, detail: str) -> Finding:
    return Finding(False, detail, (before, player.snap("After walking")))


def _not_standing(context: CheckContext, floors: list[float] | None) -> str | None:
    """Hovering looks like standing, so unless the ground is where feet would be, gravity has to show itself."""
    player = context.player
    if floors and EYE_HEIGHTS[0] < floors[0] < STANDING[1]:
        return None
    if floors == []:
        return "The player stands on air, with no ground below."
    leap = context.first_jump
    if leap and leap.rise >= JUMP_RISE / 10 and not leap.landed:
        return "The player floats: after Space, nothing brings them back down."
    if floors is None:
        return None if player.camera or (leap and leap.rise > 0) else UNREADABLE
    # A far floor may mean large blocks, but hardly beside a jump of the usual height for blocks of size 1.
    least = 0.35 if leap and USUAL_JUMP[0] < leap.rise < USUAL_JUMP[1] else 0.25
    if leap and leap.landed and least < leap.rise / floors[0] < 3 and player.camera:
        if not EYE_HEIGHTS[0] < floors[0] < EYE_HEIGHTS[1]:
            player.camera.block = floors[0] / USUAL_EYE_HEIGHT
        return None
    return None if floors[0] < EYE_HEIGHTS[1] else f"The player hangs {floors[0]:.1f} blocks above the ground."


def _same_footing(before: list[float], after: list[float]) -> bool:
    # Water, snow and plants lie above what the player stands on.
    return any(abs(a - b) < 0.3 for a in before for b in after) or (bool(after) and after[0] < before[0])


def _walk_on_ground(context: CheckContext) -> float:
    """Two legs, each only as far as there is ground in sight: a small world has edges."""
    player, walked, came = context.player, 0.0, 0.0
    for leg in range(2):
        found = ways(player.camera, survey(player)) if player.camera else []
        if not found:
            player.face(pitch=0)
            return walked or stroll(player, 1.5)
        onward = [way for way in found if not leg or abs(wrapped(way.heading - came)) < 100] or found
        way = max(onward, key=lambda way: way.safe + way.level)
        came = way.heading
        player.face(came)
        walked += stroll(player, max(1.0, way.safe - EDGE_MARGIN))
    return walked


def look(context: CheckContext) -> Finding:
    """At two headings, because a camera with its rotations in the wrong order is right only at the first."""
    player = context.player
    angle = 15.0 if player.camera else 6.0
    player.face(pitch=TRIAL_PITCH)
    player.find_the_world()
    shots = [player.snap("Before")]
    for turned in (False, True):
        if turned:
            player.face(player.facing.right + 115, TRIAL_PITCH)
            player.find_the_world()
        start, turns = player.gauge.mark(), {}
        for way, (right, up) in TURNS.items():
            turn = turns[way] = player.look(right * angle, up * angle)
            if wrong := _wrong_turn(player, way, turn):
                steps: tuple[str, ...] = (f"look {way} 20", f"expect turned {way}")
                if turned:
                    wrong, steps = f"After a turn: {wrong}", ("look right 115", *steps)
                shown = (shots[0], player.snap(f"After moving the mouse {way}"))
                return Finding(False if turn else None, wrong, shown, steps)
            if way == "right" and not turned:
                shots.append(player.snap("After moving the mouse right"))
        drift = player.gauge.turned(start) or Rotation()
        if drift.size > angle / 5 + 1:
            detail = f"After equal moves of the mouse each way, the view is left {drift}."
            return Finding(False, detail, (shots[0], player.snap("After")))
    how = "Dragging" if player.mouse.drag else "Moving"
    said = ", ".join(f"{turn}" for turn in turns.values())
    detail = f"{how} the mouse right, left, up and down turned the view {said}, by {player.gauge.source}."
    return Finding(True, detail, tuple(shots))


def _wrong_turn(player: FirstPersonPlayer, way: str, turn: Rotation | None) -> str | None:
    if turn is None:
        return UNREADABLE
    right, up = TURNS[way]
    along = turn.right * right + turn.up * up
    stuck = f" It points {player.facing.up:.0f}° from level." if abs(player.facing.up) > 60 else ""
    if along < 1.5 or along < 0.9 * turn.size:
        return f"Moving the mouse {way} turned the view {turn}.{stuck}"
    return None


def walk(context: CheckContext) -> Finding:
    """A wall can stop or bend a walk but hardly set a wrong one right, so each key needs two good walks."""
    player = context.player
    good: dict[str, list[float]] = {key: [] for key in KEYS}
    wrong: dict[str, tuple[float, list[Offset]]] = {}
    needed = 2 if player.mouse.across else 1
    player.face(HEADINGS[0], TRIAL_PITCH)
    shots = [player.last_seen() if player.pictures_are_slow else player.snap("Before")]
    for attempt, heading in enumerate((*HEADINGS, 80.0, 170.0) if player.camera else HEADINGS[:3]):
        if attempt in (2, 4):
            find_open_ground(player, attempt // 2 - 1)
        player.face(heading, TRIAL_PITCH)
        player.find_the_world()
        if attempt and player.camera and not player.tab.view.pose and not any(good.values()):
            return Finding(False, "After the first step, the world is no longer in view at all.", tuple(shots))
        heading = round(player.facing.right)
        for key in (key for pair in ("ws", "ad") if any(len(good[k]) < needed for k in pair) for key in pair):
            player.rest(60)
            path = player.walk(key, STEP_FRAMES if attempt < 2 else 2 * STEP_FRAMES)
            if not _heads(path, BEARINGS[KEYS[key]], player.gauge.tolerance):
                wrong[key] = max(wrong.get(key, (heading, path)), (heading, path), key=lambda t: _length(t[1]))
            elif all(abs(wrapped(2 * (heading - other))) > 60 for other in good[key]):  # Not the same way, or opposite.
                good[key].append(heading)
            if len(shots) == 1 and not player.pictures_are_slow:
                shots.append(player.snap("After holding W"))
        if all(len(headings) >= needed for headings in good.values()):
            if needed == 1:
                raise BlockedError("look")
            detail = "W, S, A and D moved forward, back, left and right at each of two headings"
            return Finding(True, f"{detail}, by {player.gauge.source}.", tuple(shots))
    if not any(good.values()) and player.trust_the_picture():
        return walk(context)
    if len(shots) == 1:
        shots.append(player.snap("After the last try"))
    bad = {key: wrong[key] for key in KEYS if len(good[key]) < needed and key in wrong}
    if not any(path for _, path in bad.values()):
        return Finding(None, UNREADABLE, tuple(shots))
    key, (heading, _) = next(iter(bad.items()))
    steps = ("find open ground", f"face {heading:g}", f"hold {key} 0.4s", f"expect moved {KEYS[key]}")
    return Finding(False, " ".join(_describe_walk(key, *trial) for key, trial in bad.items()), tuple(shots), steps)


def _length(path: Sequence[Offset]) -> float:
    return path[-1].distance if path else -1.0


def _heads(path: Sequence[Offset], bearing: float, tolerance: float) -> bool:
    """By the first steps, before any wall, or by the whole path, which head bob disturbs less."""
    moved = [offset for offset in path if offset.distance >= LEAST_STEP]
    return any(abs(wrapped(offset.bearing - bearing)) <= tolerance for offset in moved[:1] + moved[-1:])


def _describe_walk(key: str, heading: float, path: Sequence[Offset]) -> str:
    if _length(path) < LEAST_STEP:
        return f"{key.upper()} did not move the player."
    bearing = path[-1].bearing
    nearest = min(BEARINGS, key=lambda way: abs(wrapped(bearing - BEARINGS[way])))
    went = nearest if nearest != KEYS[key] else f"{abs(wrapped(bearing - BEARINGS[nearest])):.0f}° off course"
    return f"Facing {heading:g}°, {key.upper()} moved the player {went}, where it should go {KEYS[key]}."


def jump(context: CheckContext) -> Finding:
    """Under leaves or in water a working jump is tiny, so it moves on and tries again."""
    player = context.player
    player.face(pitch=TRIAL_PITCH)
    player.rest()
    highest = None
    for attempt in range(ATTEMPTS if player.camera else 2):
        if attempt:
            find_open_ground(player, attempt - 1)
            player.face(pitch=TRIAL_PITCH)
        leap = player.jump(10 if attempt < 2 else 40)
        if leap and leap.is_jump:
            shots = (player.last_seen(),) if player.pictures_are_slow else _pictures_of_jump(player)
            size = f"{leap.rise:.1f} blocks" if player.camera else "the view"
            return Finding(True, f"Space rose {size}, and the player came back down, by {player.gauge.source}.", shots)
        highest = max(filter(None, (highest, leap)), key=lambda each: each.rise, default=None)
        if leap and leap.rise >= JUMP_RISE and not leap.landed and attempt:
            break
    shots, steps = _pictures_of_jump(player), ("find open ground", "hold space 0.2s", "expect jumped")
    if highest is None:
        return Finding(None, UNREADABLE, shots)
    if highest.rise < JUMP_RISE:
        return Finding(False, f"Space rose {highest.rise:.2f} blocks at most, wherever it was tried.", shots, steps)
    how = "and the player did not come back down" if not highest.landed else "in a single frame"
    return Finding(False, f"Space rose {highest.rise:.1f} blocks, {how}.", shots, steps)


def _pictures_of_jump(player: FirstPersonPlayer) -> tuple[Shot, ...]:
    player.tab.clock.step(30)  # Two presses close together can start flight.
    player.rest()
    before = player.snap("Before")
    with player.holding("space"):
        player.tab.clock.step(12)
        after = player.snap("0.2 s after Space")
    player.rest()
    return before, after


def resume(context: CheckContext) -> Finding:
    """Whatever worked before Esc has to work after it."""
    player, tab = context.player, context.player.tab
    was_locked, looked, walked = tab.input.locked, bool(player.mouse.across), player.walks(player.gauge)
    if not looked and not walked:
        raise BlockedError("look")
    player.face(pitch=0)
    player.press("escape")
    tab.clock.step(30)
    # A menu of the page's own shows without the world behind it being drawn again.
    covered = tab.view.screen().curtain >= CURTAIN
    paused = Shot("After Esc", tab.view.picture(redraw=False)) if covered else player.snap("After Esc")
    pages = tab.pages_loaded
    entry = enter_world(player, uses_lock=was_locked, resuming=True, at_lock=lambda: try_look_spike(context))
    how = f"After Esc and {entry.story}" if entry.moves else "After Esc"
    problem = None
    if not entry.playing or (was_locked and not tab.input.locked):
        problem = "the mouse is not captured again" if entry.playing else "the game did not go back into play"
    elif tab.pages_loaded > pages:
        problem = "play came back only by loading the page again"
    else:
        player.move_mouse(2, 0, player.mouse.drag)
        player.face(pitch=0)
        turn = player.look(6, 0)
        if looked and not (turn and turn.right * player.mouse.across > 0 and abs(turn.right) > 1.5):
            problem = "the mouse no longer turns the view"
        elif walked and not player.walks(player.gauge):
            problem = "the keys no longer move the player"
    shots = (paused, player.snap("Afterwards")) if problem or not player.pictures_are_slow else (paused,)
    return Finding(not problem, f"{how}, {problem or 'the controls work as before'}.", shots)
