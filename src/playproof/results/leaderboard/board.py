"""Makes the leaderboard: one table for each era and measure, from the runs' scores and the votes alone."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from statistics import fmean
from typing import Literal

from playproof.results.leaderboard.admission import admit
from playproof.results.leaderboard.gaps import find_gaps
from playproof.results.leaderboard.measures import Measured, measures_of
from playproof.results.leaderboard.missing import count_missing
from playproof.results.leaderboard.ranking import rank
from playproof.results.leaderboard.samples import Eras, Key, Sample, sort_scores
from playproof.results.leaderboard.statistics import estimate
from playproof.results.leaderboard.tables import DIGITS, Board, Grading, Mean, Measure, NamedConditions, Table, TableRow
from playproof.results.leaderboard.titles import case_words, era_words, finding, listed
from playproof.results.leaderboard.votes import Vote
from playproof.runs.listing import Stored
from playproof.runs.records import ProofCount, Score

Only = Measure | Literal["leading"] | None
"""Which of each era's tables to make: those of a measure, the default one, or all."""


def make_board(
    runs: Sequence[Stored], votes: Sequence[Vote] = (), problems: Sequence[str] = (), only: Only = None
) -> Board:
    """The era with most runs comes first. `only` spares the work of the tables that will not be shown."""
    runs, refusals = admit(runs)
    eras = sort_scores(runs)
    absences = count_missing(runs, eras)

    def weight(key: Key) -> tuple[int, object]:
        samples = eras[key].values()
        return sum(len(sample.scores) for sample in samples), max(sample.latest.at for sample in samples)

    return Board(
        tables=[table for key in sorted(eras, key=weight, reverse=True) for table in _tables(key, eras, votes, only)],
        missing=absences.missing,
        running=absences.running,
        problems=[*problems, *refusals, *absences.problems],
    )


def _tables(key: Key, eras: Eras, votes: Sequence[Vote], only: Only) -> list[Table]:
    """Those of one era."""
    samples = eras[key]
    some, measures = next(iter(samples.values())), measures_of(key, samples, votes)
    title, conditions = era_words(some.header.kind, some.era, some.header.subject)
    if cases := sorted({case for sample in samples.values() for case in sample.cases if case}):
        conditions = ", ".join(filter(None, [conditions, case_words(cases, some.era)]))
    names = Counter(sample.entrant.name for sample in samples.values())
    entries = {id: _entry(id, sample, measures, names[sample.entrant.name] > 1) for id, sample in samples.items()}
    gaps = find_gaps(key, eras)
    tables = []
    for measured in measures[:1] if only == "leading" else [each for each in measures if only in (None, each.measure)]:
        rows = [_row(entries[id], sample, measured, cases) for id, sample in samples.items()]
        rows.sort(key=lambda row: (bool(row.lacks), -(row.score.mean if row.score else -math.inf), *_tiebreak(row)))
        complete = [row for row in rows if not row.lacks]
        ranking = rank([row.entrant.id for row in complete], measured.difference, measured.top)
        ranked = list(map(partial(_placed, _places(complete), ranking.ranges), complete))
        lowest, highest = _scale(measured, rows)
        tables.append(
            Table(
                title=title,
                conditions=conditions,
                era=NamedConditions.of(some.era),
                id=measured.column.table,
                metric=measured.column.metric,
                measure=measured.measure,
                measure_name=measured.column.name,
                leads=measured is measures[0],
                lowest=lowest,
                out_of=highest,
                finding=finding(ranked),
                gradings=_others(measures, measured),
                rows=[*ranked, *rows[len(ranked) :]],
                pairs=ranking.pairs,
                gaps=gaps,
            )
        )
    return tables


