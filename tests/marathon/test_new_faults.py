"""Which results of the gameplay suite make a round a regression."""

import pytest

from playproof.check.results import CheckResult, Milestone, Status, Verdict
from playproof.marathon.ratchet import new_faults

PASS, FAIL, UNREACHED = Status.PASS, Status.FAIL, Status.INCONCLUSIVE


@pytest.mark.parametrize(
    ("before", "now", "refused"),
    [
        ({"controls": PASS, "restart": PASS}, {"controls": PASS, "restart": UNREACHED}, []),
        ({"controls": PASS, "restart": PASS}, {"controls": PASS, "restart": FAIL}, ["restart"]),
        ({"controls": PASS}, {"controls": PASS, "restart": FAIL}, ["restart"]),
        ({"controls": PASS}, {"controls": FAIL}, ["controls"]),
        ({"controls": PASS, "restart": FAIL}, {"controls": PASS, "restart": FAIL}, []),
        ({"controls": FAIL}, {"controls": PASS, "restart": FAIL}, []),
        ({}, {"controls": PASS, "restart": FAIL}, []),
    ],
    ids=["not reached now", "broken", "added broken", "a check", "old", "uncovered by a mend", "no page before"],
)
def test_only_a_new_fault_is_a_regression(before, now, refused):
    result = CheckResult.model_construct(
        checks=[Verdict(id=name, status=status, detail="") for name, status in now.items()],
        milestones=[Milestone(id="restart", reached=now.get("restart") is PASS, scenario=None, clip=None)],
    )
    assert [each.id for each in new_faults([before], result)] == refused
