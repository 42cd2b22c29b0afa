"""Holds the result of a check to what is known of its game."""

from playproof.check.results import Status
from tests.checking import check


def reached(result):
    return [each.id for each in result.milestones if each.reached]


def mistakes(result, faults):
    """`faults` has the checks that should fail, each with words of its reason. All others may not fail."""
    wrong = [f"`{name}` was not listed" for name in faults.keys() - {each.id for each in result.checks}]
    for each in result.checks:
        fails = each.status in (Status.FAIL, Status.BLOCKED)
        if fails != (each.id in faults) or faults.get(each.id, "") not in each.detail:
            wrong.append(f"`{each.id}` gave {each.status}: {each.detail}")
    return wrong


def replayed(folder, game, run, verdicts):
    """The status of each verdict's saved scenario, when that is played by itself."""
    files = [str(run / each.scenario) for each in verdicts]
    again = check(folder, game, only=(), scenarios=files)[0].scenarios if files else ()
    return {each.id: each.status for each in again}
