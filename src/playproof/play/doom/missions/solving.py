"""Proves on paper that a mission can be won, wherever the seed puts its things."""

from collections.abc import Iterator
from functools import cache

from playproof.play.assignment import SETTLED_AT_EXIT
from playproof.play.doom.missions.mission import LinkKind, LinkSpec, Mission, ObjectiveSpec

# What has been gained for good: ("thing", name), ("goal", id) or ("link", a link that has been opened).
Gains = frozenset[tuple[str, object]]
# Far more than any mission that is not made of drops.
MOST_STATES = 2000


def obstacles(mission: Mission) -> Iterator[tuple[str, str]]:
    """The place and the cause of whatever stops the mission from being won."""
    for name in mission.areas.keys() - _connected(mission):
        yield f"area '{name}'", f"no chain of links joins it to '{mission.start}'. Add a link."
    states = _explore(mission)
    leave = mission.objectives[-1]
    needed = {("goal", goal.id) for goal in mission.objectives if goal.aim not in SETTLED_AT_EXIT}
    if any(area == leave.area and needed <= gains for area, gains in states):
        return
    reached = {area for area, _ in states}
    best = max((gains for _, gains in states), key=lambda gains: len(gains & needed))
    goal = next((goal for goal in mission.objectives if ("goal", goal.id) in needed - best), leave)
    missing = [area for area in _scene_of(mission, goal) if area not in reached]
    if not missing:
        yield f"objective '{goal.id}'", "it cannot be done after the others: a one-way link leaves no way back."
        return
    bars = [
        f"the {link.kind} from '{link.start}' to '{link.to}' {_why(link)}"
        for link in mission.links
        if (link.start in reached) != (link.to in reached)
    ]
    yield f"objective '{goal.id}'", f"it cannot be reached, because '{missing[0]}' cannot: {'; '.join(bars)}."


def _why(link: LinkSpec) -> str:
    if link.key:
        return f"needs the {link.key}, which may be out of reach"
    if link.until:
        return f"waits for '{link.until}'"
    if link.panel:
        return f"needs the panel in '{link.panel}'"
    return "opens only from the other side" if link.kind is LinkKind.DOOR else "cannot be passed that way"


def _connected(mission: Mission) -> set[str]:
    found = {mission.start}
    for _ in mission.areas:
        found |= {link.other(area) for area in found for link in mission.links_of(area)}
    return found


def _scene_of(mission: Mission, goal: ObjectiveSpec) -> list[str]:
    things = [*mission.named(goal.target), *mission.named(goal.item)]
    return [goal.area] if goal.area else [area for thing in things for area in mission.places(thing)]


def _passes(link: LinkSpec, start: str, gains: Gains) -> bool:
    forwards = start == link.start
    if link.key:
        return ("thing", link.key) in gains or (link.one_sided and not forwards)
    if link.until:
        return ("goal", link.until) in gains
    if link.seconds:
        return True
    if link.panel or link.padlock or link.bolted:
        return ("link", link) in gains or (link.padlock and forwards) or (link.bolted and not forwards)
    return link.walkable and (forwards or link.kind is not LinkKind.DROP)


def _explore(mission: Mission) -> set[tuple[str, Gains]]:
    """Takes all that can be had without passing a point of no return, and then tries each such point."""
    links = {area: mission.links_of(area) for area in mission.areas}

    @cache
    def within_reach(start: str, gains: Gains) -> frozenset[str]:
        found = [start]
        for area in found:
            found += {link.other(area) for link in links[area] if _passes(link, area, gains)}.difference(found)
        return frozenset(found)

    states: set[tuple[str, Gains]] = set()
    waiting: list[tuple[str, Gains]] = [(mission.start, frozenset())]
    while waiting and len(states) < MOST_STATES:
        area, gains = waiting.pop()
        home = {other for other in within_reach(area, gains) if area in within_reach(other, gains)}
        if (more := gains | _gained(mission, home, gains)) != gains:
            waiting.append((area, more))
        elif (area, gains) not in states:
            states |= {(other, gains) for other in home}
            waiting += [(other, gains) for other in sorted(within_reach(area, gains) - home)]
    return states


def _gained(mission: Mission, home: set[str], gains: Gains) -> Gains:
    def here(name: str | None) -> bool:
        return all(set(mission.places(thing)) <= home for thing in mission.named(name))

    def opener(link: LinkSpec) -> str | None:
        return link.start if link.padlock else link.to if link.bolted else link.panel

    def doable(goal: ObjectiveSpec) -> bool:
        equipped = not goal.item or ("thing", goal.item) in gains
        return equipped and (goal.area in home if goal.area else here(goal.target))

    return frozenset(
        [("thing", thing.name) for thing in mission.things if here(thing.name)]
        + [("link", link) for link in mission.links if opener(link) in home]
        + [("goal", goal.id) for goal in mission.objectives if doable(goal)]
    )
