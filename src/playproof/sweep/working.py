"""Carries out a job in a folder of its own. Called again on that folder, it goes on where it stopped."""

import math
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from playproof.build.others.events import Proxied
from playproof.config.settings import Settings
from playproof.judge.kind import JudgeOptions, start_judge
from playproof.judge.request import KIND as JUDGE
from playproof.kinds import kind_named, resume
from playproof.models.recording import ModelReplied, ModelRequested
from playproof.models.spending import Spending
from playproof.play.cost_cap import current_cap
from playproof.processes.job import ProcessLimits, Send, WorkerProcess
from playproof.results.subjects import find_subject
from playproof.runs.folder import HEADER, Run
from playproof.runs.records import Event
from playproof.sweep.budget import AllowanceSpentError
from playproof.sweep.jobs import Job, build_options, marathon_options, play_options
from playproof.sweep.options import MARATHON, JobOptions, JudgeTable

# A job keeps to its own limits.
UNLIMITED = ProcessLimits(seconds=math.inf, silence_seconds=math.inf, memory_bytes=2**62)
# `resume` keeps an episode's cap unless it is given another, so this stands for one that the file no longer has.
NO_CAP = 1e9
ORDERS = {"play": play_options, "build": build_options, MARATHON: marathon_options}
# Workers whose last job went well. The next job gets their imports, missions and browsers warm.
_idle: list[WorkerProcess] = []


@dataclass(frozen=True)
class Order:
    """A job as it is handed to a worker."""

    job: Job
    allowance: float | None = None
    """The most that its run may have cost in all. Short of that, it raises AllowanceSpentError and can go on later."""


class Workers(Protocol):
    """The processes that carry out a sweep's jobs, here or on a cluster."""

    count: int

    def run(self, order: Order, folder: Path) -> None:
        """Leaves the job's runs in the folder, finished or not. It raises if they are not finished."""

    def stop(self) -> None: ...


class Processes:
    """Workers on this machine."""

    def __init__(self, count: int) -> None:
        self.count = count
        self._stopped = False

    def run(self, order: Order, folder: Path) -> None:
        try:
            process = _idle.pop()
        except IndexError:
            process = WorkerProcess()
        try:
            for _ in process.run(work, (order, folder), UNLIMITED, beat=True):
                if self._stopped:
                    raise InterruptedError
        except AllowanceSpentError:
            _idle.append(process)
            raise
        except BaseException:
            process.close()
            raise
        _idle.append(process)

    def stop(self) -> None:
        self._stopped = True


def runs_in(folder: Path) -> list[Run]:
    """The job's own run comes first, and then its judge's."""
    runs = [Run.open(header.parent) for header in folder.glob(f"[!.]*/{HEADER}")]
    return sorted(runs, key=lambda run: run.header.kind == JUDGE)


class _Pause(KeyboardInterrupt):
    """Stops a run as Ctrl-C does, which leaves it ready to be resumed."""


class _Meter:
    """A Watcher that pauses a job in place of the request that could pass its allowance."""

    def __init__(self, allowance: float | None, begun: Run | None) -> None:
        self._allowance = allowance
        self._spending = Spending.of_runs(begun) if begun and allowance else Spending()

    def event(self, event: Event, depth: int) -> None:
        if isinstance(event, ModelReplied):
            self._spending.add(event.reply)
        asking = isinstance(event, ModelRequested | Proxied)
        if asking and self._allowance and not self._spending.has_room(self._allowance):
            raise _Pause

    def doing(self, text: str) -> None:
        pass


def work(given: tuple[Order, Path], send: Send) -> None:
    order, folder = given
    job = order.job
    (options, judging), settings = job.unpack(folder / ".files"), job.settings(folder)
    for half_made in (path for path in folder.glob("[!.]*") if not (path / HEADER).exists()):
        shutil.rmtree(half_made)
    kind = JUDGE if job.judging else job.kind
    begun = next((run for run in runs_in(folder) if run.header.kind == kind), None)
    meter = _Meter(order.allowance, begun)
    try:
        if job.judging and judging:
            _judge(folder / job.judging, judging, begun, settings, meter)
        else:
            _make(job, options, begun, settings, meter)
    except _Pause:
        raise AllowanceSpentError from None


def _make(job: Job, options: JobOptions, begun: Run | None, settings: Settings, meter: _Meter) -> None:
    kind = kind_named(job.kind)
    if begun:
        cap = job.terms.max_cost or (NO_CAP if current_cap(begun) else None)
        resume(begun, Settings(base_url=settings.base_url, max_cost=cap), settings, meter)
    else:
        kind.start(ORDERS[job.kind](options), settings, meter)
    if kind.finish:
        kind.finish(runs_in(settings.runs)[0], settings, meter, settings.base_url)


def _judge(built: Path, asked: JudgeTable, begun: Run | None, settings: Settings, meter: _Meter) -> None:
    local = settings.model_dump(include={"runs", "cache", "chromium", "input", "seed", "timeout"})
    settings = Settings(**local, model=asked.model, base_url=asked.base_url, effort=asked.effort)
    if begun:
        resume(begun, Settings(base_url=asked.base_url), settings, meter)
    else:
        how = JudgeOptions(
            find_subject(str(built), settings.runs),
            rubric=asked.rubric,
            panel=asked.panel,
            seats=asked.seats,
            seeds=asked.seeds,
            turns=asked.tester_turns,
        )
        start_judge(how, settings, meter)
