"""A rubric: a boot gate, anchor bands, and weighted families of features. A score is a pure function of the marks."""

import hashlib
from collections import Counter
from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Self

from pydantic import AfterValidator, Field, StringConstraints, model_validator

from playproof.check.results import CHECK_IDS, Suite
from playproof.config.datafiles import Strict, read_toml, suggest
from playproof.errors import UsageError
from playproof.runs.records import Record

SHIPPED = Path(__file__).with_name("rubrics")
FULL_MARK = 4

Marks = Mapping[str, int]
"""From 0 to `FULL_MARK` for each feature's id. One that is left out has 0."""
# An id names a scenario's file.
Id = Annotated[str, StringConstraints(pattern=r"^[a-z0-9][a-z0-9_-]{0,47}$")]
Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


def _known_check(name: str) -> str:
    known = {check for suite in Suite for check in CHECK_IDS[suite]}
    if name not in known:
        raise ValueError(f"there is no such check. {suggest(name, known).rstrip('.')}")
    return name


CheckId = Annotated[str, AfterValidator(_known_check)]


class Shown(StrEnum):
    """What can show a feature."""

    PLAY = "play"
    """An input, and what it does to the game."""
    TEXT = "text"
    """An input, and words on the screen. Text proves these features and no others."""
    LOOKS = "looks"
    SOUND = "sound"

    @property
    def needs_input(self) -> bool:
        return self in (Shown.PLAY, Shown.TEXT)


class Feature(Strict):
    id: Id
    text: Words
    shown: Shown = Shown.PLAY
    weight: float = Field(default=1, gt=0)
    """Its share of the family."""
    check: CheckId | None = None
    """A check of the suite whose pass is evidence of it."""


class Family(Strict):
    name: Words
    weight: float = Field(gt=0)
    features: tuple[Feature, ...] = Field(min_length=1)


class ScoreBand(Strict):
    score: float = Field(ge=0, le=100)
    """Where the band begins."""
    text: Words


class UnearnedFeature(Record):
    """A feature with points still to earn."""

    id: str
    text: str
    family: str
    mark: int
    points: float


class Rubric(Strict):
    name: Words
    version: int = Field(ge=1)
    game: Words
    """What is being built, and what 100 stands for."""
    suite: Suite = Suite.BASIC
    gate: tuple[CheckId, ...] = ("loads", "starts", "renders")
    """A game that fails one of these checks scores 0."""
    marks: tuple[Words, Words, Words, Words, Words] = (
        "absent, broken, or not shown by the evidence",
        "a token: something is there, and a player would hardly count it",
        "works in its plainest form",
        "works well, with most of what a player expects of it",
        "complete: a player would miss nothing",
    )
    """What each mark from 0 to 4 means."""
    bands: tuple[ScoreBand, ...] = ()
    families: tuple[Family, ...] = Field(min_length=1)

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        features = [feature for family in self.families for feature in family.features]
        for name, count in Counter(feature.id for feature in features).items():
            if count > 1:
                raise UsageError(f"The rubric '{self.name}' has {count} features with the id '{name}'. Rename one.")
        for check in (*self.gate, *(feature.check for feature in features if feature.check)):
            if check not in CHECK_IDS[self.suite]:
                raise UsageError(
                    f"The rubric '{self.name}' names the check '{check}', which is not in its suite, {self.suite}. "
                    "Change `suite`, or remove the check."
                )
        return self

    @property
    def features(self) -> dict[str, Feature]:
        return {feature.id: feature for family in self.families for feature in family.features}

    @property
    def worth(self) -> dict[str, float]:
        """The points of each feature at the full mark. They add up to 100."""
        whole = sum(family.weight for family in self.families)
        return {
            feature.id: 100 * family.weight / whole * feature.weight / sum(each.weight for each in family.features)
            for family in self.families
            for feature in family.features
        }

    @property
    def digest(self) -> str:
        """Changes with any edit, also one that left the version as it was."""
        return hashlib.sha256(self.model_dump_json().encode()).hexdigest()[:16]

    def score(self, marks: Marks) -> float:
        return round(sum(worth * marks.get(name, 0) / FULL_MARK for name, worth in self.worth.items()), 1)

    def gaps(self, marks: Marks) -> list[UnearnedFeature]:
        """The most points first."""
        worth = self.worth
        gaps = [
            UnearnedFeature(
                id=feature.id,
                text=feature.text,
                family=family.name,
                mark=mark,
                points=round(worth[feature.id] * (1 - mark / FULL_MARK), 2),
            )
            for family in self.families
            for feature in family.features
            if (mark := marks.get(feature.id, 0)) < FULL_MARK
        ]
        return sorted(gaps, key=lambda gap: -gap.points)

    def band(self, score: float) -> ScoreBand | None:
        return max((band for band in self.bands if band.score <= score), key=lambda band: band.score, default=None)


def shipped_rubrics() -> dict[str, Path]:
    return {file.stem: file for file in SHIPPED.glob("*.toml")}


def choose_rubric(given: str) -> Rubric:
    """By the name of a shipped rubric, or the path of a TOML file."""
    shipped = shipped_rubrics()
    file = shipped.get(given) or Path(given).expanduser()
    if not file.is_file():
        raise UsageError(f"There is no rubric '{given}'. {suggest(given, shipped)} Your own is a TOML file.")
    return read_toml(file, Rubric)
