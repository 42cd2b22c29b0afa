import pytest

from playproof.marathon.spending import Spend
from playproof.marathon.stopping import StopRules, plateau_counts

WRITE_UP = [30, 33, 35, 37.5, 40, 41.9, 42.8, 43.4, 44.4, 45.0, 45.4]
ROUND = Spend(tokens=1000, cost=2, seconds=600)


def test_the_write_ups_scores_never_fire_the_plateau_and_its_forecast_stops_it():
    rules = StopRules()
    assert plateau_counts(WRITE_UP, rules.min_gain)[-5:] == [1, 2, 0, 1, 2]
    assert not any(rules.plateau(WRITE_UP[:count]) for count in range(1, 12))
    assert rules.not_worth(0.9, [ROUND] * 11).rule == "forecast"
    assert rules.not_worth(1.0, [ROUND] * 11) is None
    assert rules.plateau([*WRITE_UP, 46.0]).rule == "plateau"


@pytest.mark.parametrize(
    ("name", "passed", "enough", "rule"),
    [
        ("max_cost", 5.9, 6, "cost"),
        ("total_tokens", 2999, 3000, "tokens"),
        ("minutes", 29, 30, "time"),
        ("rounds", 1, 2, "rounds"),
        ("target", 33, 34, "target"),
    ],
)
def test_a_ceiling_is_weighed_before_the_round_that_would_pass_it(name, passed, enough, rule):
    so_far = ([30, 33], ROUND + ROUND, [ROUND, ROUND])
    assert StopRules(**{name: passed}).reached(*so_far).rule == rule
    assert StopRules(**{name: enough}).reached(*so_far) is None


def test_cost_per_point_goes_by_the_forecast():
    rules = StopRules(max_cost_per_point=1)
    assert (rules.not_worth(1.5, [ROUND]).rule, rules.not_worth(2, [ROUND])) == ("cost_per_point", None)
