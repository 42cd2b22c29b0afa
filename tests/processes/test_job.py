"""A job's limits count its work, and not its waiting."""

import time
from pathlib import Path

import pytest

from playproof.browser.limits import verdict_on_limit
from playproof.errors import HarnessError
from playproof.processes.job import Limit, ProcessLimits, run_job

LIMITS = ProcessLimits(seconds=60, silence_seconds=3, memory_bytes=2**30)


@pytest.fixture(autouse=True)
def workers_find_these_functions(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", f"{Path(__file__).parent}:{Path(__file__).parents[2]}")


def work_at_a_share(share, send):
    """Computes for this share of five seconds, as a job does on a machine that it has to share."""
    for _ in range(50):
        until = time.process_time() + 0.1 * share
        while time.process_time() < until:
            pass
        time.sleep(0.1 * (1 - share))
    send("done")


def spin(_, send):
    while True:
        pass


def sleep(_, send):
    time.sleep(60)


def test_a_job_that_gets_little_of_the_processor_has_not_frozen():
    assert list(run_job(work_at_a_share, 0.2, LIMITS)) == ["done"]


def test_a_job_that_computes_without_end_has_frozen():
    assert list(run_job(spin, None, LIMITS)) == [Limit.SILENCE]


def test_a_job_that_is_kept_waiting_is_our_fault():
    [limit] = run_job(sleep, None, LIMITS)
    with pytest.raises(HarnessError, match="kept waiting"):
        verdict_on_limit(limit, LIMITS, in_game=True)
