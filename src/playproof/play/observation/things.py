"""Lists the nearest objects and characters, and says what the player carries."""

from collections.abc import Mapping, Sequence

from playproof.play.assignment import ObjectiveKind, ThingRole
from playproof.play.doom.level.kinds import WEAPONS
from playproof.play.doom.level.scene import Thing
from playproof.play.observation.viewpoint import Viewpoint

MOST_LINES = 6
# What a mission turns on is listed however many other things are nearer, up to this many.
MOST_NOTABLE = 8
MOST_IDS_IN_GROUP = 3
OBSTACLES = (ThingRole.VEHICLE, ThingRole.BARREL)
# Those in other areas are listed only within this distance.
CLOSE = 300
CARRIED = (ThingRole.KEY, ThingRole.ITEM, ThingRole.WEAPON)
USES = {
    ThingRole.KEY: "key",
    ThingRole.ITEM: "item",
    ThingRole.WEAPON: "weapon",
    ThingRole.AMMO: "ammunition",
    ThingRole.HEALTH: "heals",
    ThingRole.ARMOUR: "armour",
    ThingRole.POWERUP: "power-up",
    ThingRole.BARREL: "explodes if shot",
    ThingRole.VEHICLE: "obstacle",
}
ORDERS = {
    ObjectiveKind.TAKE: "take it",
    ObjectiveKind.DESTROY: "attack it",
    ObjectiveKind.USE: "use it",
    ObjectiveKind.MEET: "use to talk",
}


def noticed(view: Viewpoint) -> list[Thing]:
    """All that the profile lets the player name, nearest first."""
    things = [thing for thing in view.scene.things if thing.alive and view.profile.things]
    named = (thing for thing in things if view.profile.vehicles or thing.kind.role is not ThingRole.VEHICLE)
    return sorted(named, key=lambda thing: view.distance(thing.at))


def thing_lines(view: Viewpoint, things: Sequence[Thing], ids: Mapping[int, int]) -> list[str]:
    groups: dict[object, list[Thing]] = {}
    for thing in things:
        alone = not view.profile.groups or (thing.in_sight and thing.kind.role is ThingRole.ENEMY)
        if thing.kind.role not in OBSTACLES or thing.area == view.scene.me.area or view.distance(thing.at) < CLOSE:
            groups.setdefault(thing.number if alone else (thing.name, thing.area, thing.reachable), []).append(thing)
    notable = [group for group in groups.values() if _notable(view, group[0])][:MOST_NOTABLE]
    rest = sorted((group for group in groups.values() if group not in notable), key=lambda group: _far(view, group[0]))
    listed = notable + rest[: max(MOST_LINES - len(notable), MOST_LINES // 2)]
    return [_line(view, group, ids) for group in sorted(listed, key=lambda group: view.distance(group[0].at))]


def _notable(view: Viewpoint, thing: Thing) -> bool:
    if thing.kind.role is ThingRole.PADLOCK:
        return view.profile.padlocks
    if thing.kind.role in (ThingRole.KEY, ThingRole.ITEM) or thing.kind.carries:
        return view.profile.keys
    return bool(_orders(view, thing))


def _far(view: Viewpoint, thing: Thing) -> tuple[bool, bool, float]:
    """What is shooting comes first, and what cannot be walked to comes last."""
    threat = thing.kind.role is ThingRole.ENEMY and thing.in_sight
    return not threat, not (threat or thing.reachable or thing.area == view.scene.me.area), view.distance(thing.at)


def _orders(view: Viewpoint, thing: Thing) -> list[str]:
    if not view.profile.targets:
        return []
    return [
        f"TARGET: {ORDERS.get(objective.aim) or f'apply {view.name(str(objective.item))} to it'}"
        for objective in view.open_objectives
        if thing.name in objective.targets and objective.aim is not ObjectiveKind.PROTECT
    ]


def _line(view: Viewpoint, group: Sequence[Thing], ids: Mapping[int, int]) -> str:
    thing, *others = group
    role, profile = thing.kind.role, view.profile
    notes = [USES.get(role), *_orders(view, thing)]
    if role is ThingRole.ENEMY:
        notes.append("enemy in sight" if thing.in_sight else "enemy, last seen there")
    if role is ThingRole.FRIEND and profile.friends:
        notes.append("friend, do not shoot")
    if role is ThingRole.PADLOCK and profile.padlocks:
        notes.append("shoot it")
    if thing.kind.carries and profile.keys:
        how = "use to be given it" if role is ThingRole.FRIEND else "drops it if killed"
        notes.append(f"carries {view.name(thing.kind.carries)}, {how}")
    notes += [view.whereabouts(thing.area), view.storey(thing.at)]
    if not thing.reachable and role not in (ThingRole.ENEMY, ThingRole.VEHICLE) and profile.ways:
        notes.append("no route now")
    if others:
        named = " ".join(f"t{ids[other.number]}" for other in others[:MOST_IDS_IN_GROUP])
        notes.append(f"{len(others)} further off: {named}")
    return view.line(f"t{ids[thing.number]} {view.thing_name(thing)}", thing.at, notes)


def inventory_line(view: Viewpoint) -> str:
    me = view.scene.me
    weapon = view.name(me.weapon) + ("" if me.ammo is None else f" ({me.ammo} rounds)") if me.weapon else None
    held = " and ".join(filter(None, [weapon, view.name(me.item) if me.item else None])) or "nothing"
    carried = [
        view.name(name) + (f" x{count}" if count > 1 else "") + _rounds(view, name)
        for name, count in carried_things(view).items()
        if name != me.weapon
    ]
    return f"Holding: {held}. Carrying: {', '.join(carried) or 'nothing else'}."


def _rounds(view: Viewpoint, name: str) -> str:
    ammo = WEAPONS[name].ammo if name in WEAPONS else None
    return f" ({view.scene.me.carried.get(ammo, 0)})" if ammo else ""


def carried_things(view: Viewpoint) -> dict[str, int]:
    carried = sorted(view.scene.me.carried.items())
    return {name: count for name, count in carried if count and view.game.kind(name).role in CARRIED}
