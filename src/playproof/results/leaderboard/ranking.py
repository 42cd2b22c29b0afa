"""Gives each entrant of a table its range of ranks, by comparing it with every other."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations

from playproof.results.leaderboard.statistics import RISK, Estimate, runs_to_settle
from playproof.results.leaderboard.tables import Mean, Pair

# Pairs grow with the square of the entrants. Past this many, those with the lowest means are compared with nobody.
MOST_COMPARED = 100
# Past this many, a table lists only each entrant against the leader and against the next.
MOST_WITH_EVERY_PAIR = 8


@dataclass(frozen=True)
class Ranking:
    """The best and the worst rank that each entrant may have, by its id, and the comparisons that a table lists."""

    ranges: dict[str, tuple[int, int]]
    pairs: list[Pair]


def rank(order: Sequence[str], difference: Callable[[str, str], Estimate], out_of: float | None) -> Ranking:
    """`order` is by falling mean. The pairs share one risk, so all the verdicts and ranges hold together.

    `out_of` is the top of the scale, if the measure has one.
    """
    compared = list(combinations(enumerate(order[:MOST_COMPARED]), 2))
    risk = RISK / max(len(compared), 1)
    wins: Counter[str] = Counter()
    losses: Counter[str] = Counter()
    pairs = []
    for (upper, first), (lower, second) in compared:
        gap = difference(first, second)
        if better := gap.is_above_zero(risk):
            wins[first] += 1
            losses[second] += 1
        if len(order) <= MOST_WITH_EVERY_PAIR or upper in (0, lower - 1):
            pairs.append(
                Pair(
                    first=first,
                    second=second,
                    difference=Mean.of(gap, risk),
                    paired=gap.paired,
                    verdict="better" if better else "tie",
                    more_runs=None if better or not out_of else runs_to_settle(gap, risk, out_of),
                )
            )
    return Ranking({id: (losses[id] + 1, len(order) - wins[id]) for id in order}, pairs)
