"""Counts what a sweep has spent, over all its calls, and shares out what is left of its `total_cost`."""

from collections.abc import Iterable
from contextlib import suppress

from playproof.errors import PlayproofError, UsageError
from playproof.judge.request import KIND as JUDGE
from playproof.models.spending import ROUNDING, Spending
from playproof.runs.folder import Run
from playproof.runs.records import RunStatus
from playproof.sweep.jobs import Job


class AllowanceSpentError(PlayproofError):
    """A job was paused, because its next request could have cost more than the sweep had set aside for it."""


class SweepBudget:
    def __init__(self, total: float | None) -> None:
        self.total = total
        self.spent = 0.0
        self._costs: dict[str, float] = {}
        self._dearest_job = self._dearest_judge = 0.0
        self._allowances: dict[str, float] = {}

    @property
    def left(self) -> float | None:
        return None if self.total is None else max(0, self.total - self.spent)

    def count(self, runs: Iterable[Run]) -> None:
        """Each run counts once, at its latest cost, whether it finished, failed or is still under way."""
        for run in runs:
            cost = _cost_of(run)
            self.spent += cost - self._costs.get(run.id, 0)
            self._costs[run.id] = cost
            if run.header.kind == JUDGE:
                self._dearest_judge = max(self._dearest_judge, cost)
            else:
                self._dearest_job = max(self._dearest_job, cost)

    def set_aside(self, job: Job, begun: Spending, places: int) -> float | None:
        """What the job may spend from here on, or None if what is left is not enough for it.

        `begun` is what it has spent so far, and `places` is how many paying jobs can run at once.
        """
        assert self.total
        if not job.server:
            return 0
        expected = self._dearest_judge if job.judging else job.terms.max_cost or self._dearest_job
        needed = max(expected - begun.estimate, begun.dearest, 2 * ROUNDING)
        left = self.total - self.spent - sum(self._allowances.values())
        if needed > left + ROUNDING:
            return None
        self._allowances[job.id] = max(needed, left / max(1, places - len(self._allowances)))
        return self._allowances[job.id]

    def release(self, job: Job) -> None:
        self._allowances.pop(job.id, None)


def _cost_of(run: Run) -> float:
    """A finished run's score holds its cost. Any other's is added up from its log, as far as that can be read."""
    with suppress(UsageError):
        if run.scores() and run.ending().status is RunStatus.FINISHED:
            spent = run.scores()[-1].spent
            if spent and spent.cost is not None:
                return spent.cost
    with suppress(UsageError):
        return Spending.of_runs(run).estimate
    return 0