def _entry(id: str, sample: Sample, measures: Sequence[Measured], shares_name: bool) -> TableRow:
    """What an entrant's rows have in common, in all the tables of its era."""
    scores, entrant = sample.counted, sample.entrant
    shares = [share for measured in measures for share in measured.shares.get(id, ())]
    return TableRow(
        entrant=NamedConditions(
            id=id, name=f"{entrant.name} #{id}" if shares_name else entrant.name, facts=entrant.facts
        ),
        requirements=_added([score.requirements for score in scores if score.requirements]),
        incomplete=sum(score.incomplete for score in scores),
        missing=len(sample.missing),
        grades={each.column.id: Mean.of(each.estimates[id]) for each in measures if id in each.estimates},
        votes=Mean.rate(shares) if shares else None,
        cost=_mean_if_known(score.spent.cost if score.spent else None for score in scores),
        seconds=_mean_if_known(score.spent.seconds if score.spent else None for score in scores),
        tokens=_mean_if_known(score.spent.tokens if score.spent else None for score in scores),
        runs=list(sample.scores),
    )


def _row(entry: TableRow, sample: Sample, measured: Measured, cases: Sequence[str]) -> TableRow:
    grades = dict(entry.grades)
    score = grades.pop(measured.column.id, None)
    fields: dict[str, object] = {"score": score, "score_max": score and score.mean, "grades": grades}
    own = measured.samples.get(entry.entrant.id)
    if own:
        fields |= _details(own.counted, sample)
    if unplayed := [case for case in cases if case not in sample.cases]:
        fields["lacks"] = f"It has not played {listed(unplayed)}."
    elif not score:
        fields["lacks"] = f"It has no {measured.lacking}."
    elif own and (ungraded := len(sample.scores) - len(own.scores)):
        fields["lacks"] = f"It has no {measured.lacking} for {ungraded} of its {len(sample.scores)} runs."
    return entry.model_copy(update=fields)


def _details(scores: Sequence[Score], sample: Sample) -> dict[str, object]:
    out_of = scores[0].out_of
    by_case, by_tier, earned = defaultdict(list), defaultdict(list), defaultdict(list)
    for score in scores:
        if score.case:
            by_case[score.case].append((score.case, score.value))
        if tier := score.era.facts.get("tier"):
            by_tier[str(tier)].append((score.case, score.value))
        for part, share in score.parts.items():
            earned[f"{score.case}: {part}" if score.case else part].append(share)

    def mean(values: Iterable[tuple[str | None, float]]) -> float:
        return round(estimate(values, 0, out_of).mean, DIGITS)

    with_zeros = [*((score.case, score.value) for score in scores), *((case, 0.0) for case in sample.missing)]
    return {
        "score_max": mean((score.case, score.value_max) for score in scores),
        "score_if_missing_were_zero": mean(with_zeros) if sample.missing else None,
        "cases": {case: Mean.of(estimate(by_case[case], 0, out_of)) for case in sorted(by_case)},
        "tiers": {tier: Mean.of(estimate(by_tier[tier], 0, out_of)) for tier in sorted(by_tier)},
        "parts": {part: Mean.rate(shares) for part, shares in earned.items()},
    }


def _tiebreak(row: TableRow) -> tuple[int, str, str]:
    return row.incomplete, row.entrant.name, row.entrant.id


def _places(rows: Sequence[TableRow]) -> dict[Mean | None, int]:
    """Equal means share a place."""
    first: dict[float, int] = {}
    return {row.score: first.setdefault(row.score.mean, place) for place, row in enumerate(rows, 1) if row.score}


def _placed(places: dict[Mean | None, int], ranges: dict[str, tuple[int, int]], row: TableRow) -> TableRow:
    best, worst = ranges[row.entrant.id]
    return row.model_copy(update={"place": places[row.score], "rank": best, "rank_worst": worst, "tied": best < worst})


def _scale(measured: Measured, rows: Sequence[TableRow]) -> tuple[float, float]:
    """Ratings have no ends, so theirs are round numbers that hold every interval."""
    if measured.top:
        return 0, measured.top
    ends = [end / 100 for row in rows if row.score for end in (row.score.low, row.score.mean, row.score.high) if end]
    return 100 * math.floor(min(ends)), 100 * math.floor(max(ends) + 1)


def _others(measures: Sequence[Measured], measured: Measured) -> list[Grading]:
    return [each.column for each in measures if each is not measured]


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
