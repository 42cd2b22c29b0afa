import numpy as np
import pytest
from scipy.stats import binomtest, fisher_exact

from benchmarks.intervals import RUNS, SEASON, SHAPES, around, coverage, lumps, mean_of, play, voting, winners
from playproof.results.leaderboard.statistics import difference, estimate, runs_to_settle, with_pairing


def of(values):
    return estimate(((None, value) for value in values), 0, 100)


@pytest.mark.parametrize("missions", [*([shape] for shape in SHAPES.values()), SEASON], ids=[*SHAPES, "season"])
def test_intervals_hold_the_truth_for_few_lumpy_scores(missions):
    assert min(coverage(missions, runs, 200)[0] for runs in RUNS) >= 0.93


@pytest.mark.parametrize("shapes", [[SHAPES["0 or 100, evenly"]] * 2, [lumps([80], [1]), lumps([0, 100], [0.2, 0.8])]])
def test_ten_equal_entrants_seldom_give_a_winner(shapes):
    assert max(winners([[shape] for shape in shapes] * 5, runs, 40)[0] for runs in RUNS) <= 0.05


def test_a_large_real_difference_is_found():
    assert winners([[around(90)], *[[around(20)]] * 9], 12, 10)[1] >= 0.9


@pytest.mark.parametrize(("won", "runs"), [(0, 3), (1, 3), (3, 3), (7, 10), (99, 100), (5000, 10_000)])
def test_scores_of_0_or_100_have_the_exact_binomial_interval(won, runs):
    found, exact = of([100] * won + [0] * (runs - won)), binomtest(won, runs).proportion_ci()
    assert (found.low(), found.high()) == pytest.approx((100 * exact.low, 100 * exact.high), abs=0.3)


def test_the_formula_gives_the_quantiles_of_the_randomly_weighted_mean():
    scores, weights = [92.9, 100, 35.7, 78.6], np.random.default_rng(0).dirichlet([1] * 5, 100_000)
    drawn = np.quantile(weights @ [*scores, 0], 0.025), np.quantile(weights @ [*scores, 100], 0.975)
    assert (of(scores).low(), of(scores).high()) == pytest.approx(drawn, abs=0.4)


def test_two_rates_differ_where_fishers_exact_test_says():
    risk = fisher_exact([[9, 1], [2, 8]]).pvalue
    gap = difference(of([100] * 9 + [0]), of([100] * 2 + [0] * 8))
    assert (gap.is_above_zero(risk * 1.15), gap.is_above_zero(risk / 1.15)) == (True, False)


def test_a_mission_that_is_played_more_often_weighs_no_more():
    found = estimate([("easy", 100)] * 30 + [("hard", 0)] * 2, 0, 100)
    assert (found.mean, found.low()) == (50, pytest.approx(of([100, 100, 0, 0]).low()))


def test_pairing_separates_what_many_seeds_would_hide():
    worse = {(None, seed): seed % 2 * 85.0 for seed in range(80)}
    better = {cell: value + 12 for cell, value in worse.items()}
    unpaired = difference(mean_of(better), mean_of(worse))
    paired = with_pairing(unpaired, better, worse, 100)
    assert unpaired.low() < 0 < paired.low() < 12 < paired.high() < unpaired.high()


def test_the_runs_that_should_settle_a_tie_do():
    rng = np.random.default_rng(0)

    def gap(runs):
        return difference(*(mean_of(play(rng, [around(mean)], runs)) for mean in (70, 50)))

    runs = 8 + runs_to_settle(gap(8), 0.05, 100)
    assert runs < 50
    assert sum(gap(runs).is_above_zero(0.05) for _ in range(20)) >= 16


def test_ratings_hold_the_truth_and_equal_entrants_give_no_winner():
    assert voting(np.linspace(-2, 2, 10), 5, 100, 20)[0] >= 0.93
    assert voting([0] * 10, 2, 200, 20)[2] <= 0.05
