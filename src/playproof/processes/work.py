"""Measures a job by the work that its processes have done, so that a busy or slow machine does not count against it."""

import random
import time
import zlib
from functools import cache

from playproof.processes.tree import Tree

# The trial in `slowness` takes this much processor time on one core of a current server.
STANDARD_SECONDS = 0.05


class WorkClock:
    """A clock that runs only while a process of the job computes, and never faster than real time."""

    def __init__(self, tree: Tree) -> None:
        self.seconds = 0.0
        self._tree = tree
        self._used: dict[int, float] = {}
        self._read = time.monotonic()

    def update(self) -> None:
        used, now = self._tree.processor_seconds(), time.monotonic()
        busiest = max((seconds - self._used.get(pid, 0) for pid, seconds in used.items()), default=0)
        self.seconds += min(max(busiest, 0), now - self._read)
        self._used, self._read = used, now


def exceeds(work_seconds: float, limit: float) -> bool:
    """Whether this much work here would have passed the limit on a standard core."""
    return work_seconds > limit and work_seconds > limit * slowness()


@cache
def slowness() -> float:
    """How many times as long a core of this machine takes as a standard one."""
    sample, trials = bytes(random.Random(0).choices(b"abcdefgh", k=400_000)), []
    for _ in range(3):
        began = time.thread_time()
        zlib.compress(sample)
        trials.append(time.thread_time() - began)
    return min(trials) / STANDARD_SECONDS
