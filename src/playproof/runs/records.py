"""What a run folder stores: its header, the envelope of an event, and scores."""

import hashlib
import json
from datetime import datetime
from enum import StrEnum
from typing import ClassVar

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, FiniteFloat, JsonValue

FORMAT = 1
# The `standing` in the era of a score that was taken on the way, and is not final.
WAYPOINT = "waypoint"
# The facts of an era in which the tasks or missions of one season differ.
CASE_FACTS = ("family", "family_digest", "tier", "mission")
_SORTED_JSON = json.JSONEncoder(sort_keys=True)


class Record(BaseModel):
    """A value that is stored in a run."""

    model_config = ConfigDict(frozen=True)


class Header(Record):
    """`run.json`, written once."""

    format: int
    kind: str
    created: AwareDatetime
    playproof: str
    subject: str
    """What the run is about, in a few words, for lists and page titles."""
    settings: dict[str, JsonValue]


class Event(Record):
    """Something that happened in a run. Each package defines its own, under its own prefix."""

    TYPE: ClassVar[str]

    def summary(self) -> str | None:
        """A line for someone who is watching the run, if this event is worth one."""
        return None


class Entry(Record):
    """One line of `events.jsonl`."""

    n: int
    at: datetime
    seconds: float
    """The run's active time so far, which leaves out any time when it had no writer."""
    type: str
    data: dict[str, JsonValue]


class RunStatus(StrEnum):
    """Whether a run is going on, and if not, how it ended."""

    RUNNING = "running"
    FINISHED = "finished"
    INTERRUPTED = "interrupted"
    FAULT = "fault"
    INCOMPLETE = "incomplete"
    """How lists show a run that finished with a requirement not proved. No run logs it."""


class RunEnded(Event):
    """The last event that each writer of a run logs."""

    TYPE = "run.ended"

    status: RunStatus
    detail: str = ""
    scores: int | None = None
    """How many scores the run had by then, so that a loss can be seen. None in runs of version 0.1."""


class ChildStarted(Event):
    """A run was made inside this one."""

    TYPE = "run.child"

    kind: str
    path: str
    """Relative to the parent's folder."""


class Conditions(Record):
    """Facts under a readable name. Two are the same exactly when their ids are."""

    name: str
    facts: dict[str, JsonValue]

    @property
    def id(self) -> str:
        return hashlib.sha256(_SORTED_JSON.encode(self.facts).encode()).hexdigest()[:8]

    @property
    def season(self) -> "Conditions | None":
        """For the era of one task or mission of a season, the era that it shares with the others."""
        if not (season := self.facts.get("season")) or self.facts.keys().isdisjoint(CASE_FACTS):
            return None
        # An era's name begins with what was played.
        words = ["private season" if season == "private" else f"season {season}", *self.name.split(", ")[1:]]
        shared = {name: fact for name, fact in self.facts.items() if name not in CASE_FACTS}
        return Conditions(name=", ".join(words), facts=shared)


class Spent(Record):
    """What it took to make the thing that was scored."""

    cost: FiniteFloat | None
    """US dollars: 0 for a local model or none, and None where the price is not known."""
    seconds: FiniteFloat
    tokens: int = 0


class ProofCount(Record):
    """How many of a run's requirements were proved."""

    proved: int = Field(ge=0)
    unconfirmed: int = Field(default=0, ge=0)
    """Those whose proof holds, and which no judge has seen."""
    total: int = Field(gt=0)

    @classmethod
    def of(cls, statuses: list[str]) -> "ProofCount | None":
        if not statuses:
            return None
        return cls(proved=statuses.count("proved"), unconfirmed=statuses.count("unconfirmed"), total=len(statuses))

    @property
    def complete(self) -> bool:
        return self.proved == self.total

    @property
    def text(self) -> str:
        unconfirmed = f", {self.unconfirmed} unconfirmed" if self.unconfirmed else ""
        return f"{self.proved} of {self.total} requirements proved{unconfirmed}"


class Score(Record):
    """One line of `scores.jsonl`. It holds all that a leaderboard shows, so that no table has to read a log."""

    requirements: ProofCount | None = None
    """None where there were none. They are no part of `value`."""
    metric: str = "behaviour"
    value: FiniteFloat
    value_max: FiniteFloat
    """The value if everything that the instrument could not tell had passed."""
    out_of: FiniteFloat = Field(default=100, gt=0)
    era: Conditions
    """The measuring instrument and its conditions. Scores of different eras are never averaged."""
    entrant: Conditions
    """What was measured."""
    seed: int
    evidence: str | None = None
    """The child run that measured it, relative to this run's folder."""
    case: str | None = None
    """The task, mission or map, where a table has several. Runs are paired on their case and seed."""
    parts: dict[str, FiniteFloat] = Field(default_factory=dict)
    """How much of each check, or other part, was earned: from 0 to 1."""
    spent: Spent | None = None
    about: str | None = None
    """For a grade of another run's build, that run's id."""
    floor: FiniteFloat | None = None
    """For work that began with a one-shot, what that scored on the same instrument."""
    at: AwareDatetime = Field(default_factory=lambda: datetime.now().astimezone())

    @property
    def eras(self) -> list[Conditions]:
        """Its season's era, if it has one, and its own."""
        return [season, self.era] if (season := self.era.season) else [self.era]

    @property
    def note(self) -> str | None:
        """A word that goes wherever the score does."""
        return WAYPOINT if self.era.facts.get("standing") == WAYPOINT else None

    @property
    def text(self) -> str:
        return " ".join(filter(None, [score_text(self.value, self.value_max), self.note]))

    @property
    def incomplete(self) -> bool:
        return self.requirements is not None and not self.requirements.complete

    @property
    def headline(self) -> str:
        """The result as people see it, which leads with what was proved."""
        return f"{self.requirements.text}; checks {self.text}" if self.requirements else self.text


def score_text(value: float, value_max: float | None) -> str:
    """A score as people see it, with its ceiling whenever that differs."""
    return f"{value:g}" if value_max in (value, None) else f"{value:g} (up to {value_max:g})"
