"""The most that a sweep's jobs can cost."""

from collections.abc import Sequence
from typing import Self

from playproof.models.endpoint import locate
from playproof.runs.records import Record
from playproof.sweep.jobs import Job


class JobBound(Record):
    id: str
    name: str
    minutes: float | None
    cost: float | None
    """Both are None where the job has no limit."""


class Estimate(Record):
    jobs: list[JobBound]
    hours: float
    cost: float
    """Both are of the jobs that have a limit, run one after another, without their judges."""

    @classmethod
    def of(cls, jobs: Sequence[Job], left: float | None) -> Self:
        """`left` is what remains of the sweep's `total_cost`, if it has one."""
        bounds = [_bound(job) for job in jobs]
        cost = sum(bound.cost or 0 for bound in bounds)
        unlimited = any(bound.cost is None for bound in bounds) or any(job.judge for job in jobs)
        if left is not None and (cost > left or unlimited):
            cost = left
        return cls(jobs=bounds, hours=round(sum(bound.minutes or 0 for bound in bounds) / 60, 2), cost=cost)


def _bound(job: Job) -> JobBound:
    models = [job.model] if job.judging and job.model else job.terms.models
    paid = not all(locate(model.model, model.base_url).free for model in models)
    if job.judging:
        return JobBound(id=job.id, name=f"{job.name} (its judge)", minutes=None, cost=None if paid else 0)
    paid = paid or job.options.in_effect().has_decider_server
    return JobBound(id=job.id, name=job.name, minutes=job.terms.minutes, cost=job.terms.max_cost if paid else 0)
