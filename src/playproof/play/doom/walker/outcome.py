"""How an action went."""

from enum import StrEnum

from playproof.play.doom.level.scene import Lock
from playproof.runs.records import Record


class ActionResult(StrEnum):
    ARRIVED = "arrived"
    """Within reach of the target, on its storey; or through the way and inside the next area."""
    UNREACHABLE = "unreachable"
    """There is no route, and no game time has passed."""
    AT_DOORWAY = "at_doorway"
    """At the way, but not through it."""
    WRONG_STOREY = "wrong_storey"
    """As near as the floor allows, but above or below the target."""
    LOCKED = "locked"
    STALLED = "stalled"
    STALLED_AGAIN = "stalled_again"
    """Stalled where it stalled before."""
    INTERRUPTED = "interrupted"
    """Stopped by danger."""
    PRESSED = "pressed"
    NO_EFFECT = "no_effect"
    """It was pressed, shot at or applied to, and nothing came of it."""
    DESTROYED = "destroyed"
    SURVIVED = "survived"
    """The target was hit, and still stands."""
    NO_AMMO = "no_ammo"
    DRAWN = "drawn"
    APPLIED = "applied"
    NOT_CARRIED = "not_carried"
    """The item is not carried, or none has been drawn. No game time has passed."""
    GONE = "gone"
    """The target is no longer there, or already down. No game time has passed."""
    WAITED = "waited"
    EXITED = "exited"
    DIED = "died"


class ActionOutcome(Record):
    result: ActionResult
    short: float = 0.0
    """How far from the target it ended, on the level."""
    above: float = 0.0
    """The target's height, less the player's."""
    lock: Lock | None = None
    """What bars the way, where that is known."""
    way: int | None = None
    """The way that is barred."""
    pressed: int | None = None
    """The panel that was worked."""
    threat: int | None = None
    """The thing that interrupted. None if it was the floor, the air or something unseen."""
    killed: tuple[int, ...] = ()
    """The things that fell to the player's fire."""
    taken: tuple[str, ...] = ()
    """The engine classes of the things picked up."""
    damage: int = 0
    """Health lost."""
