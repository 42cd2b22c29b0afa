"""What the player knows at one moment, and the words for places and things that every part of the text shares."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from playproof.play.assignment import LevelStatus, LevelText, Objective, ObjectiveState, ThingRole
from playproof.play.doom.level.scene import Point, Scene, Thing, Way
from playproof.play.doom.walker.game import DoomGame
from playproof.play.observation.features import Profile

COMPASS = ("E", "NE", "N", "NW", "W", "SW", "S", "SE")
# More than a player's height: what is this far up or down is on another storey.
STOREY = 64


def compass(degrees: float) -> str:
    return COMPASS[round(degrees / 45) % 8]


def relative_place(me: Point, at: Point) -> str:
    """Such as `320 NE (100, 200)`."""
    direction = compass(math.degrees(math.atan2(at.y - me.y, at.x - me.x)))
    return f"{math.dist(at[:2], me[:2]):.0f} {direction} ({round(at.x)}, {round(at.y)})"


def rise(height: float) -> str:
    return f"{'up' if height > 0 else 'down'} {abs(height):.0f}"


@dataclass(frozen=True)
class PlaceNames:
    """The names of areas and doors, by the numbers that the level gives to areas and ways."""

    areas: Mapping[int | None, str]
    doors: Mapping[int, str]

    @classmethod
    def of(cls, game: DoomGame, level_text: LevelText) -> "PlaceNames":
        return cls(
            areas={game.level.area_at(place.x, place.y): place.name for place in level_text.areas},
            doors={way: place.name for place in level_text.doors for way in game.level.door_at(place.x, place.y)},
        )

    def area(self, number: int | None) -> str:
        return self.areas.get(number) or f"area {number}"


@dataclass(frozen=True)
class Viewpoint:
    game: DoomGame
    scene: Scene
    status: LevelStatus
    profile: Profile
    names: PlaceNames

    def distance(self, at: Point) -> float:
        return math.dist(at[:2], self.scene.me.at[:2])

    def where(self, at: Point) -> str:
        return relative_place(self.scene.me.at, at)

    def storey(self, at: Point) -> str | None:
        above = at.z - self.scene.me.at.z
        if not self.profile.storeys or abs(above) < STOREY:
            return None
        return f"{abs(above):.0f} {'above' if above > 0 else 'below'} you"

    def whereabouts(self, area: int) -> str | None:
        if not self.profile.visited or area == self.scene.me.area:
            return None
        return f"in {self.names.area(area)}"

    def line(self, label: str, at: Point, notes: Iterable[str | None]) -> str:
        return "; ".join([f"{label}: {self.where(at)}", *filter(None, notes)])

    def name(self, engine_class: str) -> str:
        return self.game.kind(engine_class).name

    def thing_name(self, thing: Thing) -> str:
        if thing.kind.role is ThingRole.PADLOCK and not self.profile.padlocks:
            return "small object"
        return thing.kind.name

    @cached_property
    def ways(self) -> Sequence[Way]:
        """Those of every area that the player has stood in, this one's first. A secret door looks like a wall."""
        here, visited = self.scene.me.area, self.scene.visited
        earlier = (way for area in visited if area != here for way in self.game.survey.ways_of(area))
        return [way for way in (*self.scene.ways, *earlier) if not (way.secret and way.shut) or way.to in visited]

    @cached_property
    def open_objectives(self) -> Sequence[Objective]:
        return [objective for objective in self.status.objectives if objective.progress is ObjectiveState.OPEN]
