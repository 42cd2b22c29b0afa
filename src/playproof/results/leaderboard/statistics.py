"""Means, rates and differences with their 95% intervals: Student's t for scores, and Wilson's for rates."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from statistics import NormalDist, fmean

# The upper quantile of a two-sided 95% interval.
UPPER = 0.975
# More runs "settle" a pair when they have this chance of separating it, if the difference seen so far is real.
POWER = 0.8
MOST_RUNS_TO_SETTLE = 1000
# Scores are stored to a tenth, so any smaller difference is rounding in our own sums.
NEGLIGIBLE = 1e-9

Case = str | None
Cells = Mapping[tuple[Case, int], Sequence[float]]
"""An entrant's scores, by case and seed."""


@dataclass(frozen=True, slots=True)
class Estimate:
    """A mean, with what is known of its uncertainty."""

    n: int
    mean: float
    variance: float = 0.0
    """Of the mean."""
    freedom: float = 0.0
    """Degrees of freedom. With none there is no interval."""

    @property
    def margin(self) -> float | None:
        return _t(UPPER, round(self.freedom, 2)) * math.sqrt(self.variance) if self.freedom else None

    @property
    def excludes_zero(self) -> bool:
        return (margin := self.margin) is not None and abs(self.mean) > margin + NEGLIGIBLE


@dataclass(frozen=True, slots=True)
class Difference:
    """How much more one entrant scored than another."""

    estimate: Estimate
    paired: bool


def estimate(values: Iterable[tuple[Case, float]]) -> Estimate:
    """Each case weighs the same, however often it was played.

    That one mission is harder than another is not noise, so the interval comes from the spread within each case.
    Where a case was played only once that cannot be seen, and the cases themselves are taken as the sample.
    """
    by_case: defaultdict[Case, list[float]] = defaultdict(list)
    for case, value in values:
        by_case[case].append(value)
    cases = [_of_sample(sample) for sample in by_case.values()]
    if len(cases) == 1:
        return cases[0]
    n = sum(case.n for case in cases)
    if any(case.n == 1 for case in cases):
        across = _of_sample([case.mean for case in cases])
        return Estimate(n, across.mean, across.variance, across.freedom)
    return _weighted(n, cases, [1 / len(cases)] * len(cases))


def difference(first: Cells, second: Cells) -> Difference | None:
    """First less second, on the cases that both played: paired, unless that would leave out most of the seeds."""
    cases = {case for case, _ in first} & {case for case, _ in second}
    if not cases:
        return None
    shared = [cell for cell in first if cell in second]
    sides = [
        [(cell[0], value) for cell in side if cell[0] in cases for value in side[cell]] for side in (first, second)
    ]
    fewest = min(sum(case in cases for case, _ in side) for side in (first, second))
    if 2 * len(shared) >= fewest and (len(shared) > 1 or min(map(len, sides)) == 1):
        return Difference(estimate((cell[0], fmean(first[cell]) - fmean(second[cell])) for cell in shared), True)
    both = [estimate(side) for side in sides]
    return Difference(_weighted(min(side.n for side in both), both, [1, -1]), False)


def runs_to_settle(gap: Estimate) -> int | None:
    """How many more runs each of two entrants needs. None if there is no telling, or if it is too many."""
    if not gap.freedom or abs(gap.mean) < NEGLIGIBLE:
        return None
    spread = gap.variance * gap.n / gap.mean**2
    fewest = spread * (NormalDist().inv_cdf(UPPER) + NormalDist().inv_cdf(POWER)) ** 2
    if fewest > gap.n + MOST_RUNS_TO_SETTLE:
        return None
    for n in range(max(gap.n + 1, int(fewest)), gap.n + MOST_RUNS_TO_SETTLE + 1):
        freedom = round((gap.freedom + 1) * n / gap.n - 1, 2)
        if n >= spread * (_t(UPPER, freedom) + _t(POWER, freedom)) ** 2:
            return n - gap.n
    return None


def wilson(earned: float, n: int) -> tuple[float, float]:
    """The interval of a rate, from 0 to 1."""
    z2 = NormalDist().inv_cdf(UPPER) ** 2
    middle = (earned + z2 / 2) / (n + z2)
    margin = math.sqrt(z2 * (max(earned * (n - earned), 0) / n + z2 / 4)) / (n + z2)
    return max(middle - margin, 0.0), min(middle + margin, 1.0)


def _of_sample(sample: Sequence[float]) -> Estimate:
    n, mean = len(sample), fmean(sample)
    return Estimate(n, mean, math.fsum((value - mean) ** 2 for value in sample) / max(n - 1, 1) / n, n - 1)


def _weighted(n: int, parts: Sequence[Estimate], weights: Sequence[float]) -> Estimate:
    """A sum of independent means, with Welch and Satterthwaite's degrees of freedom."""
    mean = math.fsum(weight * part.mean for weight, part in zip(weights, parts, strict=True))
    if not all(part.freedom for part in parts):
        return Estimate(n, mean)
    shares = [weight**2 * part.variance for weight, part in zip(weights, parts, strict=True)]
    doubt = sum(share**2 / part.freedom for share, part in zip(shares, parts, strict=True))
    return Estimate(n, mean, sum(shares), sum(shares) ** 2 / doubt if doubt else sum(part.freedom for part in parts))


@cache
def _t(quantile: float, freedom: float) -> float:
    # `scipy.stats` takes several times as long to import.
    from scipy.special import stdtrit

    return float(stdtrit(freedom, quantile))
