"""The settings of an episode, which are all that is needed to resume or replay it."""

from enum import StrEnum
from pathlib import Path
from typing import Self

from pydantic import Field

from playproof.config.datafiles import Strict
from playproof.errors import UsageError
from playproof.models.chat import Sampling
from playproof.play.assignment import Difficulty
from playproof.play.doom.missions.library import MissionSource
from playproof.play.observation.features import DEFAULT_PROFILE
from playproof.runs.folder import Run

KIND = "play"
MOST_DECISIONS = 100_000


class PlayerName(StrEnum):
    """A player that Playproof can start by itself."""

    MODEL = "model"
    REFERENCE = "reference"
    EXPLORER = "explorer"
    KEYWORD = "keyword"
    RUSH = "rush"
    RANDOM = "random"
    HUMAN = "human"


class EpisodeSetup(Strict):
    """The settings of the game, which are the same whoever plays it."""

    level: str
    """A map, a mission, or the path of a mission file."""
    wad: Path | None = None
    seed: int = Field(default=0, ge=0, lt=2**31)
    difficulty: Difficulty = Difficulty.NORMAL
    monsters: bool = True
    observation: str = DEFAULT_PROFILE
    decisions: int | None = Field(default=None, gt=0, le=MOST_DECISIONS)
    """None leaves the budget to the level and the profile."""
    mission: MissionSource | None = None
    """The mission's file as it was when play began."""


class PlayRequest(EpisodeSetup):
    """The settings of the game and of its player, as a run stores them."""

    player: str
    """A PlayerName, or the name of whatever drives the episode from outside."""
    model: str | None = None
    base_url: str | None = None
    sampling: Sampling = Sampling()
    tools: bool = True
    """Whether a model acts by tool calls, or writes its commands."""
    label: str | None = None

    @classmethod
    def read(cls, run: Run) -> Self:
        if run.header.kind != KIND:
            raise UsageError(f"{run.id} is a {run.header.kind}, not an episode. `playproof runs` lists the runs.")
        return cls.model_validate(run.header.settings, extra="ignore")
