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
    def of(cls, jobs: Sequence[Job], total_cost: float | None) -> Self:
        bounds = [JobBound(id=job.id, name=job.name, minutes=job.minutes, cost=_cost(job)) for job in jobs]
        cost = sum(bound.cost or 0 for bound in bounds)
        if total_cost and (cost > total_cost or any(bound.cost is None for bound in bounds)):
            cost = total_cost
        return cls(jobs=bounds, hours=round(sum(bound.minutes or 0 for bound in bounds) / 60, 2), cost=cost)


def _cost(job: Job) -> float | None:
    options = job.options
    if not job.server or locate(str(options.model), options.base_url).free:
        return 0
    return None if job.kind == "play" else options.max_cost
