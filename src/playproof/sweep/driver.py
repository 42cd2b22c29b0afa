"""Runs the jobs of a sweep that have no result yet, within its limits."""

from collections import Counter
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from datetime import datetime
from enum import StrEnum
from pathlib import Path

from filelock import FileLock, Timeout

from playproof.errors import HarnessError, PlayproofError, UsageError
from playproof.judges.results import Used
from playproof.runs.folder import Run
from playproof.runs.records import Event, Record
from playproof.runs.writer import Watcher
from playproof.sweep.jobs import Job
from playproof.sweep.plan import Plan
from playproof.sweep.servers import Servers
from playproof.sweep.shelf import Shelf
from playproof.sweep.working import Workers


class State(StrEnum):
    DONE = "done"
    FAILED = "failed"
    WAITING = "waiting"


class JobLine(Event):
    TYPE = "sweep.job"
    id: str
    name: str
    status: State
    run: Path | None = None
    score: float | None = None
    detail: str = ""

    def summary(self) -> str:
        return f"{self.status:<7} {self.name}: {self.detail if self.score is None else f'{self.score:g}'}"


class SweepResult(Record):
    jobs: list[JobLine]
    cost: float
    """Of all its results, this call's and earlier ones."""
    stopped: str | None
    """Why jobs were left waiting."""


def line_of(job: Job, runs: list[Run], problem: str = "") -> JobLine:
    own = [run for run in runs if run.header.kind == job.kind]
    score = next((run.scores()[-1].value for run in reversed(own) if run.scores()), None)
    status = State.FAILED if problem else State.WAITING if score is None else State.DONE
    return JobLine(
        id=job.id, name=job.name, status=status, run=own[-1].path if own else None, score=score, detail=problem
    )


def cost_of(runs: list[Run]) -> float:
    def cost(run: Run) -> float | None:
        spent = run.scores()[-1].spent if run.scores() else None
        return spent.cost if spent else Used.read(run).cost

    return sum(cost(run) or 0 for run in runs)


class Sweep:
    def __init__(self, plan: Plan, runs: Path, again: list[str]) -> None:
        """`again` names jobs to run once more, by their id or part of their name."""
        self._plan, self._shelf = plan, Shelf(runs)
        finished = self._shelf.finished()
        self.lines = {job.id: line_of(job, finished.get(job.id, [])) for job in plan.jobs}
        self._costs = [cost_of(finished[job.id]) for job in plan.jobs if job.id in finished]
        for name in (name for name in again if not any(_is_named(job, name) for job in plan.jobs)):
            raise UsageError(f"No job is called '{name}'. --dry-run lists them.")
        self.waiting = [
            job
            for job in plan.jobs
            if self.lines[job.id].status is not State.DONE or any(_is_named(job, name) for name in again)
        ]
        self._running: dict[Future[None], Job] = {}
        self._faults: Counter[str] = Counter()

    def run(self, workers: Workers, until: datetime | None, watcher: Watcher) -> SweepResult:
        try:
            self._shelf.own.mkdir(parents=True, exist_ok=True)
            lock = FileLock(self._shelf.own / "lock", timeout=3).acquire()
        except Timeout:
            raise UsageError("Another sweep is using this runs folder. Wait for it, or give another --runs.") from None
        except OSError as error:
            raise UsageError(f"Cannot write {self._shelf.own}: {error.strerror}. Choose another --runs.") from None
        servers, stopped = Servers(self._shelf.own / "servers.log"), None
        with lock, ThreadPoolExecutor(workers.count) as threads:
            try:
                for each in (each for each in self.waiting if not each.options.start):
                    servers.identify(each)
                while self._running or (self.waiting and not stopped):
                    while len(self._running) < workers.count and (job := self._next(servers)):
                        if (stopped := self._limit(job, until)) or not self._ready(job, servers, watcher):
                            break
                        self.waiting.remove(job)
                        self._running[threads.submit(workers.run, job, self._shelf.bench(job))] = job
                    self._collect(watcher)
            finally:
                workers.stop()
                servers.stop()
        return SweepResult(jobs=list(self.lines.values()), cost=round(sum(self._costs), 4), stopped=stopped)

    def _next(self, servers: Servers) -> Job | None:
        """No entrant runs more than a seed ahead, and a server is changed only when none of its jobs is running."""
        busy = Counter(job.server for job in self._running.values())
        seeds = self._plan.file.seeds
        for job in self.waiting:
            if seeds.index(job.seed) > seeds.index(self.waiting[0].seed) + 1:
                break
            if not servers.is_up(job):
                return None if any(other.options.start for other in self._running.values()) else job
            if not job.server or busy[job.server] < self._plan.file.per_server:
                return job
        return None

    def _limit(self, job: Job, until: datetime | None) -> str | None:
        if until and datetime.now() >= until:
            return f"it is past {until:%H:%M}"
        total, dearest = self._plan.file.total_cost, max(self._costs, default=0)
        promised = sum(each.options.max_cost or dearest for each in (job, *self._running.values()))
        if total and sum(self._costs) + promised > total:
            return f"the next job could take the cost past ${total:,.2f}"
        return None

    def _ready(self, job: Job, servers: Servers, watcher: Watcher) -> bool:
        try:
            if not servers.is_up(job):
                watcher.doing(f"starting the server of {job.who}")
                servers.start(job)
        except HarnessError as error:
            for other in [other for other in self.waiting if other.options.start == job.options.start]:
                self.waiting.remove(other)
                self._report(line_of(other, [], str(error)), watcher)
            return False
        return True

    def _collect(self, watcher: Watcher) -> None:
        done = sum(line.status is State.DONE for line in self.lines.values())
        names = "; ".join(job.name for job in self._running.values())
        watcher.doing(f"{done} of {len(self.lines)} done, ${sum(self._costs):,.2f} spent. Running: {names}")
        for future in wait(self._running, return_when=FIRST_COMPLETED).done:
            job, error = self._running.pop(future), future.exception()
            if error and not isinstance(error, PlayproofError):
                raise error
            self._faults[job.id] += bool(error)
            if isinstance(error, HarnessError) and self._faults[job.id] <= self._plan.file.retries:
                self.waiting.insert(0, job)
                watcher.event(
                    JobLine(id=job.id, name=job.name, status=State.WAITING, detail=f"to be tried again. {error}"), 0
                )
            else:
                runs = self._shelf.commit(job)
                self._costs.append(cost_of(runs))
                self._report(line_of(job, runs, str(error or "")), watcher)

    def _report(self, line: JobLine, watcher: Watcher) -> None:
        self.lines[line.id] = line
        watcher.event(line, 0)


def _is_named(job: Job, name: str) -> bool:
    return name == job.id or name in job.name
