"""Means and differences with intervals that assume nothing of scores but the ends of their scale.

The bound is Gaffke's, as Learned-Miller and Thomas describe it (arXiv:1905.06208). One more run is imagined, at the
bottom of the scale for the lower bound and at the top for the upper. All the runs are given weights at random, and the
bound is a quantile of the weighted mean. For scores at the two ends alone, that is Clopper and Pearson's interval.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

# The chance that an interval misses the truth, and the chance that a table has any false winner.
RISK = 0.05
# More runs "settle" a pair when they have this chance of separating it, if the difference seen so far is real.
POWER = 0.8
MOST_RUNS_TO_SETTLE = 1000
# Scores are stored to a tenth, so any smaller difference is rounding in our own sums.
NEGLIGIBLE = 1e-9
# Pairing takes out what the seeds have in common, and doubles the scale. With fewer pairs than this it seldom helps.
FEWEST_PAIRED = 40

Case = str | None
Cells = Mapping[tuple[Case, int], float]
"""An entrant's mean score on each case and seed."""
Quantiles = NDArray[np.float64]
"""A distribution, as its value at each of `NORMAL_SCORES`."""

NORMAL_SCORES = np.linspace(-6, 6, 121)
_CHANCES = np.array([NormalDist().cdf(score) for score in NORMAL_SCORES])
_AT_HALF_THE_RISK = np.array([NormalDist().inv_cdf(chance / 2) for chance in _CHANCES])
_MASSES = np.exp(-(NORMAL_SCORES**2) / 2) / np.exp(-(NORMAL_SCORES**2) / 2).sum()
_TILTS = np.concatenate([-np.geomspace(30, 0.003, 60), np.geomspace(0.003, 30, 60)])


@dataclass(frozen=True, slots=True)
class Estimate:
    """A mean or a difference, and the two distributions whose quantiles bound it, which are worked out when asked."""

    n: int
    mean: float
    standard_error: float
    lower: Callable[[], Quantiles]
    upper: Callable[[], Quantiles]
    paired: bool = False

    def low(self, risk: float = RISK) -> float:
        return min(self.mean, float(np.interp(-_normal_score(risk), NORMAL_SCORES, self.lower())))

    def high(self, risk: float = RISK) -> float:
        return max(self.mean, float(np.interp(_normal_score(risk), NORMAL_SCORES, self.upper())))

    def is_above_zero(self, risk: float) -> bool:
        # The first test is cheap, and no bound lies within one standard error of its mean.
        return self.mean > self.standard_error + NEGLIGIBLE and self.low(risk) > NEGLIGIBLE


def estimate(scores: Iterable[tuple[Case, float]], least: float, most: float) -> Estimate:
    """Each case weighs the same, and counts as having as many runs as the one that was played least."""
    by_case: defaultdict[Case, list[float]] = defaultdict(list)
    for case, value in scores:
        by_case[case].append(value)
    fewest = min(map(len, by_case.values()))
    total = fewest * len(by_case)
    cases = [(values, fewest / len(values)) for values in by_case.values()]
    mean = math.fsum(math.fsum(values) * weight for values, weight in cases) / total
    squares = sum(weight * math.dist(values, [mean] * len(values)) ** 2 for values, weight in cases)

    @cache
    def bound(imagined: float) -> Quantiles:
        weights: defaultdict[float, float] = defaultdict(float)
        for values, weight in cases:
            for value, count in Counter(values).items():
                weights[value] += count * weight
        return _weighted_mean((*sorted(weights.items()), (imagined, 1)))

    return Estimate(
        n=sum(map(len, by_case.values())),
        mean=mean,
        standard_error=math.sqrt(squares) / total,
        lower=lambda: bound(least),
        upper=lambda: bound(most),
    )


def normal_estimate(n: int, mean: float, standard_error: float) -> Estimate:
    quantiles = mean + standard_error * NORMAL_SCORES
    return Estimate(n, mean, standard_error, lambda: quantiles, lambda: quantiles)


