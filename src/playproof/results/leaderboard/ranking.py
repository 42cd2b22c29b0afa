"""Ranks an era's entrants, by comparing each with every other."""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations

from playproof.results.leaderboard.samples import Sample
from playproof.results.leaderboard.statistics import Difference, difference, runs_to_settle
from playproof.results.leaderboard.tables import Mean, Pair

# Pairs grow with the square of the entrants. Past this many, those with the lowest means go unranked.
MOST_RANKED = 100
# Past this many, a table lists only each entrant against the leader and against the next.
MOST_WITH_EVERY_PAIR = 8


@dataclass(frozen=True)
class Ranking:
    """The order, ranks, ties and comparisons of an era's entrants, each named by its id."""

    order: list[str]
    ranks: dict[str, int]
    tied: set[str]
    pairs: list[Pair]


def rank(samples: dict[str, Sample], out_of: float) -> Ranking:
    """An entrant that has too few runs to be compared with any other has no rank."""
    by_mean = sorted(
        samples, key=lambda id: (-samples[id].estimate.mean, samples[id].incomplete, samples[id].entrant.name, id)
    )
    ranked = by_mean[:MOST_RANKED]
    beaten: Counter[str] = Counter()
    tied: set[str] = set()
    compared: set[str] = set()
    found: dict[tuple[str, str], Difference] = {}
    for pair in combinations(ranked, 2):
        if (gap := difference(samples[pair[0]].cells, samples[pair[1]].cells)) is None:
            continue
        found[pair] = gap
        if gap.estimate.freedom:
            compared.update(pair)
            if gap.estimate.excludes_zero:
                loser = pair[1] if gap.estimate.mean > 0 else pair[0]
                beaten[loser] += 1
            else:
                tied.update(pair)
    ranks = {id: beaten[id] + 1 for id in ranked if id in compared}
    order = sorted(by_mean, key=lambda id: ranks.get(id, len(by_mean) + 1))
    place = {id: number for number, id in enumerate(order)}
    pairs = []
    for pair in sorted(found, key=lambda pair: sorted(map(place.__getitem__, pair))):
        upper, lower = sorted(map(place.__getitem__, pair))
        if len(ranked) <= MOST_WITH_EVERY_PAIR or upper in (0, lower - 1):
            pairs.append(_pair(*pair, found[pair], samples, out_of))
    return Ranking(order, ranks, tied, pairs)


def _pair(first: str, second: str, gap: Difference, samples: dict[str, Sample], out_of: float) -> Pair:
    if gap.estimate.mean < 0:
        first, second = second, first
        gap = difference(samples[first].cells, samples[second].cells) or gap
    separate = gap.estimate.excludes_zero
    return Pair(
        first=first,
        second=second,
        difference=Mean.of(gap.estimate, -out_of, out_of),
        paired=gap.paired,
        verdict="better" if separate else "tie",
        more_runs=None if separate else runs_to_settle(gap.estimate),
    )
