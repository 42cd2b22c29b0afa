"""Carries out a job in a folder of its own. Called again on that folder, it goes on where it stopped."""

import math
import shutil
from collections.abc import Generator
from contextlib import closing
from pathlib import Path
from typing import Protocol

from playproof.config.settings import Settings
from playproof.operations import build, judge, marathon, play
from playproof.operations.resume import resume
from playproof.processes.job import Limits, Send, run_job
from playproof.runs.folder import HEADER, Run
from playproof.sweep.jobs import MARATHON, Job, build_order, marathon_order, play_order

# A job keeps to its own limits.
UNLIMITED = Limits(seconds=math.inf, silence_seconds=math.inf, memory_bytes=2**62)


class Workers(Protocol):
    count: int

    def run(self, job: Job, folder: Path) -> None:
        """Leaves the job's runs in the folder, finished or not. It raises if they are not finished."""

    def stop(self) -> None: ...


class Processes:
    """Workers on this machine."""

    def __init__(self, count: int) -> None:
        self.count = count
        self._stopped = False

    def run(self, job: Job, folder: Path) -> None:
        messages: Generator[object, None, None] = run_job(work, (job, folder), UNLIMITED, beat=True)
        with closing(messages):
            for _ in messages:
                if self._stopped:
                    raise InterruptedError

    def stop(self) -> None:
        self._stopped = True


def runs_in(folder: Path) -> list[Run]:
    """The job's own run comes first, and then its judge's."""
    runs = [Run.open(header.parent) for header in folder.glob(f"[!.]*/{HEADER}")]
    return sorted(runs, key=lambda run: run.header.kind == "judge")


def work(order: tuple[Job, Path], send: Send) -> None:
    job, folder = order
    options, settings = job.unpack(folder / ".files"), job.settings(folder)
    for half_made in (path for path in folder.glob("[!.]*") if not (path / HEADER).exists()):
        shutil.rmtree(half_made)
    if begun := runs_in(folder):
        resume(begun[0], Settings(base_url=settings.base_url), settings)
    elif job.kind == "play":
        play.start_play(play_order(options), settings)
    elif job.kind == MARATHON:
        marathon.start_marathon(marathon_order(options), settings)
    else:
        build.start_build(build_order(options), settings)
    run, *judged = runs_in(folder)
    if job.kind == MARATHON:
        marathon.finish_marathon(run, settings, base_url=settings.base_url)
    if job.judge and job.kind != "play":
        asked = job.judge
        local = settings.model_dump(include={"runs", "cache", "chromium", "input", "seed", "timeout"})
        judging = Settings(**local, model=asked.model, base_url=asked.base_url)
        if judged:
            judge.resume_judge(judged[0], judging, judging)
        else:
            how = judge.Order(
                str(run.path), rubric=asked.rubric, seats=asked.seats, seeds=asked.seeds, turns=asked.tester_turns
            )
            judge.start_judge(how, judging)