def with_pairing(gap: Estimate, first: Cells, second: Cells, out_of: float) -> Estimate:
    """Where two entrants played many seeds, and the same ones, `gap` is also bounded seed by seed.

    The tighter of the two bounds counts, and so each is taken at half the risk.
    """
    if len(first) < FEWEST_PAIRED or first.keys() != second.keys():
        return gap
    paired = estimate(((cell[0], value - second[cell]) for cell, value in first.items()), -out_of, out_of)

    def at(scores: Quantiles, *both: Quantiles) -> list[Quantiles]:
        return [np.interp(scores, NORMAL_SCORES, each) for each in both]

    return replace(
        gap,
        standard_error=min(gap.standard_error, paired.standard_error),
        lower=lambda: np.max(at(_AT_HALF_THE_RISK, gap.lower(), paired.lower()), axis=0),
        upper=lambda: np.min(at(-_AT_HALF_THE_RISK[::-1], gap.upper(), paired.upper()), axis=0),
        paired=True,
    )


def difference(first: Estimate, second: Estimate) -> Estimate:
    """First less second, as independent samples. For scores at the two ends alone, this is Fisher's exact test."""
    return Estimate(
        n=min(first.n, second.n),
        mean=first.mean - second.mean,
        standard_error=math.hypot(first.standard_error, second.standard_error),
        lower=lambda: _less(first.lower(), second.upper()),
        upper=lambda: _less(first.upper(), second.lower()),
    )


def runs_to_settle(gap: Estimate, risk: float, out_of: float) -> int | None:
    """About how many more runs each of two entrants needs. None if there is no gap, or if it is too many.

    A margin has a part for the spread, which falls as the root of n, and one for the imagined run, which falls as n.
    """
    if gap.mean < NEGLIGIBLE:
        return None
    spread = (_normal_score(risk) + NormalDist().inv_cdf(POWER)) * gap.standard_error * math.sqrt(gap.n)
    imagined = math.log(2 / risk) * out_of
    root = (spread + math.sqrt(spread**2 + 4 * gap.mean * imagined)) / (2 * gap.mean)
    more = max(1, math.ceil(root**2) - gap.n)
    return more if more <= MOST_RUNS_TO_SETTLE else None


@lru_cache
def _normal_score(risk: float) -> float:
    return NormalDist().inv_cdf(1 - risk / 2)


@lru_cache(maxsize=4096)
def _weighted_mean(runs: Sequence[tuple[float, float]]) -> Quantiles:
    """The mean of (value, count) pairs under Dirichlet weights, by Barndorff-Nielsen's saddlepoint formula.

    Each tilt of the weights towards one end gives a mean, and that mean's normal score, with no equation to solve.
    """
    values, counts = np.array(runs).T
    least, span, total = values.min(), np.ptp(values), counts.sum()
    if span < NEGLIGIBLE:
        return np.full_like(NORMAL_SCORES, least)
    shares = (values - least) / span
    tilted = 1 / (np.outer(np.exp(-_TILTS), shares) + (1 - shares))
    tilted *= total / (tilted @ counts)[:, None]
    deviance = np.sign(_TILTS) * np.sqrt(-2 * np.log(tilted) @ counts)
    curvature = np.sqrt((tilted - 1) ** 2 @ counts)
    scores = deviance + np.log(curvature / np.abs(deviance)) / deviance
    return np.asarray(np.interp(NORMAL_SCORES, scores, tilted @ (counts * values) / total))


def _less(first: Quantiles, second: Quantiles) -> Quantiles:
    """The difference of two independent quantities."""
    gaps = first - second[::-1]
    if min(np.ptp(first), np.ptp(second)) < NEGLIGIBLE:
        return gaps
    chances = np.interp(np.add.outer(gaps, second), first, _CHANCES) @ _MASSES
    return np.asarray(np.interp(_CHANCES, chances, gaps))
