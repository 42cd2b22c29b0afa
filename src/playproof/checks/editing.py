"""The checks that change the world: `break` and `place`."""

from dataclasses import dataclass

from playproof.browser.keys import Button
from playproof.browser.tab import FPS
from playproof.checks.advisories import try_walking_into_block
from playproof.checks.sitting import BlockedError, Sitting
from playproof.playtest.edits import NEAREST, REACH, Aim, Edit, aim_at_block, compare, take_aim
from playproof.playtest.findings import Finding, Shot
from playproof.playtest.hands import TAP_FRAMES
from playproof.playtest.player import Player
from playproof.playtest.terrain import HEADINGS, approach, descend, find_open_ground, stroll

# In Minecraft a bare hand takes 0.75 s for dirt, 3 s for wood and 7.5 s for stone.
HOLDS = (12, 18, 30, 30, 45, 60, 120, 180)
# Particles, a swinging hand and a rebuilt mesh are over by then.
SETTLE_FRAMES = 45
LASTING_FRAMES = 5 * FPS


@dataclass(frozen=True)
class Attempt:
    edit: Edit
    gesture: str
    step: str
    """The gesture as a line of a scenario."""
    before: Aim
    shot: Shot
    undone: bool = False


def _try(player: Player, button: Button, holds: tuple[int, ...]) -> Attempt:
    """Clicks, and if that does nothing holds the button down for each of `holds` in turn."""
    player.tab.step(TAP_FRAMES)
    shot, before = player.snap("Before"), take_aim(player)
    if (stirring := compare(player, before, _after(player, 10))) is not Edit.NONE:
        # Something moves here without any input, so a change would prove nothing.
        return Attempt(Edit.DISTURBED if stirring is not Edit.ELSEWHERE else Edit.NONE, "waiting", "", before, shot)
    player.press(button)
    glimpse = compare(player, before, _after(player, 2))
    edit = compare(player, before, _after(player, SETTLE_FRAMES))
    gesture, step, held = f"a {button} click", f"click {button}", 0
    if edit is Edit.NONE and glimpse is Edit.NONE and holds:
        with player.holding(button):
            for frames in holds:
                held += frames
                glimpse = compare(player, before, _after(player, frames))
                # In a picture, cracks look like the end of the work.
                if glimpse is not Edit.NONE and (glimpse is not Edit.CHANGED or held > 2 * FPS):
                    break
        gesture, step = f"holding the {button} button for {held / FPS:.1f} s", f"hold mouse-{button} {held / FPS:.1f}s"
        edit = compare(player, before, _after(player, SETTLE_FRAMES))
    made = (Edit.REMOVED, Edit.PLACED, Edit.CHANGED)
    if edit in made and compare(player, before, _after(player, LASTING_FRAMES)) is Edit.NONE:
        return Attempt(edit, gesture, step, before, shot, undone=True)
    undone = edit is Edit.NONE and glimpse in made[:2]
    return Attempt(glimpse if undone else edit, gesture, step, before, shot, undone)


def _after(player: Player, frames: int) -> Aim:
    player.tab.step(frames - 1)
    return take_aim(player)


def _aim(player: Player, attempt: int, first_heading: int) -> bool:
    """A face that is too near comes last, because a block built on it would swallow the player's head."""
    headings = [HEADINGS[(first_heading + attempt + turn) % len(HEADINGS)] for turn in range(len(HEADINGS))]
    return any(aim_at_block(player, heading, nearest) for nearest in (REACH[0], NEAREST) for heading in headings)


def _made(attempt: Attempt, wanted: Edit, button: Button, usual: Button) -> bool:
    """Pictures do not show which way a block changed, so there the usual button for it is taken on trust."""
    return not attempt.undone and (attempt.edit is wanted or (attempt.edit is Edit.CHANGED and button is usual))


def _find_block(sitting: Sitting, attempt: int, first_heading: int) -> bool:
    """Aims at a block. If the first attempt has none in reach, it flies down to one or walks up to one."""
    player = sitting.player
    if _aim(player, attempt, first_heading):
        return True
    for move in (descend,) * sitting.failed("ground") + (approach,) if attempt == 0 and player.rest() else ():
        move(player)
        if _aim(player, attempt, first_heading):
            return True
    return False


