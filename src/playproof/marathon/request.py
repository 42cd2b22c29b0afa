"""What a marathon is asked, and the settings that it keeps, which are all that is needed to resume it."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from playproof.build.request import BuildRequest
from playproof.config.datafiles import Strict
from playproof.config.settings import Commas, UserPath
from playproof.judge.request import SEATS, TESTER_TURNS, ModelChoice
from playproof.judge.rubric import Rubric
from playproof.marathon.stopping import StopRules
from playproof.models.chat import Sampling

KIND = "marathon"
MOST_LANES = 8


class Method(Strict):
    """How a marathon plans and judges its rounds."""

    lanes: int = Field(default=3, ge=1, le=MOST_LANES)
    """The most that a plan may have."""
    panel_every: int = Field(default=3, ge=1)
    seats: int = Field(default=SEATS, ge=1, le=SEATS)
    tester_turns: int = Field(default=TESTER_TURNS, ge=1)
    """The play-tester's limit, each time that it is called."""
    review_every: int = Field(default=3, ge=1)
    attended: bool = False
    """Stops whenever a review is owed."""


class MarathonOrder(Method, StopRules):
    """The options of `marathon start`, named as its flags are. The sandbox is loosened only by a flag."""

    prompt: str | None = None
    task: str | None = None
    start_from: str | None = None
    rubric: str | None = None
    requirements: UserPath | None = None
    judge: str | None = None
    judge_url: str | None = None
    panel: Annotated[tuple[str, ...], Commas] = ()
    lane_minutes: float | None = Field(default=None, gt=0)
    allow_network: bool = False
    unconfined: bool = False
    mounts: tuple[Path, ...] = ()


class MarathonRequest(Strict):
    build: BuildRequest
    """The task, the builder, and the limits of each lane. The builder also plans."""
    game: str | None = None
    """The user's game, which is copied. With none, round 0 is a one-shot."""
    rubric: Rubric | None = None
    """None has requirements drafted from the prompt, and a rubric made of them."""
    judge: ModelChoice
    panel: tuple[ModelChoice, ...] = ()
    method: Method = Method()
    stop: StopRules = StopRules()

    @property
    def judging(self) -> Sampling:
        """The builder's sampling is its own."""
        return Sampling(seed=self.build.seed)

    @property
    def seeds(self) -> tuple[int, int]:
        """The world that is played, and the other one on which a new scenario must pass."""
        return self.build.seed, (self.build.seed + 1) % 2**31
