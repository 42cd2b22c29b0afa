"""What a leaderboard holds. This is also its JSON."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Literal, Self

from pydantic import Field, JsonValue

from playproof.results.leaderboard.statistics import RISK, Estimate, estimate
from playproof.runs.records import Conditions, ProofCount, Record, RunStatus

DIGITS = 4


class Measure(StrEnum):
    """What a table ranks on. A person's grade outranks a judge's, so it comes before it."""

    SCORE = "score"
    PROVED = "proved"
    HUMAN = "human"
    VISUAL = "visual"
    RUBRIC = "rubric"
    VOTES = "votes"


class NamedConditions(Record):
    """An era or an entrant."""

    id: str
    name: str
    facts: dict[str, JsonValue]

    @classmethod
    def of(cls, conditions: Conditions) -> Self:
        return cls(id=conditions.id, name=conditions.name, facts=conditions.facts)


class Mean(Record):
    """A mean with its 95% interval, which a single run does not have."""

    n: int
    mean: float
    low: float | None = None
    high: float | None = None

    @classmethod
    def of(cls, found: Estimate, risk: float = RISK) -> Self:
        if found.n == 1:
            return cls(n=1, mean=round(found.mean, DIGITS))
        mean, low, high = (round(each, DIGITS) for each in (found.mean, found.low(risk), found.high(risk)))
        return cls(n=found.n, mean=mean, low=low, high=high)

    @classmethod
    def rate(cls, shares: Sequence[float]) -> Self:
        return cls.of(estimate(((None, share) for share in shares), 0, 1))


class Grading(Record):
    """A column that shows another measure of a table's entrants."""

    id: str
    table: str
    """The id of the table that ranks on it."""
    name: str
    metric: str
    era: NamedConditions
    """A grade has an era of its own, which names its judges."""
    out_of: float | None
    """None for ratings."""


class TableRow(Record):
    """One entrant's row."""

    place: int | None = None
    """By its mean alone. None, as are the ranks, if the entry is not complete."""
    rank: int | None = None
    """The best rank that it may have: one more than the number of entrants that are clearly better."""
    rank_worst: int | None = None
    tied: bool = False
    """Whether there is another entrant that the data cannot tell from this one."""
    lacks: str = ""
    """Why the entry is not complete."""
    entrant: NamedConditions
    requirements: ProofCount | None
    """Added up over its runs. None if none had any."""
    incomplete: int
    """Runs with a requirement that was not proved."""
    score: Mean | None = None
    """On the table's measure. None if it has nothing on that."""
    score_max: float | None = None
    missing: int
    """Runs that ended with no score, and were not made up for."""
    score_if_missing_were_zero: float | None = None
    grades: dict[str, Mean]
    """By the id of the column."""
    votes: Mean | None
    """The share of blind votes won. A tie is half of one."""
    cases: dict[str, Mean] = Field(default_factory=dict)
    tiers: dict[str, Mean] = Field(default_factory=dict)
    """In a season of builds, the mean of each tier's tasks."""
    parts: dict[str, Mean] = Field(default_factory=dict)
    """Pass rates, from 0 to 1."""
    cost: float | None
    """US dollars a run. None unless every run's is known."""
    seconds: float | None
    tokens: float | None
    runs: list[str]

    @property
    def ranks(self) -> str:
        if self.rank is None:
            return "-"
        return f"{self.rank} to {self.rank_worst}" if self.tied else str(self.rank)


class Pair(Record):
    """The comparison of two entrants."""

    first: str
    second: str
    """Ids of entrants. The first scored at least as much."""
    difference: Mean
    """Its interval is widened, so that those of all the table's pairs hold together 95 times in 100."""
    paired: bool
    verdict: Literal["better", "tie"]
    more_runs: int | None
    """For a tie, how many more runs of each should settle it."""


class IterationGain(Record):
    """What iterating adds to one model's single reply."""

    model: str
    metric: str
    floor: Mean
    floor_era: str
    ceiling: Mean
    ceiling_entrant: str
    gap: Mean


class Table(Record):
    """The entrants of one era, ranked on one measure."""

    id: str
    title: str
    conditions: str
    era: NamedConditions
    metric: str
    """What the scores call the measure, such as `behaviour` or `mission` for `score`."""
    measure: Measure
    measure_name: str
    leads: bool
    """Whether this is the era's default measure."""
    lowest: float
    out_of: float
    finding: str
    gradings: list[Grading]
    rows: list[TableRow]
    """The complete entries in order, and then the others."""
    pairs: list[Pair]
    gaps: list[IterationGain]

    @property
    def unit(self) -> str:
        if self.measure is Measure.VOTES:
            return "points"
        return "%" if self.metric in ("behaviour", "requirements") else f"of {self.out_of:g}"

    @property
    def ranked(self) -> list[TableRow]:
        return [row for row in self.rows if not row.lacks]

    @property
    def unranked(self) -> list[TableRow]:
        return [row for row in self.rows if row.lacks]

    @property
    def names(self) -> dict[str, str]:
        return {row.entrant.id: row.entrant.name for row in self.rows}

    @property
    def cases(self) -> list[str]:
        return sorted({case for row in self.rows for case in row.cases})

    @property
    def tiers(self) -> list[str]:
        return sorted({tier for row in self.rows for tier in row.tiers})

    @property
    def parts(self) -> list[str]:
        return list({part: None for row in self.rows for part in row.parts})


class Unscored(Record):
    """A run that ended with no score."""

    run: str
    status: RunStatus
    detail: str
    entrant: str | None
    """The id of the row in which it counts as missing. None if no run like it has a score."""


class Board(Record):
    """The whole leaderboard."""

    tables: list[Table]
    """Those of an era stand together, led by its default measure."""
    missing: list[Unscored]
    running: list[str]
    problems: list[str]
    """A message for each run that could not be read."""

    @property
    def leading(self) -> list[Table]:
        return [table for table in self.tables if table.leads]
