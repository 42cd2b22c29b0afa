"""Reads a mission file, and refuses one whose parts do not fit together."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import chain

from playproof.config.datafiles import parse_toml, suggest, validate
from playproof.errors import UsageError
from playproof.play.assignment import SETTLED_AT_EXIT, ObjectiveKind, ThingRole
from playproof.play.doom.missions.mission import KEYS, AreaSpec, LinkKind, LinkSpec, Mission, ObjectiveSpec, ThingSpec
from playproof.play.doom.missions.solving import obstacles
from playproof.play.doom.missions.stock import themes, thing_templates

STEP = 24
TARGETS = {
    ObjectiveKind.TAKE: (ThingRole.KEY, ThingRole.ITEM),
    ObjectiveKind.DESTROY: (ThingRole.FIXTURE, ThingRole.ENEMY),
    ObjectiveKind.USE: (ThingRole.FIXTURE,),
    ObjectiveKind.APPLY: (ThingRole.FIXTURE,),
    ObjectiveKind.MEET: (ThingRole.FRIEND,),
    ObjectiveKind.PROTECT: (ThingRole.FRIEND,),
}


@lru_cache(maxsize=16)
def read_mission(text: str, origin: str) -> Mission:
    mission = validate(parse_toml(text, origin), Mission, origin)
    for place, cause in chain(_misfits(mission), obstacles(mission)):
        raise UsageError(f"{origin}{_line(text, cause)}, {place}: {cause}")
    return mission


def _line(text: str, cause: str) -> str:
    """Where an unknown name stands, if it is written only once."""
    unknown = re.match(r"there is no \w+ '(.+?)'\. ", cause)
    lines = [number for number, line in enumerate(text.splitlines(), 1) if unknown and f'"{unknown[1]}"' in line]
    return f", line {lines[0]}" if len(lines) == 1 else ""


def _misfits(mission: Mission) -> Iterator[tuple[str, str]]:
    """Only the first is read, so each check may rely on those before it."""
    things, kinds = list(enumerate(mission.things, 1)), thing_templates().keys() - {"padlock"}
    checks = [
        ("start", _unknown("area", [mission.start], mission.areas)),
        *((f"area '{name}'", _area(area)) for name, area in mission.areas.items()),
        *((f"thing {n}", _unknown("kind", [thing.kind], kinds)) for n, thing in things),
        *((f"thing {n} ({thing.name})", _thing(mission, thing)) for n, thing in things),
        *((f"link {n} ({link.start} to {link.to})", _link(mission, link)) for n, link in enumerate(mission.links, 1)),
        *((f"objective '{goal.id}'", _goal(mission, goal)) for goal in mission.objectives),
    ]
    if gas := mission.gas:
        checks += [("gas", _unknown("area", gas.areas, mission.areas)), ("gas", _cause(mission, gas.started_by))]
    return ((place, cause) for place, causes in checks for cause in causes)


def _cause(mission: Mission, name: str | None) -> Iterator[str]:
    """Checks the name of the objective that opens a door or starts the gas."""
    return _unknown("objective", [name], [goal.id for goal in mission.objectives if goal.aim not in SETTLED_AT_EXIT])


def _area(area: AreaSpec) -> Iterator[str]:
    yield from _unknown("theme", [area.theme], themes())
    if area.beside and themes()[area.theme].ceiling:
        yield "only an area under the sky can have something beside it."


def _unknown(what: str, names: Collection[str | None], known: Collection[str]) -> Iterator[str]:
    for name in names:
        if name is not None and name not in known:
            yield f"there is no {what} '{name}'. {suggest(name, known) if known else 'Add one.'}"


def _thing(mission: Mission, thing: ThingSpec) -> Iterator[str]:
    yield from _unknown("area", thing.areas, mission.areas)
    yield from _unknown("thing", [thing.carrier], {each.name for each in mission.things})
    if bool(thing.areas) == bool(thing.carrier):
        yield "give either 'in' or 'carrier'."
    if thing.template.stock and thing.called:
        yield f"a {thing.kind} cannot be renamed. Remove 'name'."
    if any(each.kind != thing.kind for each in mission.named(thing.name)):
        yield "a thing of another kind has the same name. Rename one."
    if thing.template.role in (ThingRole.KEY, ThingRole.ITEM) and (
        thing.count > 1 or len(mission.named(thing.name)) > 1
    ):
        yield "there can be only one of each key or item. One item serves all the targets of its objectives."
    if thing.carrier:
        carrier, *others = mission.named(thing.carrier)
        if thing.template.role not in (ThingRole.KEY, ThingRole.ITEM):
            yield "only a key or an item can be carried."
        if others or carrier.count > 1 or carrier.template.role not in (ThingRole.ENEMY, ThingRole.FRIEND):
            yield f"its carrier must be one character, with a name that no other has. '{carrier.name}' is not."
        if sum(each.carrier == thing.carrier for each in mission.things) > 1:
            yield f"'{carrier.name}' can carry only one thing."


def _link(mission: Mission, link: LinkSpec) -> Iterator[str]:
    yield from _unknown("area", [link.start, link.to, link.panel], mission.areas)
    yield from _cause(mission, link.until)
    locks = [name for name in ("key", "bolted", "padlock", "panel", "until") if getattr(link, name)]
    fall = mission.areas[link.start].floor - mission.areas[link.to].floor
    if link.start == link.to:
        yield "it must join two different areas."
    if locks and link.kind is not LinkKind.DOOR:
        yield f"only a door can have '{locks[0]}'. Add kind = \"door\"."
    if len(locks) > 1:
        yield f"a door has one lock. Remove '{locks[0]}' or '{locks[1]}'."
    if link.key and not any(thing.kind == link.key for thing in mission.things if thing.kind in KEYS):
        yield f"no thing is the {link.key}. Add it to things."
    if link.one_sided and not link.key:
        yield "'one_sided' goes with 'key'."
    if link.seconds and link.panel != link.start:
        yield f'a timed door\'s panel stands on its near side. Write panel = "{link.start}".'
    if link.kind is LinkKind.DROP and fall <= 2 * STEP:
        yield f"a drop must fall by more than {2 * STEP}, and this falls by {fall}. Change a floor."
    if link.kind is LinkKind.LIFT and abs(fall) <= 2 * STEP:
        yield f"a lift must rise or fall by more than {2 * STEP}. Change a floor."


def _goal(mission: Mission, goal: ObjectiveSpec) -> Iterator[str]:
    yield from _unknown("area", [goal.area], mission.areas)
    yield from _unknown("thing", [goal.target, goal.item], {thing.name for thing in mission.things})
    needs = {"area": goal.aim not in TARGETS, "target": goal.aim in TARGETS, "item": goal.aim is ObjectiveKind.APPLY}
    for field, needed in needs.items():
        if needed != bool(getattr(goal, field)):
            yield f"the aim '{goal.aim}' {'needs' if needed else 'takes no'} '{field}'."
    if sum(each.id == goal.id for each in mission.objectives) > 1:
        yield "another objective has the same id."
    if (goal.aim is ObjectiveKind.EXIT) != (goal is mission.objectives[-1]):
        yield "the last objective, and no other, must have the aim 'exit'."
    if goal.aim is ObjectiveKind.EXIT and goal.difficulty != "easy":
        yield "the exit counts at every difficulty. Remove 'difficulty'."
    if goal.target and mission.named(goal.target)[0].template.role not in TARGETS[goal.aim]:
        kinds = ", ".join(name for name, template in thing_templates().items() if template.role in TARGETS[goal.aim])
        yield f"the target of '{goal.aim}' must be of one of these kinds: {kinds}."
    if goal.item and mission.named(goal.item)[0].template.role is not ThingRole.ITEM:
        yield f"'{goal.item}' is not an item."
    if goal.target and goal in (rivals := mission.done_to(goal.target)) and len(rivals) > 1:
        yield f"'{goal.target}' is the target of two objectives. Give each its own."
