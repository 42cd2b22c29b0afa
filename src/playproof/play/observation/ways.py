"""Lists the ways out and the panels, with what bars each and what would open it."""

from collections.abc import Iterable, Mapping, Sequence

from playproof.play.assignment import SETTLED_AT_EXIT
from playproof.play.doom.level.effects import MoverKind
from playproof.play.doom.level.ground import STEP
from playproof.play.doom.level.scene import Lock, Obstacle, Panel, Way, WayKind
from playproof.play.doom.walker.pace import RUN_SPEED
from playproof.play.observation.viewpoint import Viewpoint, rise

MOST_WAYS = 8
MOST_UNEXPLORED = 3
MOST_PANELS = 3
PANEL_EFFECTS = {
    MoverKind.OPEN: "works a door",
    MoverKind.CLOSE: "works a door",
    MoverKind.LIFT: "calls a lift",
    MoverKind.SHUTTLE: "calls a lift",
    MoverKind.FLOOR: "moves a floor",
    MoverKind.DONUT: "moves a floor",
    MoverKind.CEILING: "moves a ceiling",
    MoverKind.CRUSH: "moves a ceiling",
    MoverKind.STAIRS: "raises stairs",
    MoverKind.TELEPORT: "teleports",
}
Ids = Mapping[int, int]


def way_lines(view: Viewpoint, ids: Ids) -> list[str]:
    ways = _choose(view, (way for way in view.ways if way.area == view.scene.me.area))
    lines = [_way_line(view, way, ids) for way in ways[:MOST_WAYS]]
    if len(ways) > MOST_WAYS:
        lines.append(f"and {len(ways) - MOST_WAYS} more")
    return lines


def unexplored_lines(view: Viewpoint, ids: Ids) -> list[str]:
    """The ways that the player has left behind, to areas not yet entered."""
    here = {way.to for way in view.scene.ways if not way.lock and way.to is not None}
    left = (way for way in view.ways if way.area != view.scene.me.area and way.to not in {*view.scene.visited, *here})
    ways = _choose(view, (way for way in left if not _hopeless(way)))
    return [_way_line(view, way, ids) for way in ways[:MOST_UNEXPLORED]]


def _hopeless(way: Way) -> bool:
    return bool(way.lock and way.lock.bar in (Obstacle.HEIGHT, Obstacle.OBSTACLE) and not way.panels)


def _choose(view: Viewpoint, ways: Iterable[Way]) -> list[Way]:
    """The most promising first, by no more than the text would tell."""
    profile = view.profile

    def rank(way: Way) -> tuple[bool, bool, bool, bool, float]:
        return (
            not (way.kind is WayKind.EXIT and profile.targets),
            _hopeless(way) and profile.heights,
            way.to in view.scene.visited and profile.visited,
            way.lock is not None,
            view.distance(way.at),
        )

    chosen: dict[object, Way] = {}
    for way in sorted(ways, key=rank):
        if way.kind is not WayKind.WINDOW or not profile.no_windows:
            grouped = profile.groups and way.to is not None
            chosen.setdefault((way.to, way.lock, way.kind is WayKind.DROP) if grouped else way.number, way)
    return list(chosen.values())


def _way_line(view: Viewpoint, way: Way, ids: Ids) -> str:
    profile = view.profile
    notes = [view.whereabouts(way.area), _destination(view, way)]
    if profile.heights and abs(way.rise) > STEP:
        notes.append(f"{rise(way.rise)}, no climbing back" if way.kind is WayKind.DROP else rise(way.rise))
    if way.lock:
        notes.append(barred(view, way.lock, way, ids))
    elif way.keys and way.shut and profile.keys:
        notes.append(f"needs {' and '.join(view.name(group[0]) for group in way.keys)} (held)")
    elif way.kind is WayKind.DOOR:
        notes.append("shut, not locked" if way.shut else "open")
    return view.line(f"w{way.number} {_way_name(view, way)}", way.at, notes)


def _way_name(view: Viewpoint, way: Way) -> str:
    profile = view.profile
    unnamed = {WayKind.DROP: not profile.heights, WayKind.LEDGE: not profile.heights, WayKind.EXIT: not profile.targets}
    if way.kind is WayKind.WINDOW or unnamed.get(way.kind):
        return WayKind.OPENING
    return view.names.doors.get(way.number) or way.kind


def _destination(view: Viewpoint, way: Way) -> str | None:
    if way.to is None:
        return _exit(view)
    known = way.to in view.scene.visited
    place = "to somewhere" if way.kind is WayKind.TELEPORTER and not known else f"to {view.names.area(way.to)}"
    if view.profile.visited:
        place += ", visited" if known else ", NEW"
    if view.profile.hazards and view.game.level.areas[way.to].hurting:
        place += ", whose floor hurts"
    return place


def _exit(view: Viewpoint) -> str | None:
    if not view.profile.targets:
        return None
    early = any(objective.aim not in SETTLED_AT_EXIT for objective in view.open_objectives)
    return "EXIT, but leaving now fails the mission" if early else "EXIT, ends the level"


