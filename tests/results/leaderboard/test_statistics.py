import random

import pytest

from playproof.results.leaderboard.statistics import difference, estimate, runs_to_settle, wilson

TRIALS = 4000


def cells(values, first_seed=0):
    return {(None, first_seed + seed): [value] for seed, value in enumerate(values)}


@pytest.mark.parametrize("cases", [1, 5])
def test_intervals_cover_the_true_mean_95_times_in_100_at_three_seeds(cases):
    rng, covered = random.Random(1), 0
    for _ in range(TRIALS):
        found = estimate(
            (str(case), rng.gauss(50 + 10 * (case - cases // 2), 15)) for case in range(cases) for _ in range(3)
        )
        covered += abs(found.mean - 50) <= found.margin
    assert 0.94 <= covered / TRIALS <= 0.97


@pytest.mark.parametrize("first_seed", [0, 10])
def test_equal_entrants_are_a_tie_95_times_in_100(first_seed):
    rng, ties = random.Random(2), 0
    for _ in range(TRIALS):
        one, other = ([rng.gauss(50, 15) for _ in range(3)] for _ in range(2))
        found = difference(cells(one), cells(other, first_seed))
        assert found.paired == (first_seed == 0)
        ties += not found.estimate.excludes_zero
    assert ties / TRIALS == pytest.approx(0.955, abs=0.015)


def test_pairing_separates_what_the_seeds_would_hide():
    better, worse = [35, 66, 94], [30, 60, 90]
    assert difference(cells(better), cells(worse)).estimate.excludes_zero
    unpaired = difference(cells(better), cells(worse, 10)).estimate
    assert not unpaired.excludes_zero
    assert 400 < runs_to_settle(unpaired) < 700


def test_a_perfect_rate_still_has_an_interval():
    assert wilson(3, 3) == pytest.approx((0.4385, 1), abs=1e-4)
