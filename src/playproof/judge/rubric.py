"""A rubric: a boot gate, anchor bands, and weighted families of features. A score is a pure function of the marks."""

import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self

from pydantic import Field, model_validator

from playproof.config.datafiles import Strict, read_toml, suggest
from playproof.errors import UsageError
from playproof.proofs.features import CheckId, Feature, NonEmptyText
from playproof.runs.records import Record
from playproof.suites import DEFAULT_SUITE
from playproof.suites.table import SUITES, SuiteName

SHIPPED = Path(__file__).with_name("rubrics")
FULL_MARK = 4

Marks = Mapping[str, int]
"""From 0 to `FULL_MARK` for each feature's id. One that is left out has 0."""


class Family(Strict):
    """A group of features with one weight in the score."""

    name: NonEmptyText
    weight: float = Field(gt=0)
    features: tuple[Feature, ...] = Field(min_length=1)


class ScoreBand(Strict):
    """What a range of scores means, in words."""

    score: float = Field(ge=0, le=100)
    """Where the band begins."""
    text: NonEmptyText


class UnearnedFeature(Record):
    """A feature with points still to earn."""

    id: str
    text: str
    mark: int
    points: float


class Rubric(Strict):
    """The features that a game is marked on, and what each is worth."""

    name: NonEmptyText
    version: int = Field(ge=1)
    game: NonEmptyText
    """What is being built, and what 100 stands for."""
    suite: SuiteName = DEFAULT_SUITE
    gate: tuple[CheckId, ...] = ("loads", "starts", "renders")
    """A game that fails one of these checks scores 0."""
    marks: tuple[NonEmptyText, NonEmptyText, NonEmptyText, NonEmptyText, NonEmptyText] = (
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
            if check not in SUITES[self.suite].check_ids:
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
            UnearnedFeature(id=name, text=each.text, mark=mark, points=round(worth[name] * (1 - mark / FULL_MARK), 2))
            for name, each in self.features.items()
            if (mark := marks.get(name, 0)) < FULL_MARK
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


def rubric_from(requirements: Sequence[Feature]) -> Rubric:
    """What was asked, and the finish that any game is owed. The same list always gives the same rubric."""
    frame = choose_rubric(str(SHIPPED / "drafted" / "frame.toml"))
    taken = {each.id for each in requirements}
    asked = Family(
        name="What was asked", weight=100 - sum(each.weight for each in frame.families), features=tuple(requirements)
    )
    owed = [
        family.model_copy(update={"features": features})
        for family in frame.families
        if (features := tuple(each for each in family.features if each.id not in taken))
    ]
    return frame.model_copy(update={"families": (asked, *owed)})