def barred(view: Viewpoint, lock: Lock, way: Way | None, ids: Ids) -> str:
    """Why a way or a panel will not give. Without the feature that tells why, it is only locked or blocked."""
    profile = view.profile
    match lock.bar:
        case Obstacle.KEY if profile.keys:
            keys = " and ".join(_key(view, group, ids) for group in lock.keys)
            return f"locked from this side, needs {keys}" if lock.one_sided else f"locked, needs {keys}"
        case Obstacle.PADLOCK if profile.padlocks:
            return "locked by a padlock, shoot it" + (f": t{told}" if (told := ids.get(lock.padlock or 0)) else "")
        case Obstacle.PANEL if profile.panels:
            seen = _its_panel(view, way)
            what = "locked, no handle" if not way or way.kind is WayKind.DOOR else "blocked"
            return f"{what}, " + (f"panel p{seen.number} opens it" if seen else "a panel not yet seen opens it")
        case Obstacle.OTHER_SIDE if profile.keys:
            return "locked from this side, opens from the other"
        case Obstacle.ELSEWHERE if profile.panels:
            return f"locked, opens when {lock.until}" if lock.until else "locked, something elsewhere opens it"
        case Obstacle.HEIGHT if profile.heights:
            return "blocked, too high to climb"
        case Obstacle.HEIGHT | Obstacle.OBSTACLE:
            return "blocked"
    return "locked"


def _its_panel(view: Viewpoint, way: Way | None) -> Panel | None:
    seen = [view.scene.panels[number] for number in (way.panels if way else ()) if number in view.scene.panels]
    return min(seen, key=lambda panel: (panel.spent, not panel.reachable, view.distance(panel.at)), default=None)


def _key(view: Viewpoint, group: Sequence[str], ids: Ids) -> str:
    """Any key of the group will do."""
    for thing in view.scene.things:
        if thing.number in ids and thing.name in group:
            return f"{thing.kind.name} (seen: t{ids[thing.number]})"
        if thing.number in ids and thing.kind.carries in group:
            return f"{view.name(str(thing.kind.carries))} (carried by t{ids[thing.number]})"
    return f"{view.name(group[0])} (not seen)"


def panel_lines(view: Viewpoint, ids: Ids) -> list[str]:
    """Those in this area, and any elsewhere that are still worth a press. A marked exit is listed as a way."""
    wanted = {number for way in view.scene.ways if way.lock for number in way.panels}

    def rank(panel: Panel) -> tuple[bool, bool, bool, bool, float]:
        marked = panel.move is MoverKind.EXIT and view.profile.targets
        return not marked, not panel.reachable, panel.number not in wanted, panel.presses > 0, view.distance(panel.at)

    panels = [
        panel
        for panel in view.scene.panels.values()
        if not panel.spent and (panel.area == view.scene.me.area or not panel.presses or panel.number in wanted)
        if not (panel.move is MoverKind.EXIT and panel.area in view.scene.visited and view.profile.targets)
    ]
    return [_panel_line(view, panel, ids) for panel in sorted(panels, key=rank)[:MOST_PANELS]]


def _panel_line(view: Viewpoint, panel: Panel, ids: Ids) -> str:
    known = sorted({way.number for way in view.ways} & set(panel.ways))[:3]
    work = f"works {' '.join(f'w{number}' for number in known)}" if known else PANEL_EFFECTS.get(panel.move)
    notes = [
        _exit(view) if panel.move is MoverKind.EXIT else work,
        "pressed before" if panel.presses else "not pressed",
        barred(view, panel.lock, None, ids) if panel.lock else None,
        f"opens for {panel.open_seconds:.0f} s" if panel.open_seconds and view.profile.door_times else None,
        view.whereabouts(panel.area),
        view.storey(panel.at),
        None if panel.reachable else "no route now",
    ]
    return view.line(f"p{panel.number} panel", panel.at, notes)


def pressing(view: Viewpoint, number: int) -> str:
    """What a press did: the ways that it works, and how long they stay open against the route."""
    panel = view.scene.panels.get(number)
    if not panel or not view.profile.panels:
        return "Pressed a switch."
    opened = list(dict.fromkeys(way.number for way in view.ways if way.number in panel.ways and not way.lock))
    if not opened:
        return f"Pressed p{number}{f', which {PANEL_EFFECTS[panel.move]}' if panel.move in PANEL_EFFECTS else ''}."
    told = f"Pressed p{number}, which opens {' '.join(f'w{way}' for way in opened[:MOST_PANELS])}."
    if panel.open_seconds and view.profile.door_times:
        route = view.game.route_to_way(opened[0])
        walk = "" if route is None else f", and the route to it takes about {max(route / RUN_SPEED, 1):.0f} s"
        told += f" It stays open for {panel.open_seconds:.0f} s{walk}."
    return told
