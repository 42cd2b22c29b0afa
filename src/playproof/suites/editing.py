"""The checks that change the world: `break` and `place`."""

from dataclasses import dataclass

from playproof.browser.clock import FPS
from playproof.browser.keys import Button
from playproof.player.edits import (
    LONGEST_RANGE,
    NEAREST,
    REACH,
    USUAL_RANGE,
    AimedView,
    BlockChange,
    aim_at_block,
    aim_from_afar,
    compare,
    edit_since,
    take_aim,
    take_aim_from_two_places,
)
from playproof.player.findings import Finding, Shot
from playproof.player.hands import TAP_FRAMES
from playproof.player.instructions import Gesture, listed_gestures
from playproof.player.pictures import distances_picture
from playproof.player.player import FirstPersonPlayer
from playproof.player.terrain import HEADINGS, approach, descend, find_open_ground, stroll
from playproof.suites.advisories import try_walking_into_block
from playproof.suites.suite import BlockedError, CheckContext

# In Minecraft a bare hand takes 0.75 s for dirt, 3 s for wood and 7.5 s for stone.
HOLDS = (12, 18, 30, 30, 45, 60, 120, 180)
# Particles, a swinging hand and a rebuilt mesh are over by then.
SETTLE_FRAMES = 45
LASTING_FRAMES = 5 * FPS
# The earlier checks may have led under water, where an edit looks like another. These tries are back at the spawn.
LAST_TRIES_FROM = 6
LEFT, MIDDLE, RIGHT = Gesture(Button.LEFT), Gesture(Button.MIDDLE), Gesture(Button.RIGHT)


@dataclass(frozen=True)
class EditAttempt:
    """One try at breaking or placing a block, and what came of it."""

    edit: BlockChange
    gesture: str
    step: str
    """The gesture as a line of a scenario."""
    before: AimedView
    shot: Shot
    undone: bool = False


def _try(
    player: FirstPersonPlayer,
    gesture: Gesture,
    holds: tuple[int, ...],
    within: float = USUAL_RANGE,
    *,
    first: bool = False,
) -> EditAttempt:
    """Taps, and if that does nothing holds the button or key down for each of `holds` in turn."""
    player.tab.clock.step(TAP_FRAMES)
    drawn = player.snap("Before") if first and player.camera else None
    before = take_aim_from_two_places(player, within)
    shot = drawn or _picture_of(player, before)
    stirring = _after(player, before, 10)
    if stirring not in (BlockChange.NONE, BlockChange.ELSEWHERE):
        # Something moves on the crosshair without any input, so a change would prove nothing.
        return EditAttempt(BlockChange.DISTURBED, "waiting", "", before, shot)

    def seen_after(frames: int) -> BlockChange:
        """Where creatures or water move by themselves, only the crosshair counts."""
        seen = _after(player, before, frames)
        return BlockChange.NONE if seen is stirring else seen

    player.press(*gesture.held)
    glimpse = seen_after(2)
    edit = seen_after(SETTLE_FRAMES)
    plain = gesture in (LEFT, MIDDLE, RIGHT)
    said, step, held = gesture.tapped(), f"click {gesture.pressed}" if plain else f"hold {gesture.keys} 4f", 0
    if edit is BlockChange.NONE and glimpse is BlockChange.NONE and holds:
        meshes = None
        with player.holding(*gesture.held):
            for frames in holds:
                held += frames
                player.tab.clock.step(frames - 1)
                if meshes and meshes == player.tab.clock.meshes:
                    player.tab.clock.step(1)
                    continue
                meshes = player.tab.clock.meshes
                glimpse = seen_after(1)
                # In a picture, cracks look like the end of the work.
                if glimpse not in (BlockChange.NONE, BlockChange.REPAINTED) and (
                    glimpse is not BlockChange.CHANGED or held > 2 * FPS
                ):
                    break
        said, step = f"{gesture.kept_down()} for {held / FPS:.1f} s", f"hold {gesture.keys} {held / FPS:.1f}s"
        edit = seen_after(SETTLE_FRAMES)
    made = (BlockChange.REMOVED, BlockChange.PLACED, BlockChange.CHANGED)
    if edit in made and seen_after(LASTING_FRAMES) is BlockChange.NONE:
        return EditAttempt(edit, said, step, before, shot, undone=True)
    if edit is BlockChange.CHANGED:
        edit = edit_since(player, before)
    undone = edit is BlockChange.NONE and glimpse in made[:2]
    return EditAttempt(glimpse if undone else edit, said, step, before, shot, undone)


