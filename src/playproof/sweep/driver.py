"""Runs the jobs of a sweep that have no result yet, within its limits."""

from collections import Counter
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from datetime import datetime
from pathlib import Path

from filelock import FileLock, Timeout

from playproof.config.commands import same_command
from playproof.errors import HarnessError, PlayproofError, UsageError
from playproof.models.spending import Spending, dollars
from playproof.runs.folder import Run
from playproof.runs.records import Record
from playproof.runs.writer import Watcher, require_writable
from playproof.sweep.budget import AllowanceSpentError, SweepBudget
from playproof.sweep.jobs import Job
from playproof.sweep.plan import SweepPlan
from playproof.sweep.prices import PriceCheck
from playproof.sweep.progress import JobLine, JobProgress, JobStatus
from playproof.sweep.seasons import SeasonScore, season_scores
from playproof.sweep.servers import Servers
from playproof.sweep.store import SweepStore
from playproof.sweep.working import Order, Workers


class SweepResult(Record):
    jobs: list[JobLine]
    cost: float
    """Of all its runs, finished or not, in this call and earlier ones."""
    stopped: str | None
    """Why jobs were left waiting."""
    seasons: list[SeasonScore]


class Sweep:
    """One call of a sweep: it finds the jobs that have no result yet, and runs them."""

    def __init__(self, plan: SweepPlan, runs: Path, again: list[str]) -> None:
        """`again` names jobs to run once more, by their id or part of their name."""
        for name in again:
            if not any(_is_named(job, name) for job in plan.jobs):
                raise UsageError(f"No job is called '{name}'. --dry-run lists them.")
        self._plan, self._runs, self._store = plan, runs, SweepStore(runs)
        self.budget = SweepBudget(plan.file.total_cost)
        self.lines: dict[str, JobLine] = {}
        self.waiting: list[Job] = []
        for job in plan.jobs:
            stored, under_way = self._store.stored(job), self._store.under_way(job)
            self.budget.count([*stored, *under_way])
            progress = JobProgress.of(job, stored)
            self.lines[progress.line.id] = progress.line
            if any(run.header.kind == job.kind for run in under_way) or any(_is_named(job, name) for name in again):
                self.waiting.append(job)
            elif progress.next:
                self.waiting.append(progress.next)
        self._running: dict[Future[None], Job] = {}
        self._faults: Counter[tuple[str, str | None]] = Counter()
        self._ended: set[tuple[str, str | None]] = set()

    def run(self, workers: Workers, until: datetime | None, watcher: Watcher) -> SweepResult:
        require_writable(self._store.own)
        try:
            lock = FileLock(self._store.own / "lock", timeout=3).acquire()
        except Timeout:
            raise UsageError("Another sweep is using this runs folder. Wait for it, or give another --runs.") from None
        servers = Servers(self._store.own / "servers.log")
        with lock, ThreadPoolExecutor(workers.count) as threads:
            try:
                if not _is_past(until):
                    self._try_models(servers, watcher)
                places = min(workers.count, self._plan.file.per_server * self._server_count())
                while True:
                    stopped = None
                    while len(self._running) < workers.count and (job := self._next(servers)):
                        order = self._order(job, until, places)
                        if isinstance(order, str):
                            stopped = order
                            break
                        if self._ready(job, servers, watcher):
                            self.waiting.remove(job)
                            folder = self._store.prepare(job, self._unfinished(job))
                            self._running[threads.submit(workers.run, order, folder)] = job
                    if not self._running:
                        break
                    self._collect(watcher)
            except KeyboardInterrupt as interrupt:
                done = sum(line.status is JobStatus.DONE for line in self.lines.values())
                interrupt.add_note(f"{done} of {len(self.lines)} jobs are done. To go on, run: {same_command()}")
                raise
            finally:
                workers.stop()
                servers.stop()
        lines = list(self.lines.values())
        seasons = season_scores(self._runs, lines)
        return SweepResult(jobs=lines, cost=round(self.budget.spent, 4), stopped=stopped, seasons=seasons)

    def _try_models(self, servers: Servers, watcher: Watcher) -> None:
        """Finds a server that is down, one model under two names, or a cap that cannot be kept, before any job runs."""
        prices, jobs = PriceCheck(self._plan.file.total_cost), list(self.waiting)
        for job in jobs:
            if not job.start:
                servers.identify(job)
                prices.require(job)
        # A price is known only once the server is up. The one that is needed first is tried last, and stays up.
        starts = list(dict.fromkeys(job.start for job in jobs if job.start))
        for start in reversed(starts):
            for job in jobs:
                if job.start == start and prices.is_due(job):
                    if not self._ready(job, servers, watcher):
                        break
                    prices.require(job)

    def _server_count(self) -> int:
        count = len({job.server for job in self.waiting if job.server})
        return count + 1 if self._plan.file.judge else count

    def _next(self, servers: Servers) -> Job | None:
        """No entrant runs more than a seed ahead, and a server is changed only when none of its jobs is running."""
        busy = Counter(job.server for job in self._running.values())
        seeds = self._plan.file.seeds
        for job in self.waiting:
            if seeds.index(job.seed) > seeds.index(self.waiting[0].seed) + 1:
                break
            if not servers.is_up(job):
                return None if any(other.start for other in self._running.values()) else job
            if not job.server or busy[job.server] < self._plan.file.per_server:
                return job
        return None

    def _order(self, job: Job, until: datetime | None, places: int) -> Order | str:
        """The job with what it may spend, or why it may not begin."""
        if until and _is_past(until):
            return f"it is past {until:%H:%M}"
        if not self.budget.total:
            return Order(job)
        unfinished = self._unfinished(job)
        begun = Spending.of_runs(unfinished) if unfinished else Spending.of_runs(*self._store.under_way(job))
        allowance = self.budget.set_aside(job, begun, places)
        if allowance is None:
            return f"the next job could take the cost past {dollars(self.budget.total)}"
        return Order(job, begun.estimate + allowance)

    def _unfinished(self, job: Job) -> Run | None:
        """The stored run that the job is to go on with, unless it has one under way in its own folder."""
        return None if self._store.under_way(job) else JobProgress.of(job, self._store.stored(job)).unfinished

    def _ready(self, job: Job, servers: Servers, watcher: Watcher) -> bool:
        try:
            if not servers.is_up(job):
                watcher.doing(f"starting the server of {job.who}")
                servers.start(job)
        except HarnessError as error:
            self.budget.release(job)
            for other in [other for other in self.waiting if other.start == job.start]:
                self.waiting.remove(other)
                self._report(JobLine.of(other, JobStatus.FAILED, detail=str(error)), watcher)
            return False
        servers.identify(job)
        return True

    def _collect(self, watcher: Watcher) -> None:
        done = sum(line.status is JobStatus.DONE for line in self.lines.values())
        names = "; ".join(job.name for job in self._running.values())
        watcher.doing(f"{done} of {len(self.lines)} done, {dollars(self.budget.spent)} spent. Running: {names}")
        for future in wait(self._running, return_when=FIRST_COMPLETED).done:
            job, error = self._running.pop(future), future.exception()
            if error and not isinstance(error, PlayproofError):
                raise error
            self.budget.release(job)
            self.budget.count(self._store.under_way(job))
            if isinstance(error, HarnessError):
                self._faults[job.id, job.judging] += 1
            if isinstance(error, AllowanceSpentError):
                self._wait(job, "It was paused, to keep within total_cost.", watcher)
            elif isinstance(error, HarnessError) and self._faults[job.id, job.judging] <= self._plan.file.retries:
                self._wait(job, f"To be tried again. {error}", watcher)
            else:
                self._finish(job, error, watcher)

    def _wait(self, job: Job, why: str, watcher: Watcher) -> None:
        self.waiting.insert(0, job)
        self._report(self.lines[job.id].model_copy(update={"status": JobStatus.WAITING, "detail": why}), watcher)

    def _finish(self, job: Job, error: BaseException | None, watcher: Watcher) -> None:
        """Stores the job's run, and sends a build on to its judge."""
        made = self._store.commit(job)
        self._ended.add((job.id, job.judging))
        progress = JobProgress.of(job, self._store.stored(job))
        line, following = progress.line, progress.next
        # Whatever the stored runs say, nothing is paid for twice in one call.
        if error or (following and (job.id, following.judging) in self._ended):
            problem = str(error or "The run ended with no score.")
            if job.judging:
                line = line.model_copy(update={"status": JobStatus.FAILED, "detail": f"Its judge failed. {problem}"})
            else:
                line = JobLine.of(job, JobStatus.FAILED, made[0] if made else None, problem)
        elif following:
            self.waiting.insert(0, following)
        self._report(line, watcher)

    def _report(self, line: JobLine, watcher: Watcher) -> None:
        self.lines[line.id] = line
        watcher.event(line, 0)


def _is_past(until: datetime | None) -> bool:
    return until is not None and datetime.now() >= until


def _is_named(job: Job, name: str) -> bool:
    return name == job.id or name in job.name
