"""What a sweep's jobs are likely to cost, and the most that they can."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Self

from playproof.models.spending import dollars
from playproof.runs.records import Record
from playproof.sweep.families import shared_families
from playproof.sweep.forecast import Basis, Forecast, Forecaster
from playproof.sweep.jobs import Job


class JobBound(Record):
    """The most minutes and dollars that one job can take, and what it and its judge are likely to cost."""

    id: str
    name: str
    minutes: float | None
    cost: float | None
    """Both are None where the job has no limit."""
    likely: Forecast
    judge: Forecast


class SweepEstimate(Record):
    """What a dry run reports: the jobs that are to run, and what they may take."""

    jobs: list[JobBound]
    hours: float
    """Of the jobs that have a limit of time, run one after another."""
    cost: float | None
    """The most that the jobs can cost. None if any has no limit."""
    without_judge: bool
    """Whether a judge will add to that cost."""
    likely_cost: float
    """Of the jobs and their judges, but for those with no known price."""
    unpriced: int
    """How many jobs have a model, or a judge, with no known price."""
    warnings: list[str]

    @classmethod
    def of(cls, jobs: Sequence[Job], left: float | None, runs: Path) -> Self:
        """`left` is what remains of the sweep's `total_cost`, if it has one."""
        forecaster = Forecaster(runs)
        bounds = [_bound(job, forecaster) for job in jobs]
        cost = None if any(bound.cost is None for bound in bounds) else sum(bound.cost or 0 for bound in bounds)
        paid_judge = not all(job.terms.judge_free for job in jobs)
        if left is not None and (cost is None or cost > left or paid_judge):
            cost = left
        likely = round(sum((bound.likely.cost or 0) + (bound.judge.cost or 0) for bound in bounds), 4)
        warnings = shared_families(jobs)
        if left is not None and likely > left:
            warnings.append(f"total_cost leaves {dollars(left)}, so the sweep is likely to stop before its end.")
        return cls(
            jobs=bounds,
            hours=round(sum(bound.minutes or 0 for bound in bounds) / 60, 2),
            cost=cost,
            without_judge=paid_judge and left is None,
            likely_cost=likely,
            unpriced=sum(None in (bound.likely.cost, bound.judge.cost) for bound in bounds),
            warnings=warnings,
        )

    def cost_lines(self) -> Iterator[str]:
        bases = {each.basis for job in self.jobs for each in (job.likely, job.judge)} - {Basis.FREE}
        if not bases:
            return
        if priced := [basis.value for basis in Basis if basis in bases - {Basis.NO_PRICE}]:
            yield f"It is likely to cost about {dollars(self.likely_cost)}, going by {' and '.join(priced)}."
        if self.unpriced:
            yield f"The cost of {self.unpriced} of the jobs is unknown, since a model's price is not known."
        if self.cost is None:
            yield "Its cost has no limit. `max_cost` limits each job, and `total_cost` the sweep."
        elif self.without_judge:
            yield f"The jobs can cost {dollars(self.cost)} at most. Only `total_cost` limits their judge."
        else:
            yield f"It can cost {dollars(self.cost)} at most."


def _bound(job: Job, forecaster: Forecaster) -> JobBound:
    terms, judge = job.terms, forecaster.of_judge(job)
    cost: float | None
    if job.judging:
        name, built = f"{job.name} (its judge)", Forecast(cost=0, basis=Basis.FREE)
        cost = 0 if terms.judge_free else None
        return JobBound(id=job.id, name=name, minutes=None, cost=cost, likely=built, judge=judge)
    cost, likely = 0 if terms.free else terms.max_cost, forecaster.of_job(job)
    return JobBound(id=job.id, name=job.name, minutes=terms.minutes, cost=cost, likely=likely, judge=judge)