def _picture_of(player: FirstPersonPlayer, view: AimedView) -> Shot:
    """What was measured. Drawing the world for every try would take longer than all the rest of the try."""
    if view.depth_map and player.camera:
        farthest = view.within * player.camera.block
        return Shot("Before, with what is nearer in lighter grey", distances_picture(view.depth_map.depth, farthest))
    return Shot("Before", view.picture) if view.picture else player.snap("Before")


def _after(player: FirstPersonPlayer, before: AimedView, frames: int) -> BlockChange:
    player.tab.clock.step(frames - 1)
    return compare(player, before, take_aim(player, before.within))


def _aim(player: FirstPersonPlayer, attempt: int, first_heading: int) -> bool:
    """A face that is too near comes last, because a block built on it would swallow the player's head."""
    headings = [HEADINGS[(first_heading + attempt + turn) % len(HEADINGS)] for turn in range(len(HEADINGS))]
    return any(aim_at_block(player, heading, nearest) for nearest in (REACH[0], NEAREST) for heading in headings)


def _made(attempt: EditAttempt, wanted: BlockChange) -> bool:
    return attempt.edit is wanted and not attempt.undone


def _listed(player: FirstPersonPlayer, meaning: str) -> list[Gesture]:
    """What the game's screens say does this, apart from the two buttons that are tried anyway."""
    player.read_screen()
    return [gesture for gesture in listed_gestures(player.passages, meaning) if gesture not in (LEFT, RIGHT)]


def _find_block(context: CheckContext, attempt: int, first_heading: int) -> bool:
    """Aims at a block. If the first attempt has none in reach, it flies down to one or walks up to one."""
    player = context.player
    if _aim(player, attempt, first_heading):
        return True
    if attempt > 0 or not player.rest():
        return False
    for move in (descend, approach) if context.failed("ground") else (approach,):
        move(player)
        if _aim(player, attempt, first_heading):
            return True
    return False


def break_(context: CheckContext) -> Finding:
    player, attempts = context.player, list[EditAttempt]()
    player.rest()
    listed = _listed(player, "remove")
    for number in range(2 * len(HEADINGS)):
        # A game whose blocks are drawn half a block off hits the aimed one only from some sides, so it gets more tries.
        reacted = any(each.edit is BlockChange.ELSEWHERE for each in attempts)
        if number == len(HEADINGS) and not reacted:
            break
        if number == (len(HEADINGS) if reacted else 2):
            find_open_ground(player)
        if number == LAST_TRIES_FROM and player.opening:
            player.tab.replay(player.opening)
            player.rest()
        usual = (RIGHT, HOLDS[:5]) if number == 1 and not reacted else (LEFT, HOLDS)
        for gesture, holds in [usual, *((each, HOLDS[:6]) for each in listed if number in (0, 2))]:
            if not _find_block(context, number, 0):
                break
            attempts.append(attempt := _try(player, gesture, holds, first=not attempts))
            if _made(attempt, BlockChange.REMOVED):
                return _success(player, attempt)
            if attempt.edit is BlockChange.WRECKED:
                return _failure(context, attempts, BlockChange.REMOVED)
    if not attempts and (from_afar := _from_afar(player, [*listed, LEFT, RIGHT], BlockChange.REMOVED)):
        return _success(player, from_afar)
    return _failure(context, attempts, BlockChange.REMOVED)


