"""Finds the level that a user names: a mission, a mission file or a map."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from playproof.config.datafiles import validate
from playproof.errors import UsageError
from playproof.play.assignment import Assignment
from playproof.play.doom.level.wads import Wad, stock_maps
from playproof.play.doom.maps import open_map
from playproof.play.doom.missions.library import is_mission, shipped, source_of
from playproof.play.request import EpisodeSetup


@dataclass(frozen=True)
class LevelListing:
    id: str
    season: int | None
    title: str


def list_levels(wad: Path | None = None) -> list[LevelListing]:
    if wad:
        return [LevelListing(name, None, wad.name) for name in Wad(wad).maps]
    missions = [LevelListing(source.id, source.season, source.mission().title) for source in shipped()]
    return missions + [
        LevelListing(name, None, f"Freedoom: Phase {2 if 'map' in name else 1}") for name in stock_maps()
    ]


def open_level(setup: EpisodeSetup) -> Assignment:
    if setup.mission or is_mission(setup.level):
        from playproof.play.doom.missions.assignment import MissionAssignment
        from playproof.play.generated.assignment import GeneratedAssignment

        if setup.wad:
            raise UsageError(f"{setup.level} is a mission, which makes its own WAD. Leave out --wad.")
        source = setup.mission or source_of(setup.level)
        kind = GeneratedAssignment if source.generated else MissionAssignment
        return kind(source, setup.seed, setup.difficulty, monsters=setup.monsters)
    if not setup.wad and setup.level.lower() not in stock_maps():
        names = ", ".join([*(source.id for source in shipped()), *stock_maps()])
        raise UsageError(f"There is no level '{setup.level}'. Give a mission's .toml file, or one of: {names}.")
    return open_map(setup.level, setup.wad, setup.difficulty)


def solution_of(asked: Mapping[str, object]) -> list[str]:
    """The lines of a generated mission's solution. `asked` has the fields of an `EpisodeSetup`."""
    from playproof.play.generated.assignment import GeneratedAssignment
    from playproof.play.generated.text import solution_lines

    assignment = open_level(validate(asked, EpisodeSetup, "The solution"))
    if not isinstance(assignment, GeneratedAssignment):
        raise UsageError(f"{assignment.id} is not a generated mission. `--player reference` shows how it is played.")
    return "\n".join(solution_lines(assignment.mission)).splitlines()
