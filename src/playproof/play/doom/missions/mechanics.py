"""Writes the engine's side of a mission: how guards fight, what completes an objective, and what that sets off."""

from collections.abc import Sequence
from dataclasses import dataclass

from jinja2 import StrictUndefined, Template

from playproof.play.assignment import SETTLED_AT_EXIT, Difficulty, ObjectiveKind
from playproof.play.doom.level.legend import APPLY_REACH, SIGNAL
from playproof.play.doom.level.scene import TICS_PER_SECOND
from playproof.play.doom.missions.actors import FIRST_NUMBER, ActorGroup, class_of
from playproof.play.doom.missions.layout import Box, RoomLayout
from playproof.play.doom.missions.mission import LinkSpec, Mission
from playproof.play.doom.missions.sprites import detail
from playproof.play.doom.missions.stock import data

TEMPLATE: Template = Template(data("decorate.jinja"), undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
DIRECTOR = FIRST_NUMBER - 1
# The engine deals a floor's damage once in 32 tics.
GAS_DAMAGE = 4
GAS_DAMAGE_PER_SECOND = GAS_DAMAGE * TICS_PER_SECOND / 32


@dataclass(frozen=True)
class GuardSkill:
    health: float
    damage: int
    spread: int
    """Degrees either side."""
    aim_tics: int
    flinch: int
    """The chance, in 256, that a hit spoils a guard's aim."""


GUARD_SKILLS = {
    Difficulty.EASY: GuardSkill(health=0.7, damage=3, spread=9, aim_tics=14, flinch=220),
    Difficulty.NORMAL: GuardSkill(health=1.0, damage=4, spread=6, aim_tics=8, flinch=140),
    Difficulty.HARD: GuardSkill(health=1.4, damage=5, spread=5, aim_tics=6, flinch=100),
}


@dataclass(frozen=True)
class WatchedObjective:
    """An objective as the engine watches for it, with the doors and the gas that it sets off."""

    goal: int
    token: str
    count: int
    box: Box | None
    doors: Sequence[int]
    gassed: Sequence[int]


def area_tag(mission: Mission, name: str) -> int:
    return 1 + list(mission.areas).index(name)


def link_tag(mission: Mission, link: LinkSpec) -> int:
    return 100 + next(place for place, each in enumerate(mission.links) if each is link)


def decorate(
    mission: Mission, layout: RoomLayout, actors: Sequence[ActorGroup], difficulty: Difficulty, *, monsters: bool
) -> str:
    return TEMPLATE.render(
        actors=actors,
        uses={actor.engine_class: actor.uses for actor in actors},
        watches=_watches(mission, layout),
        fight=GUARD_SKILLS[difficulty],
        monsters=monsters,
        detail=detail,
        signal=SIGNAL,
        reach=APPLY_REACH,
        director=DIRECTOR,
        gas_tics=mission.gas.seconds * TICS_PER_SECOND if mission.gas else 0,
        gas_damage=GAS_DAMAGE,
    )


def _watches(mission: Mission, layout: RoomLayout) -> list[WatchedObjective]:
    """Objectives that do not count are watched too, since they still open doors and start gas."""
    gas = mission.gas
    return [
        WatchedObjective(
            goal=number,
            token=class_of(mission, str(goal.target)) if goal.aim is ObjectiveKind.TAKE else f"Fact{number}",
            count=sum(thing.count for thing in mission.named(goal.target)),
            box=layout.rooms[goal.area].box if goal.area else None,
            doors=[link_tag(mission, link) for link in mission.links if link.until == goal.id],
            gassed=[area_tag(mission, area) for area in gas.areas] if gas and gas.started_by == goal.id else [],
        )
        for number, goal in enumerate(mission.objectives)
        if goal.aim not in SETTLED_AT_EXIT
    ]