def place(context: CheckContext) -> Finding:
    """The slot in hand may hold a tool or nothing, so it tries others, and then gathers a block and tries again."""
    player, attempts = context.player, list[EditAttempt]()
    player.rest()
    listed = _listed(player, "add")
    plan = [(RIGHT, None), *((each, None) for each in listed), (RIGHT, "2"), (LEFT, "1"), (RIGHT, "5")]
    plan += [(each, "2") for each in listed[:1]]
    gathered = [(RIGHT, slot) for slot in "112349"] if not context.failed("break") else [(RIGHT, "3")]
    # Where broken blocks drop nothing, the middle button may take the aimed one into the hand.
    picked = [(MIDDLE, "1"), (RIGHT, None)]
    for number, (gesture, slot) in enumerate(plan + gathered + picked):
        if number in (len(plan), len(plan) + 1) and gesture == RIGHT:
            _gather(player, number)
        if slot:
            player.press(slot)
        if _find_block(context, number, 2):
            attempt = _try(player, gesture, HOLDS[:3] if number == 0 else (), first=number == 0)
            # A block that another button breaks says nothing about placing, so a failure must not quote it.
            if gesture == RIGHT or attempt.edit in (BlockChange.PLACED, BlockChange.WRECKED):
                attempts.append(attempt)
            if _made(attempt, BlockChange.PLACED):
                finding = _success(player, attempt, "gathering a block and " if number >= len(plan) else "")
                try_walking_into_block(context, attempt.before)
                return finding
            if attempt.edit is BlockChange.WRECKED:
                break
    if not attempts and (from_afar := _from_afar(player, [*listed, RIGHT, LEFT], BlockChange.PLACED)):
        return _success(player, from_afar)
    return _failure(context, attempts, BlockChange.PLACED)


def _from_afar(player: FirstPersonPlayer, gestures: list[Gesture], wanted: BlockChange) -> EditAttempt | None:
    """Where no block can be got near, a game may reach any in sight. One that does not has not failed by that."""
    for heading in (0.0, *HEADINGS):
        for gesture in gestures:
            if not aim_from_afar(player, heading):
                break
            if _made(attempt := _try(player, gesture, (), LONGEST_RANGE), wanted):
                return attempt
    return None


def _success(player: FirstPersonPlayer, attempt: EditAttempt, first: str = "") -> Finding:
    state = "gone" if attempt.edit is BlockChange.REMOVED else "there"
    detail = f"After {first}{attempt.gesture}, {attempt.edit.value}, and it was still {state} 5 s later."
    return Finding(True, detail, (attempt.shot, player.snap("After")))


def _gather(player: FirstPersonPlayer, attempt: int) -> None:
    """Breaks a block, walks over what it drops, and climbs out again."""
    if _aim(player, attempt, 0):
        _try(player, LEFT, HOLDS)
        stroll(player, 2.0)
        player.tab.clock.step(FPS)
        find_open_ground(player)


def _failure(context: CheckContext, attempts: list[EditAttempt], wanted: BlockChange) -> Finding:
    player = context.player
    fair = [attempt for attempt in attempts if attempt.edit is not BlockChange.DISTURBED]
    if not fair:
        if cause := next(filter(context.failed, ("ground", "look")), None):
            raise BlockedError(cause)
        return Finding(None, "No block in reach would stay still under the crosshair.", (player.snap("The view"),))
    if not player.mouse.upward and context.failed("look") and all(each.edit is BlockChange.NONE for each in fair):
        raise BlockedError("look")
    unclear = [each for each in fair if each.edit is BlockChange.CHANGED and not each.undone]
    if unclear and not any(each.edit is BlockChange.REPAINTED for each in fair):
        detail = (
            f"After {unclear[0].gesture}, {BlockChange.CHANGED.value}, but whether a block came or went cannot be told."
        )
        return Finding(None, detail, (unclear[0].shot, player.snap("After the last try")))
    telling = [each for each in fair if each.edit in (wanted, BlockChange.WRECKED)]
    telling += [each for each in fair if each.edit in (BlockChange.ELSEWHERE, BlockChange.REPAINTED) or each.undone]
    attempt = (telling or fair)[0]
    if telling:
        detail = f"After {attempt.gesture}, {attempt.edit.value}{', but it did not last' if attempt.undone else ''}."
    else:
        verb = "removed" if wanted is BlockChange.REMOVED else "placed"
        detail = f"No block was {verb} in {len(fair)} tries at blocks in reach, with either button, clicked or held."
    step = attempt.step or "click left"
    expectation = f"expect block {'removed' if wanted is BlockChange.REMOVED else 'placed'}"
    steps = (f"face {HEADINGS[0]:g}", "aim at a block", step, "wait 5s", expectation)
    return Finding(False, detail, (attempt.shot, player.snap("After the last try")), steps)