def break_(sitting: Sitting) -> Finding:
    player, attempts = sitting.player, list[Attempt]()
    player.rest()
    for number in range(2 * len(HEADINGS)):
        # A game whose blocks are drawn half a block off hits the aimed one only from some sides, so it gets more tries.
        reacted = any(each.edit is Edit.ELSEWHERE for each in attempts)
        if number == len(HEADINGS) and not reacted:
            break
        button, holds = (Button.RIGHT, HOLDS[:5]) if number == 1 and not reacted else (Button.LEFT, HOLDS)
        if number == (len(HEADINGS) if reacted else 2):
            find_open_ground(player)
        if _find_block(sitting, number, 0):
            attempts.append(attempt := _try(player, button, holds))
            if _made(attempt, Edit.REMOVED, button, Button.LEFT):
                detail = f"After {attempt.gesture}, {attempt.edit.value}, and it was still gone 5 s later."
                return Finding(True, detail, (attempt.shot, player.snap("After")))
            if attempt.edit is Edit.WRECKED:
                break
    return _failure(sitting, attempts, Edit.REMOVED)


def place(sitting: Sitting) -> Finding:
    """The slot in hand may hold a tool or nothing, so it tries others, and then gathers a block and tries again."""
    player, attempts = sitting.player, list[Attempt]()
    player.rest()
    plan = [(Button.RIGHT, None), (Button.RIGHT, "2"), (Button.LEFT, "1"), (Button.RIGHT, "5")]
    gathered = [(Button.RIGHT, slot) for slot in "112349"] if not sitting.failed("break") else [(Button.RIGHT, "3")]
    # Where broken blocks drop nothing, the middle button may take the aimed one into the hand.
    picked = [(Button.MIDDLE, "1"), (Button.RIGHT, None)]
    for number, (button, slot) in enumerate(plan + gathered + picked):
        if number in (len(plan), len(plan) + 1) and button is Button.RIGHT:
            _gather(player, number)
        if slot:
            player.press(slot)
        if _find_block(sitting, number, 2):
            attempt = _try(player, button, HOLDS[:3] if number == 0 else ())
            # A block that another button breaks says nothing about placing, so a failure must not quote it.
            if button is Button.RIGHT or attempt.edit in (Edit.PLACED, Edit.WRECKED):
                attempts.append(attempt)
            if _made(attempt, Edit.PLACED, button, Button.RIGHT):
                shots = (attempt.shot, player.snap("After"))
                try_walking_into_block(sitting, attempt.before)
                first = "gathering a block and " if number >= len(plan) else ""
                detail = f"After {first}{attempt.gesture}, {attempt.edit.value}, and it was still there 5 s later."
                return Finding(True, detail, shots)
            if attempt.edit is Edit.WRECKED:
                break
    return _failure(sitting, attempts, Edit.PLACED)


def _gather(player: Player, attempt: int) -> None:
    """Breaks a block, walks over what it drops, and climbs out again."""
    if _aim(player, attempt, 0):
        _try(player, Button.LEFT, HOLDS)
        stroll(player, 2.0)
        player.tab.step(FPS)
        find_open_ground(player)


def _failure(sitting: Sitting, attempts: list[Attempt], wanted: Edit) -> Finding:
    player = sitting.player
    fair = [attempt for attempt in attempts if attempt.edit is not Edit.DISTURBED]
    if not fair:
        if cause := next(filter(sitting.failed, ("ground", "look")), None):
            raise BlockedError(cause)
        return Finding(None, "No block in reach would stay still under the crosshair.", (player.snap("The view"),))
    if not player.mouse.upward and sitting.failed("look") and all(each.edit is Edit.NONE for each in fair):
        raise BlockedError("look")
    telling = [each for each in fair if each.edit in (wanted, Edit.WRECKED)]
    telling += [each for each in fair if each.edit is Edit.ELSEWHERE or each.undone]
    attempt = (telling or fair)[0]
    if telling:
        detail = f"After {attempt.gesture}, {attempt.edit.value}{', but it did not last' if attempt.undone else ''}."
    else:
        verb = "removed" if wanted is Edit.REMOVED else "placed"
        detail = f"No block was {verb} in {len(fair)} tries at blocks in reach, with either button, clicked or held."
    step = attempt.step or "click left"
    expectation = f"expect block {'removed' if wanted is Edit.REMOVED else 'placed'}"
    steps = (f"face {HEADINGS[0]:g}", "aim at a block", step, "wait 5s", expectation)
    return Finding(False, detail, (attempt.shot, player.snap("After the last try")), steps)
