"""Tells the player how an action went. A profile may tell less than the truth, and never anything else."""

from collections import Counter
from collections.abc import Iterable, Mapping

from playproof.play.actions import Action, Go
from playproof.play.doom.walker.outcome import ActionOutcome, ActionResult
from playproof.play.observation.viewpoint import Viewpoint
from playproof.play.observation.ways import barred, pressing

PLAIN = {
    ActionResult.NO_EFFECT: "Nothing happened.",
    ActionResult.DESTROYED: "It is down.",
    ActionResult.SURVIVED: "It still stands.",
    ActionResult.NO_AMMO: "Out of ammunition.",
    ActionResult.DRAWN: "It is in your hand.",
    ActionResult.APPLIED: "It worked.",
    ActionResult.NOT_CARRIED: "You hold no such item. Draw one that you carry.",
    ActionResult.GONE: "It is no longer there.",
    ActionResult.WAITED: "Waited.",
    ActionResult.EXITED: "You left the level.",
    ActionResult.DIED: "You died.",
}


def tell(view: Viewpoint, action: Action, outcome: ActionOutcome, ids: Mapping[int, int]) -> str:
    things = {thing.number: thing for thing in view.scene.things}
    fallen = [view.thing_name(things[number]) for number in outcome.killed if number in things]
    sentences = [
        _result(view, action, outcome, ids),
        pressing(view, outcome.pressed) if outcome.pressed is not None else None,
        f"Shot down: {_counted(fallen)}." if fallen else None,
        f"Picked up: {_counted(map(view.name, outcome.taken))}." if outcome.taken else None,
        f"Lost {outcome.damage} health." if outcome.damage else None,
        *view.status.news,
    ]
    return " ".join(filter(None, sentences))


def _result(view: Viewpoint, action: Action, outcome: ActionOutcome, ids: Mapping[int, int]) -> str | None:
    profile = view.profile
    match outcome.result:
        case ActionResult.ARRIVED:
            return f"Arrived in {view.names.area(view.scene.me.area)}." if isinstance(action, Go) else "Arrived."
        case ActionResult.PRESSED:
            return "Pressed." if outcome.pressed is None else None
        case ActionResult.UNREACHABLE:
            return f"Unreachable: there is no route from here.{_obstacle(view, outcome, ids)}"
        case ActionResult.LOCKED:
            return f"Locked.{_obstacle(view, outcome, ids)}"
        case ActionResult.AT_DOORWAY if profile.doorways:
            return f"At the doorway, but not through it.{_obstacle(view, outcome, ids)}"
        case ActionResult.WRONG_STOREY if profile.storeys:
            side = "above" if outcome.above > 0 else "below"
            return f"Wrong storey: it is {abs(outcome.above):.0f} {side} you. Look for stairs or a lift."
        case ActionResult.AT_DOORWAY | ActionResult.WRONG_STOREY:
            return "Stopped."
        case ActionResult.STALLED_AGAIN if profile.stalls:
            return f"Stalled {outcome.short:.0f} short, where you stalled before. Try another way."
        case ActionResult.STALLED | ActionResult.STALLED_AGAIN:
            return f"Stalled {outcome.short:.0f} short."
        case ActionResult.INTERRUPTED:
            cause = f"t{told}" if (told := ids.get(outcome.threat or 0)) else "something that hurts"
            return f"Interrupted by {cause}. The action is unfinished."
    return PLAIN[outcome.result]


def _obstacle(view: Viewpoint, outcome: ActionOutcome, ids: Mapping[int, int]) -> str:
    """Only a way that the player has seen is named."""
    way = next((way for way in view.ways if way.number == outcome.way), None)
    if not outcome.lock or not view.profile.ways or (outcome.way is not None and not way):
        return ""
    return f" {f'w{way.number}' if way else 'It'} is {barred(view, outcome.lock, way, ids)}."


def _counted(names: Iterable[str]) -> str:
    return ", ".join(f"{name} x{count}" if count > 1 else name for name, count in Counter(names).items())
