"""Makes the leaderboard: one table for each metric and era, from the runs' scores alone."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean

from playproof.results.leaderboard.gaps import find_gaps
from playproof.results.leaderboard.missing import count_missing
from playproof.results.leaderboard.ranking import Ranking, rank
from playproof.results.leaderboard.samples import REQUIREMENTS, Eras, Key, Sample, sort_scores
from playproof.results.leaderboard.statistics import estimate
from playproof.results.leaderboard.tables import DIGITS, Board, Grading, Mean, NamedConditions, Table, TableRow
from playproof.results.leaderboard.votes import Vote
from playproof.runs.listing import Stored
from playproof.runs.records import ProofCount, Score

# A person's grade outranks a judge's, so it comes first.
GRADE_ORDER = ("human", "visual", "rubric")


def make_board(runs: Sequence[Stored], votes: Sequence[Vote] = (), problems: Sequence[str] = ()) -> Board:
    """The table with most runs comes first, led by what its builds proved."""
    eras = sort_scores(runs)
    absences = count_missing(runs, eras)

    def weight(key: Key) -> tuple[int, object, bool]:
        leads = key[0] == REQUIREMENTS
        samples = eras.get(("behaviour", key[1]) if leads else key, eras[key]).values()
        return sum(len(sample.scores) for sample in samples), max(sample.latest.at for sample in samples), leads

    return Board(
        tables=[_table(key, eras, votes) for key in sorted(eras, key=weight, reverse=True)],
        missing=absences.missing,
        running=absences.running,
        problems=[*problems, *absences.problems],
    )


def _table(key: Key, eras: Eras, votes: Sequence[Vote]) -> Table:
    samples = eras[key]
    any_score = next(iter(samples.values())).latest
    ranking = rank(samples, any_score.out_of)
    shares = _shares(samples, votes)
    names = Counter(sample.entrant.name for sample in samples.values())
    return Table(
        metric=any_score.metric,
        era=NamedConditions.of(any_score.era),
        out_of=any_score.out_of,
        gradings=_gradings({key: each.latest for sample in samples.values() for key, each in sample.grades.items()}),
        rows=[_row(id, samples[id], ranking, shares[id], names[samples[id].entrant.name] > 1) for id in ranking.order],
        pairs=ranking.pairs,
        # A one-shot submits no proofs, so what it proved is no floor.
        gaps=[] if key[0] == REQUIREMENTS else find_gaps(key, eras),
    )


def _row(id: str, sample: Sample, ranking: Ranking, shares: Sequence[float], shares_name: bool) -> TableRow:
    scores, entrant, out_of = sample.counted, sample.entrant, sample.latest.out_of
    by_case = defaultdict(list)
    earned = defaultdict(list)
    for score in scores:
        if score.case is None:
            for part, share in score.parts.items():
                earned[part].append(share)
        else:
            by_case[score.case].append((score.case, score.value))
            for part, share in score.parts.items():
                earned[f"{score.case}: {part}"].append(share)
    with_zeros = [*((score.case, score.value) for score in scores), *((case, 0.0) for case in sample.missing)]
    return TableRow(
        rank=ranking.ranks.get(id),
        tied=id in ranking.tied,
        entrant=NamedConditions(
            id=id, name=f"{entrant.name} #{id}" if shares_name else entrant.name, facts=entrant.facts
        ),
        requirements=_added([score.requirements for score in scores if score.requirements]),
        incomplete=sample.incomplete,
        score=Mean.of(sample.estimate, 0, out_of),
        score_max=round(estimate((score.case, score.value_max) for score in scores).mean, DIGITS),
        missing=len(sample.missing),
        score_if_missing_were_zero=round(estimate(with_zeros).mean, DIGITS) if sample.missing else None,
        grades={"-".join(key): Mean.of(each.estimate, 0, each.latest.out_of) for key, each in sample.grades.items()},
        votes=Mean.rate(sum(shares), len(shares)) if shares else None,
        cases={case: Mean.of(estimate(by_case[case]), 0, out_of) for case in sorted(by_case)},
        parts={part: Mean.rate(sum(each), len(each)) for part, each in earned.items()},
        cost=_mean_if_known(score.spent.cost if score.spent else None for score in scores),
        seconds=_mean_if_known(score.spent.seconds if score.spent else None for score in scores),
        tokens=_mean_if_known(score.spent.tokens if score.spent else None for score in scores),
        runs=list(sample.scores),
    )


def _added(counts: Sequence[ProofCount]) -> ProofCount | None:
    if not counts:
        return None
    return ProofCount(
        proved=sum(count.proved for count in counts),
        unconfirmed=sum(count.unconfirmed for count in counts),
        total=sum(count.total for count in counts),
    )


def _mean_if_known(values: Iterable[float | None]) -> float | None:
    listed = list(values)
    known = [value for value in listed if value is not None]
    return round(fmean(known), 6) if len(known) == len(listed) else None


def _gradings(grades: dict[Key, Score]) -> list[Grading]:
    names = {key: f"human {of}" if (of := each.era.facts.get("of")) else each.metric for key, each in grades.items()}
    uses = Counter(names.values())
    order = {metric: place for place, metric in enumerate(GRADE_ORDER)}
    return [
        Grading(
            id="-".join(key),
            name=f"{names[key]} {key[1]}" if uses[names[key]] > 1 else names[key],
            metric=key[0],
            era=NamedConditions.of(grades[key].era),
            out_of=grades[key].out_of,
        )
        for key in sorted(grades, key=lambda key: (order.get(key[0], len(order)), key))
    ]


def _shares(samples: dict[str, Sample], votes: Sequence[Vote]) -> defaultdict[str, list[float]]:
    """What each entrant won of the votes between two entrants of this table."""
    shares = defaultdict(list)
    entrants = {name.rpartition("/")[2]: id for id, sample in samples.items() for name in sample.scores if votes}
    for vote in votes:
        left, right = entrants.get(vote.left), entrants.get(vote.right)
        if left and right and left != right:
            shares[left].append(vote.left_share)
            shares[right].append(1 - vote.left_share)
    return shares
