"""The worker processes that this process keeps warm between jobs."""

import os
from collections import defaultdict

from playproof.processes.capacity import cores
from playproof.processes.job import WorkerProcess

# A worker with an idle process this large has leaked, and the next job would answer for its memory.
MOST_IDLE_BYTES = 600 * 1024**2
# By process id, so that a fork does not take its parent's.
_idle: dict[int, list[WorkerProcess]] = defaultdict(list)


def start_early(module: str) -> None:
    """Has a worker import a module, on another core, while this process is still importing its own."""
    if not _idle[os.getpid()]:
        _idle[os.getpid()].append(WorkerProcess(module))


def take_idle() -> WorkerProcess:
    """The one that was used last. Raises IndexError if there is none."""
    return _idle[os.getpid()].pop()


def give_back(process: WorkerProcess) -> None:
    idle = _idle[os.getpid()]
    # One more than there are cores, since shrinking also plays a version that works.
    if len(idle) <= cores() and process.tree.largest_bytes() < MOST_IDLE_BYTES:
        idle.append(process)
    else:
        process.close()


def close_idle() -> None:
    """Ends those that no job is using. They also end with this process."""
    idle = _idle[os.getpid()]
    while idle:
        idle.pop().close()
