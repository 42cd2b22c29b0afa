"""What an episode leaves in its run."""

from enum import StrEnum

from playproof.play.actions import Action
from playproof.play.assignment import Objective
from playproof.play.doom.level.scene import TICS_PER_SECOND
from playproof.runs.records import Event, Record


class Ending(StrEnum):
    COMPLETED = "completed"
    DIED = "died"
    FAILED = "failed"
    OUT_OF_DECISIONS = "out_of_decisions"
    GAVE_UP = "gave_up"
    REFUSED = "refused"
    COST_LIMIT = "cost_limit"
    """Play was stopped by its cap on cost. It has no score, and can be resumed."""


class MapMark(Record):
    """Something to draw on the map."""

    kind: str
    """One of `door`, `locked`, `lift`, `teleporter` and `exit`."""
    x: int
    y: int
    label: str


class MapPlan(Record):
    """The level from above, in map units, with y to the north."""

    walls: tuple[tuple[int, int, int, int], ...]
    steps: tuple[tuple[int, int, int, int], ...]
    """Lines at which the floor changes height."""
    marks: tuple[MapMark, ...]


class EpisodeState(Record):
    """Where play stands between two decisions. A replay must reach the same one."""

    tic: int
    x: float
    y: float
    z: float
    angle: float
    """Degrees anticlockwise from east."""
    health: int
    area: str
    digest: str
    """A hash of the player, and of every thing and floor."""

    @property
    def seconds(self) -> float:
        return self.tic / TICS_PER_SECOND


class EpisodeStep(Record):
    """One action, and what came of it."""

    number: int
    """From 1."""
    action: Action
    outcome: str
    """Such as `arrived`, `locked` or `malformed`."""
    told: str
    """The outcome, as the player was told it."""
    path: tuple[tuple[tuple[int, int], ...], ...]
    """Where the player went. It has several stretches only if there was a teleport."""
    state: EpisodeState
    settled: tuple[Objective, ...] = ()
    """The objectives that this action completed or failed."""


class EpisodeBegan(Event):
    TYPE = "play.began"

    level: str
    budget: int
    plan: MapPlan
    state: EpisodeState
    objectives: tuple[Objective, ...]


class Decided(Event):
    """One decision: what the player was shown, what it chose, and what came of that."""

    TYPE = "play.decided"

    text: str
    """What the player was shown."""
    view: str | None
    """A JPEG of the view at that moment, relative to the run."""
    said: str = ""
    notes: str | None = None
    step: EpisodeStep

    def summary(self) -> str:
        return f"{self.step.number:>4}  {self.step.action}: {self.step.told}"


class CapSet(Event):
    """The episode was given a cap on cost, which holds until it is given another."""

    TYPE = "play.cap_set"

    dollars: float


class CapReached(Event):
    """Play stopped short of its end, because another decision could have passed the cap on cost."""

    TYPE = "play.cap_reached"

    detail: str
    decisions: int
    game_seconds: float
    objectives: tuple[Objective, ...]


class Ended(Event):
    TYPE = "play.ended"

    ending: Ending
    detail: str
    """Why, as a sentence."""
    score: float
    decisions: int
    game_seconds: float
    objectives: tuple[Objective, ...]
    view: str | None = None
