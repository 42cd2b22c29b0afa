"""A generated mission: its site, its puzzles, what its records say, and what the player starts with."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from playproof.play.actions import Ref, thing, way
from playproof.play.generated.puzzles.puzzle import Puzzle
from playproof.play.generated.recipe import MissionRecipe
from playproof.play.generated.records import RecordEntry
from playproof.play.generated.routing import RouteStep
from playproof.play.generated.site import FeatureKind, Site, SiteDoor, SiteFeature, SiteState


class SiteThing(NamedTuple):
    """What a player can name: a feature, or one candidate of a choice."""

    id: Ref
    name: str
    feature: SiteFeature


@dataclass(frozen=True)
class GeneratedMission:
    recipe: MissionRecipe
    site: Site
    puzzles: tuple[Puzzle[Any], ...]
    turns_on: tuple[tuple[int, ...], ...]
    """For each puzzle, the earlier ones that its conditions may speak of."""
    records: Mapping[int, list[RecordEntry]]
    """By the number of their feature."""
    start: SiteState
    budget: int
    route: tuple[RouteStep, ...]

    @cached_property
    def things(self) -> list[SiteThing]:
        named = [
            (name, feature)
            for feature in self.site.features
            for name in (self.puzzle_of(feature).candidates if feature.kind is FeatureKind.CHOICE else [feature.name])
        ]
        return [SiteThing(thing(number), name, feature) for number, (name, feature) in enumerate(named, 1)]

    @cached_property
    def choices(self) -> list[SiteFeature]:
        """In the order of the puzzles."""
        return [feature for feature in self.site.features if feature.kind is FeatureKind.CHOICE]

    def puzzle_of(self, feature: SiteFeature) -> Puzzle[Any]:
        assert feature.puzzle is not None
        return self.puzzles[feature.puzzle]

    def way_id(self, door: SiteDoor | None) -> Ref:
        """None is the exit."""
        return way(1 + (self.site.doors.index(door) if door else len(self.site.doors)))
