"""How far a job has got, going by its stored runs, and what is left to do for it."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Self

from playproof.errors import UsageError
from playproof.judge.kind import NO_RUBRIC
from playproof.judge.request import KIND as JUDGE
from playproof.judge.request import JudgeRequest
from playproof.judge.rubric import Rubric
from playproof.play.cost_cap import current_cap, stopped_by_cap
from playproof.runs.folder import Run
from playproof.runs.records import Event, ProofCount, RunStatus
from playproof.sweep.jobs import Job


class JobStatus(StrEnum):
    DONE = "done"
    FAILED = "failed"
    WAITING = "waiting"
    CAPPED = "capped"
    """An episode that its `max_cost` stopped. A higher one goes on with it."""


class JobLine(Event):
    """One job's line in a sweep's progress and in its result."""

    TYPE = "sweep.job"
    id: str
    name: str
    status: JobStatus
    run: Path | None = None
    requirements: ProofCount | None = None
    score: float | None = None
    detail: str = ""

    @classmethod
    def of(cls, job: Job, status: JobStatus, run: Run | None = None, detail: str = "") -> Self:
        score = run.scores()[-1] if run and run.scores() else None
        return cls(
            id=job.id,
            name=job.name,
            status=status,
            run=run.path if run else None,
            requirements=score.requirements if score else None,
            score=score.value if score else None,
            detail=detail,
        )

    @property
    def incomplete(self) -> bool:
        return self.requirements is not None and not self.requirements.complete

    def summary(self) -> str:
        result = "" if self.score is None else f"{self.score:g}"
        if self.requirements:
            result = f"{'incomplete, ' if self.incomplete else ''}{self.requirements.text}; checks {result}"
        return f"{self.status:<7} {self.name}: {'. '.join(filter(None, [result, self.detail]))}"


@dataclass(frozen=True)
class JobProgress:
    line: JobLine
    next: Job | None
    """The job, or its judging alone. None if there is nothing to do."""
    unfinished: Run | None = None
    """A stored run that `next` goes on with."""

    @classmethod
    def of(cls, job: Job, stored: Sequence[Run]) -> Self:
        job = job.model_copy(update={"judging": None})
        statuses = {run.id: _status(run) for run in stored}
        own = [run for run in stored if run.header.kind == job.kind]
        if results := [run for run in own if statuses[run.id] is RunStatus.FINISHED]:
            judges = [run for run in stored if run.header.kind == JUDGE and statuses[run.id] is RunStatus.FINISHED]
            judged = {_judged(run, job) for run in judges}
            unjudged = [run for run in results if run.id not in judged]
            if job.judge and unjudged:
                line = JobLine.of(job, JobStatus.WAITING, unjudged[-1], "It is still to be judged.")
                return cls(line, job.model_copy(update={"judging": unjudged[-1].id}))
            return cls(JobLine.of(job, JobStatus.DONE, results[-1]), None)
        last = own[-1] if own else None
        if last and statuses[last.id] is RunStatus.RUNNING:
            return cls(JobLine.of(job, JobStatus.WAITING, last, "Another process is going on with it."), None)
        if not last or statuses[last.id] is not RunStatus.INTERRUPTED:
            return cls(JobLine.of(job, JobStatus.WAITING), job)
        cap = job.terms.max_cost
        if cap and stopped_by_cap(last) and cap <= (current_cap(last) or 0):
            return cls(JobLine.of(job, JobStatus.CAPPED, last, last.ending().detail), None)
        return cls(JobLine.of(job, JobStatus.WAITING), job, last)


def _status(run: Run) -> RunStatus:
    """A run that is damaged, or that finished with no score, is no result, so its job is done again."""
    try:
        status = run.ending().status
        if run.lost_scores() or (status is RunStatus.FINISHED and not run.scores()):
            return RunStatus.FAULT
        return status
    except UsageError:
        return RunStatus.FAULT


def _judged(run: Run, job: Job) -> str | None:
    """The id of the run that this judge run graded, if it did so as the sweep now asks."""
    was, asked = JudgeRequest.model_validate(run.header.settings), job.judge
    if not (asked and was.judge and was.origin):
        return None
    if job.terms.rubric:
        same_rubric = isinstance(was.rubric, Rubric) and was.rubric.digest == job.terms.rubric
    else:
        same_rubric = (was.rubric is None) == (asked.rubric == NO_RUBRIC)
    wanted = ([each.model for each in asked.models], asked.effort, asked.seats, asked.seeds, asked.tester_turns)
    done = ([each.model for each in (was.judge, *was.panel)], was.sampling.effort, was.seats, was.seeds, was.turns)
    return was.origin.run if same_rubric and done == wanted else None
