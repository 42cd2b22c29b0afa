"""What a mission file holds."""

from enum import StrEnum
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from playproof.config.datafiles import Strict
from playproof.play.assignment import Difficulty, ObjectiveKind
from playproof.play.doom.missions.stock import ThingTemplate, thing_templates

# A name stands inside the observation's lines, so it has none of their punctuation.
Name = Annotated[str, Field(pattern=r"^\w[\w' -]*$", max_length=40)]
# It begins with a letter, so that it is never taken for a season that ships.
SeasonName = Annotated[str, Field(pattern=r"^[A-Za-z][\w -]*$", max_length=40)]
Sentence = Annotated[str, Field(pattern=r"^[^\x00-\x1f]+$", max_length=300)]
Names = Annotated[tuple[Name, ...], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)]
Side = Annotated[int, Field(ge=256, le=4096)]
Sky = Literal["overcast", "dusk", "city", "stars"]
KEYS = {"blue keycard": "BlueCard", "yellow keycard": "YellowCard", "red keycard": "RedCard"}


class AreaSpec(Strict):
    theme: str
    size: tuple[Side, Side] = (512, 512)
    floor: int = Field(default=0, ge=-1024, le=1024)
    beside: Annotated[tuple[Literal["water", "valley"], ...], Field(max_length=2)] = ()
    """What lies beyond a parapet, on one long side or both."""


class LinkKind(StrEnum):
    OPENING = "opening"
    DOOR = "door"
    LIFT = "lift"
    DROP = "drop"
    WINDOW = "window"
    BALCONY = "balcony"


class LinkSpec(Strict):
    start: Name = Field(alias="from")
    to: Name
    kind: LinkKind = LinkKind.OPENING
    name: Name | None = None
    width: Literal[128, 192, 256] = 128
    key: Literal["blue keycard", "yellow keycard", "red keycard"] | None = None
    one_sided: bool = False
    """The key is needed only to go from `from`."""
    bolted: bool = False
    """It opens only from `to`, and then stays open."""
    padlock: bool = False
    panel: Name | None = None
    """The area of the panel that opens it."""
    seconds: int | None = Field(default=None, ge=4, le=60)
    until: Name | None = None
    """The objective that opens it."""

    @property
    def walkable(self) -> bool:
        return self.kind not in (LinkKind.WINDOW, LinkKind.BALCONY)

    def other(self, area: str) -> str:
        return self.to if area == self.start else self.start


class ThingSpec(Strict):
    """A thing, or several of one name, in a mission file."""

    kind: str
    called: Name | None = Field(default=None, alias="name")
    areas: Names = Field(default=(), alias="in")
    """The seed chooses one of these for each."""
    count: int = Field(default=1, ge=1, le=12)
    carrier: Name | None = None

    @property
    def name(self) -> str:
        return self.called or self.kind

    @property
    def template(self) -> ThingTemplate:
        return thing_templates()[self.kind]


class ObjectiveSpec(Strict):
    id: Name
    text: Sentence
    aim: ObjectiveKind
    target: Name | None = None
    item: Name | None = None
    area: Name | None = None
    difficulty: Difficulty = Difficulty.EASY
    """The lowest at which it counts."""

    def counts(self, difficulty: Difficulty) -> bool:
        return list(Difficulty).index(difficulty) >= list(Difficulty).index(self.difficulty)


class GasSpec(Strict):
    """The poison gas of a mission file, and the objective that starts it."""

    areas: Annotated[Names, Field(min_length=1)]
    started_by: Name
    seconds: int = Field(default=20, ge=0, le=300)
    """Before it begins to hurt."""
    rule: Sentence


class Mission(Strict):
    format: Literal[1] = 1
    title: Sentence
    brief: Sentence
    sky: Sky = "overcast"
    season: SeasonName | None = None
    """The private season that it is pooled into."""
    start: Name
    areas: Annotated[dict[Name, AreaSpec], Field(min_length=1, max_length=40)]
    links: Annotated[tuple[LinkSpec, ...], Field(max_length=80)] = ()
    things: Annotated[tuple[ThingSpec, ...], Field(max_length=100)] = ()
    objectives: Annotated[tuple[ObjectiveSpec, ...], Field(min_length=1, max_length=12)]
    gas: GasSpec | None = None

    def named(self, name: str | None) -> list[ThingSpec]:
        return [thing for thing in self.things if thing.name == name]

    def places(self, thing: ThingSpec) -> tuple[str, ...]:
        """Where it may be: for a carried thing, where its carrier may be."""
        return self.named(thing.carrier)[0].areas if thing.carrier else thing.areas

    def done_to(self, name: str) -> list[ObjectiveSpec]:
        """The objectives that have the player do something to a thing, as against keeping it alive."""
        return [goal for goal in self.objectives if goal.target == name and goal.aim is not ObjectiveKind.PROTECT]

    def links_of(self, area: str) -> list[LinkSpec]:
        return [link for link in self.links if area in (link.start, link.to)]
