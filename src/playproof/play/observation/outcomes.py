"""Tells the player how an action went. A profile may tell less than the truth, and never anything else."""

from collections import Counter
from collections.abc import Iterable, Mapping

from playproof.play.actions import Action, Go
from playproof.play.observation.features import Feature
from playproof.play.observation.viewpoint import Viewpoint
from playproof.play.observation.ways import barred, pressing
from playproof.play.walker.outcome import Outcome, Result

PLAIN = {
    Result.NO_EFFECT: "Nothing happened.",
    Result.DESTROYED: "It is down.",
    Result.SURVIVED: "It still stands.",
    Result.NO_AMMO: "Out of ammunition.",
    Result.DRAWN: "It is in your hand.",
    Result.APPLIED: "It worked.",
    Result.NOT_CARRIED: "You hold no such item. Draw one that you carry.",
    Result.GONE: "It is no longer there.",
    Result.WAITED: "Waited.",
    Result.EXITED: "You left the level.",
    Result.DIED: "You died.",
}


def tell(view: Viewpoint, action: Action, outcome: Outcome, ids: Mapping[int, int]) -> str:
    things = {thing.number: thing for thing in view.scene.things}
    fallen = [view.thing_name(things[number]) for number in outcome.killed if number in things]
    sentences = [
        _result(view, action, outcome, ids),
        pressing(view, outcome.pressed) if outcome.pressed is not None else None,
        f"Shot down: {_counted(fallen)}." if fallen else None,
        f"Picked up: {_counted(map(view.name, outcome.taken))}." if outcome.taken else None,
        f"Lost {outcome.damage} health." if outcome.damage else None,
        *view.standing.news,
    ]
    return " ".join(filter(None, sentences))


def _result(view: Viewpoint, action: Action, outcome: Outcome, ids: Mapping[int, int]) -> str | None:
    profile = view.profile
    match outcome.result:
        case Result.ARRIVED:
            return f"Arrived in {view.names.area(view.scene.me.area)}." if isinstance(action, Go) else "Arrived."
        case Result.PRESSED:
            return "Pressed." if outcome.pressed is None else None
        case Result.UNREACHABLE:
            return f"Unreachable: there is no route from here.{_obstacle(view, outcome, ids)}"
        case Result.LOCKED:
            return f"Locked.{_obstacle(view, outcome, ids)}"
        case Result.AT_DOORWAY if Feature.DOORWAYS in profile:
            return f"At the doorway, but not through it.{_obstacle(view, outcome, ids)}"
        case Result.WRONG_STOREY if Feature.STOREYS in profile:
            side = "above" if outcome.above > 0 else "below"
            return f"Wrong storey: it is {abs(outcome.above):.0f} {side} you. Look for stairs or a lift."
        case Result.AT_DOORWAY | Result.WRONG_STOREY:
            return "Stopped."
        case Result.STALLED_AGAIN if Feature.STALLS in profile:
            return f"Stalled {outcome.short:.0f} short, where you stalled before. Try another way."
        case Result.STALLED | Result.STALLED_AGAIN:
            return f"Stalled {outcome.short:.0f} short."
        case Result.INTERRUPTED:
            cause = f"t{told}" if (told := ids.get(outcome.threat or 0)) else "something that hurts"
            return f"Interrupted by {cause}. The action is unfinished."
    return PLAIN[outcome.result]


def _obstacle(view: Viewpoint, outcome: Outcome, ids: Mapping[int, int]) -> str:
    """Only a way that the player has seen is named."""
    way = next((way for way in view.ways if way.number == outcome.way), None)
    if not outcome.lock or Feature.WAYS not in view.profile or (outcome.way is not None and not way):
        return ""
    return f" {f'w{way.number}' if way else 'It'} is {barred(view, outcome.lock, way, ids)}."


def _counted(names: Iterable[str]) -> str:
    return ", ".join(name + f" x{count}" * (count > 1) for name, count in Counter(names).items())
