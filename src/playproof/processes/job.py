"""Runs functions in a process of their own, under limits, and passes on what they send."""

import os
import pickle
import queue
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
import weakref
from collections.abc import Callable, Generator
from contextlib import closing, suppress
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import IO, TypeVar

from playproof.errors import HarnessError
from playproof.processes.tree import Tree
from playproof.processes.work import WorkClock, exceeds

A = TypeVar("A")
Send = Callable[[object], None]

POLL_SECONDS = 1.0
# A silent job that computes for less than this share of the time is waiting for something.
IDLE_SHARE = 0.05
# On a busy machine a job may take this many times its limit in real time.
MOST_SLOWDOWN = 8


@dataclass(frozen=True)
class ProcessLimits:
    """A job's limits. Times are of work on a standard core, so waiting for the network or a turn does not count."""

    seconds: float
    silence_seconds: float
    """The longest that the job may work without sending anything."""
    memory_bytes: int
    """For any one process that the job starts."""


class Limit(Enum):
    TIME = auto()
    SILENCE = auto()
    MEMORY = auto()
    STALLED = auto()
    """Real time ran out while the job did little work, so the cause lies outside it."""


@dataclass(frozen=True)
class Alive:
    """A message that says only that the job is not frozen."""


@dataclass(frozen=True)
class _Moment:
    """A reading of real time and of the work clock, in seconds."""

    real: float
    work: float


@dataclass(frozen=True)
class JobFinished:
    """A job's last message."""

    error: Exception | None = None


class WorkerProcess:
    """A child process that does one job after another.

    When it is closed or forgotten, or this process dies, no process or temporary file of its jobs is left.
    """

    def __init__(self, *modules: str) -> None:
        """It imports `modules` without waiting for a job."""
        scratch = tempfile.mkdtemp(prefix="playproof-")
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "playproof.processes.worker", scratch, *modules],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # The threads of this library spin as it is imported. Each job then gets our own environment.
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
            start_new_session=True,  # Ctrl-C is ours to handle.
        )
        self.tree = Tree(self._process.pid)
        self._inbox: queue.Queue[object] = queue.Queue()
        threading.Thread(target=_receive, args=(self._process.stdout, self._inbox), daemon=True).start()
        self.close = weakref.finalize(self, _end, self._process, self.tree, scratch)

    def run(
        self, function: Callable[[A, Send], None], argument: A, limits: ProcessLimits, *, beat: bool = False
    ) -> Generator[object, None, None]:
        """Yields what `function` sends, and last a `Limit` if one ended it. Its error is raised here.

        It runs in our present folder and environment. With `beat`, this also yields None about once a second.
        A process whose job did not come to its end must be closed.
        """
        assert self._process.stdin
        with suppress(BrokenPipeError):  # The inbox tells of a process that has died.
            pickle.dump((Path.cwd(), dict(os.environ), pickle.dumps((function, argument))), self._process.stdin)
            self._process.stdin.flush()
        yield from _watch(self._inbox, self.tree, limits, beat)


def run_job(
    function: Callable[[A, Send], None], argument: A, limits: ProcessLimits, *, beat: bool = False
) -> Generator[object, None, None]:
    """One job, in a process that ends when the generator closes."""
    with closing(WorkerProcess()) as process:
        yield from process.run(function, argument, limits, beat=beat)


def _end(process: subprocess.Popen[bytes], tree: Tree, scratch: str) -> None:
    assert process.stdin
    tree.descendants()  # They are noted while they still have a parent.
    with suppress(OSError):
        os.killpg(process.pid, signal.SIGKILL)  # With all that it is starting just now.
    tree.kill_descendants()
    process.wait()
    with suppress(OSError):
        process.stdin.close()
    shutil.rmtree(scratch, ignore_errors=True)


def _receive(pipe: IO[bytes], inbox: queue.Queue[object]) -> None:
    with pipe, suppress(EOFError, pickle.UnpicklingError):
        while True:
            inbox.put(pickle.load(pipe))
    inbox.put(JobFinished(HarnessError("A worker process died without a result. Is the machine out of memory?")))


def _watch(inbox: queue.Queue[object], tree: Tree, limits: ProcessLimits, beat: bool) -> Generator[object, None, None]:
    work = WorkClock(tree)

    def moment() -> _Moment:
        return _Moment(time.monotonic(), work.seconds)

    began = heard = stirred = weighed = moment()
    while True:
        with suppress(queue.Empty):
            message = inbox.get(timeout=POLL_SECONDS)
            if isinstance(message, JobFinished):
                if message.error:
                    raise message.error
                return
            yield message
            heard = stirred = moment()
        if time.monotonic() - weighed.real < POLL_SECONDS:
            continue
        work.update()
        now = weighed = moment()
        if beat:
            yield None
        if now.work - stirred.work > IDLE_SHARE * limits.silence_seconds:
            stirred = now
        passed = {
            Limit.MEMORY: tree.largest_bytes() > limits.memory_bytes,
            Limit.SILENCE: exceeds(now.work - heard.work, limits.silence_seconds),
            Limit.TIME: exceeds(now.work - began.work, limits.seconds),
            Limit.STALLED: now.real - stirred.real > limits.silence_seconds
            or now.real - began.real > MOST_SLOWDOWN * limits.seconds,
        }
        if limit := next((limit for limit, over in passed.items() if over), None):
            yield limit
            return
