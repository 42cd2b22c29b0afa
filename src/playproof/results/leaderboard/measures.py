"""Finds the measures on which an era's entrants can be ranked, and which of them comes first."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from playproof.results.leaderboard.ratings import Ratings
from playproof.results.leaderboard.samples import REQUIREMENTS, Key, Sample
from playproof.results.leaderboard.statistics import Estimate
from playproof.results.leaderboard.tables import Grading, Measure, NamedConditions
from playproof.results.leaderboard.titles import measure_name
from playproof.results.leaderboard.votes import Vote
from playproof.runs.records import Conditions

MEASURES = {REQUIREMENTS: Measure.PROVED} | {each.value: each for each in Measure}
LACKING = {Measure.PROVED: "requirements", Measure.VOTES: "votes"}


@dataclass(frozen=True)
class Measured:
    """An era's entrants on one measure, each by its id. One that has nothing on the measure is left out."""

    column: Grading
    estimates: dict[str, Estimate]
    difference: Callable[[str, str], Estimate]
    samples: dict[str, Sample] = field(default_factory=dict)
    """Ratings have none."""
    shares: dict[str, list[float]] = field(default_factory=dict)
    """For ratings, what an entrant won of each of its votes."""

    @property
    def measure(self) -> Measure:
        return MEASURES.get(self.column.metric, Measure.SCORE)

    @property
    def top(self) -> float | None:
        return self.column.out_of

    @property
    def lacking(self) -> str:
        """What a run lacks if it has nothing on this measure."""
        return LACKING.get(self.measure, f"{self.measure} grade")


def measures_of(key: Key, samples: dict[str, Sample], votes: Sequence[Vote]) -> list[Measured]:
    """The first is the era's default."""
    graded: defaultdict[Key, dict[str, Sample]] = defaultdict(dict)
    for id, sample in samples.items():
        for grade, own in sample.grades.items():
            graded[grade][id] = own
    scored = _scored(key, samples)
    found = [scored, *(_scored(key, graded[grade]) for grade in sorted(graded)), *_voted(key, samples, votes)]
    names = Counter(each.column.name for each in found)
    first = _default(scored, found)
    found.sort(key=lambda each: (each is not first, list(Measure).index(each.measure)))
    return [_with_era_id(each) if names[each.column.name] > 1 else each for each in found]


def _default(scored: Measured, found: Sequence[Measured]) -> Measured:
    """The measure that reflects a build's prompt, if most of the builds have it. In a season, that is the score."""
    some = next(iter(scored.samples.values()))
    if not isinstance(task := some.header.settings.get("task"), dict) or "season" in some.era.facts:
        return scored
    order = [Measure.RUBRIC, Measure.PROVED] if task.get("rubric") else [Measure.PROVED, Measure.RUBRIC]
    taken = (each for each in found if each.measure in order and 2 * _runs(each) >= _runs(scored))
    return min(taken, key=lambda each: (_is_untried(each), order.index(each.measure), -_runs(each)), default=scored)


def _runs(measured: Measured) -> int:
    return sum(len(sample.scores) for sample in measured.samples.values())


def _is_untried(measured: Measured) -> bool:
    """Whether nobody was asked for a proof, so that every build has 0 and may deserve 100."""
    scores = (score for sample in measured.samples.values() for score in sample.scores.values())
    return all((score.value, score.value_max) == (0, score.out_of) for score in scores)


def _scored(key: Key, samples: dict[str, Sample]) -> Measured:
    some = next(iter(samples.values()))
    return Measured(
        column=_column(key, some.latest.metric, some.era, some.latest.out_of),
        estimates={id: sample.estimate for id, sample in samples.items()},
        difference=lambda first, second: samples[first].less(samples[second]),
        samples=samples,
    )


def _voted(key: Key, samples: dict[str, Sample], votes: Sequence[Vote]) -> list[Measured]:
    """From the votes between two entrants of this era, if there are any."""
    entrants = {name.rpartition("/")[2]: id for id, sample in samples.items() for name in sample.scores if votes}
    between = [vote for vote in votes if {vote.left, vote.right} <= entrants.keys()]
    if not (counted := [vote for vote in between if entrants[vote.left] != entrants[vote.right]]):
        return []
    ratings, shares = Ratings(counted, entrants), defaultdict(list)
    for vote in counted:
        shares[entrants[vote.left]].append(vote.left_share)
        shares[entrants[vote.right]].append(1 - vote.left_share)
    column = _column(key, Measure.VOTES.value, next(iter(samples.values())).era, None)
    return [Measured(column, {id: ratings.rating(id) for id in ratings.counts}, ratings.difference, shares=shares)]


def _column(key: Key, metric: str, era: Conditions, out_of: float | None) -> Grading:
    return Grading(
        id=f"{metric}-{era.id}",
        table="-".join(dict.fromkeys([metric, key[1], era.id])),
        name=measure_name(metric, era),
        metric=metric,
        era=NamedConditions.of(era),
        out_of=out_of,
    )


def _with_era_id(measured: Measured) -> Measured:
    column = measured.column
    return replace(measured, column=column.model_copy(update={"name": f"{column.name} ({column.era.id})"}))
