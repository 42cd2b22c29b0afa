"""What a leaderboard holds. This is also its JSON."""

from typing import Literal, Self

from pydantic import JsonValue

from playproof.results.leaderboard.statistics import Estimate, wilson
from playproof.runs.records import Conditions, ProofCount, Record, RunStatus

DIGITS = 4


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
    def of(cls, estimate: Estimate, least: float, most: float) -> Self:
        """The interval stops at the ends of the scale."""
        mean, margin = estimate.mean, estimate.margin
        if margin is None:
            return cls(n=estimate.n, mean=round(mean, DIGITS))
        low, high = max(mean - margin, min(least, mean)), min(mean + margin, max(most, mean))
        return cls(n=estimate.n, mean=round(mean, DIGITS), low=round(low, DIGITS), high=round(high, DIGITS))

    @classmethod
    def rate(cls, earned: float, n: int) -> Self:
        if n == 1:
            return cls(n=n, mean=round(earned, DIGITS))
        low, high = wilson(earned, n)
        return cls(n=n, mean=round(earned / n, DIGITS), low=round(low, DIGITS), high=round(high, DIGITS))


class Grading(Record):
    """A column of grades that were given to a table's builds. It has an era of its own."""

    id: str
    name: str
    metric: str
    era: NamedConditions
    out_of: float


class TableRow(Record):
    """One entrant's row."""

    rank: int | None
    """One more than the number of entrants that are clearly better."""
    tied: bool
    """Whether there is another entrant that the data cannot tell from this one."""
    entrant: NamedConditions
    requirements: ProofCount | None
    """Added up over its runs. None if none had any."""
    incomplete: int
    """Runs with a requirement that was not proved."""
    score: Mean
    score_max: float
    missing: int
    """Runs that ended with no score, and were not made up for."""
    score_if_missing_were_zero: float | None
    grades: dict[str, Mean]
    """By the id of the column."""
    votes: Mean | None
    """The share of blind votes won. A tie is half of one."""
    cases: dict[str, Mean]
    parts: dict[str, Mean]
    """Pass rates, from 0 to 1."""
    cost: float | None
    """US dollars a run. None unless every run's is known."""
    seconds: float | None
    tokens: float | None
    runs: list[str]


class Pair(Record):
    """The comparison of two entrants."""

    first: str
    second: str
    """Ids of entrants. The first scored at least as much."""
    difference: Mean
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
    """The entrants of one era, ranked on one metric."""

    metric: str
    era: NamedConditions
    out_of: float
    gradings: list[Grading]
    rows: list[TableRow]
    pairs: list[Pair]
    gaps: list[IterationGain]

    @property
    def id(self) -> str:
        return f"{self.metric}-{self.era.id}"

    @property
    def names(self) -> dict[str, str]:
        return {row.entrant.id: row.entrant.name for row in self.rows}

    @property
    def cases(self) -> list[str]:
        return sorted({case for row in self.rows for case in row.cases})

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
    missing: list[Unscored]
    running: list[str]
    problems: list[str]
    """A message for each run that could not be read."""
