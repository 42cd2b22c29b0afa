"""A feature: one thing that a player can see a game do. A requirement is one, and so is each line of a rubric."""

from enum import StrEnum
from typing import Annotated

from pydantic import AfterValidator, Field, StringConstraints

from playproof.config.datafiles import Strict, suggest
from playproof.suites.table import ALL_CHECK_IDS

# An id names a scenario's file.
FeatureId = Annotated[str, StringConstraints(pattern=r"^[a-z0-9][a-z0-9_-]{0,47}$")]
NonEmptyText = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


def _known_check(name: str) -> str:
    if name not in ALL_CHECK_IDS:
        raise ValueError(f"there is no such check. {suggest(name, ALL_CHECK_IDS).rstrip('.')}")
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
    """Something that a player can see happen, under an id."""

    id: FeatureId
    text: NonEmptyText
    shown: Shown = Shown.PLAY
    weight: float = Field(default=1, gt=0)
    """Its share of the family."""
    check: CheckId | None = None
    """A check of the suite whose pass is evidence of it."""
