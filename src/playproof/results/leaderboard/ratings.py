"""Turns blind votes into ratings, by Bradley and Terry's model of paired choices."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from playproof.results.leaderboard.statistics import Estimate, normal_estimate
from playproof.results.leaderboard.votes import Vote

# Ratings are on Elo's scale, where a lead of 400 points wins ten votes for each one that it loses.
AVERAGE = 1000
POINTS = 400 / math.log(10)
# The standard deviations, in log odds, that are assumed of entrants and of one entrant's builds. The first keeps the
# rating of an unbeaten entrant finite. With the second, many votes on one build say little of the entrant that made it.
ENTRANT_SPREAD = 3.0
BUILD_SPREAD = 1.0
MOST_STEPS = 50


class Ratings:
    """The ratings of the entrants that have votes."""

    def __init__(self, votes: Sequence[Vote], entrants: Mapping[str, str]) -> None:
        """`entrants` gives the entrant of each run that is voted on."""
        self.counts = Counter(entrants[run] for vote in votes for run in (vote.left, vote.right))
        self._place = {entrant: place for place, entrant in enumerate(self.counts)}
        runs = dict.fromkeys(run for vote in votes for run in (vote.left, vote.right))
        place, rated = {run: place for place, run in enumerate(runs, len(self.counts))}, len(self.counts)
        terms = [
            [self._place[entrants[vote.left]], place[vote.left], self._place[entrants[vote.right]], place[vote.right]]
            for vote in votes
        ]
        spreads = np.array([ENTRANT_SPREAD] * rated + [BUILD_SPREAD] * len(runs))
        strengths, covariance = _fit(np.array(terms), np.array([vote.left_share for vote in votes]), spreads)
        self._strengths, self._covariance = POINTS * strengths[:rated], POINTS**2 * covariance[:rated, :rated]

    def rating(self, entrant: str) -> Estimate:
        """Against the average of them all."""
        return self._contrast(self._only(entrant) - 1 / len(self.counts), self.counts[entrant], AVERAGE)

    def difference(self, first: str, second: str) -> Estimate:
        return self._contrast(self._only(first) - self._only(second), min(self.counts[first], self.counts[second]), 0)

    def _only(self, entrant: str) -> NDArray[np.float64]:
        return np.eye(1, len(self.counts), self._place[entrant]).ravel()

    def _contrast(self, weights: NDArray[np.float64], n: int, origin: float) -> Estimate:
        error = math.sqrt(weights @ self._covariance @ weights)
        return normal_estimate(n, origin + float(weights @ self._strengths), error)


def _fit(
    terms: NDArray[np.int64], won: NDArray[np.float64], spreads: NDArray[np.float64]
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The likeliest strengths and their covariance, by Newton's method. A vote sets two `terms` against two others."""
    signs, strengths = np.array([1, 1, -1, -1]), np.zeros(len(spreads))
    for _ in range(MOST_STEPS):
        chance = 1 / (1 + np.exp(-strengths[terms] @ signs))
        slope, information = -strengths / spreads**2, np.diag(spreads**-2)
        np.add.at(slope, terms, np.outer(won - chance, signs))
        weights = np.multiply.outer(chance * (1 - chance), np.outer(signs, signs))
        np.add.at(information, (terms[:, :, None], terms[:, None, :]), weights)
        step = np.linalg.solve(information, slope)
        strengths += step
        if np.abs(step).max() < 1e-6:
            break
    return strengths, np.linalg.inv(information).astype(np.float64)
