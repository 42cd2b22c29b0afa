"""The most that a sweep's jobs can cost."""

from collections.abc import Sequence
from typing import Self

from playproof.runs.records import Record
from playproof.sweep.jobs import Job


class JobBound(Record):
    """The most minutes and dollars that one job can take."""

    id: str
    name: str
    minutes: float | None
    cost: float | None
    """Both are None where the job has no limit."""


class SweepEstimate(Record):
    """What a dry run reports: the jobs that are to run, and the most that they can take."""

    jobs: list[JobBound]
    hours: float
    cost: float
    """Both are of the jobs that have a limit, run one after another, without their judges."""
    without_judge: bool
    """Whether a judge will add to that cost."""

    @classmethod
    def of(cls, jobs: Sequence[Job], left: float | None) -> Self:
        """`left` is what remains of the sweep's `total_cost`, if it has one."""
        bounds = [_bound(job) for job in jobs]
        cost = sum(bound.cost or 0 for bound in bounds)
        paid_judge = not all(job.terms.judge_free for job in jobs)
        unlimited = paid_judge or any(bound.cost is None for bound in bounds)
        if left is not None and (cost > left or unlimited):
            cost = left
        hours = round(sum(bound.minutes or 0 for bound in bounds) / 60, 2)
        return cls(jobs=bounds, hours=hours, cost=cost, without_judge=paid_judge and left is None)


def _bound(job: Job) -> JobBound:
    terms = job.terms
    if job.judging:
        return JobBound(id=job.id, name=f"{job.name} (its judge)", minutes=None, cost=0 if terms.judge_free else None)
    return JobBound(id=job.id, name=job.name, minutes=terms.minutes, cost=0 if terms.free else terms.max_cost)
