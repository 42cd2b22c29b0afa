"""A limit on the work that a tab may do, which ends play at the same frame on any machine."""

import math
import os
import time
from contextlib import suppress

import psutil

from playproof.processes.work import exceeds

READING_SECONDS = 1.0
# A game's own computing cannot be counted. It is stopped by processor time, at this many times the limit.
PROCESSOR_MARGIN = 1.25


class OutOfBudgetError(Exception):
    """A frame was asked for, and the work that was allowed has been done."""

    def __init__(self, *, by_count: bool) -> None:
        super().__init__()
        self.by_count = by_count
        """False if it was processor time that ran out."""


class WorkBudget:
    """The work done since it was made, and how much more is allowed.

    `page/work.js` counts frames, draws, vertices and pictures, each at the seconds that it takes on a standard machine.
    """

    def __init__(self) -> None:
        self.spent = 0.0
        self._limit = self._processor_limit = math.inf
        self._processor_began = _processor_seconds()
        self._next_reading = 0.0

    def allow(self, most: float, *, in_all: float) -> None:
        """Allows `most` more from now on, as far as the work since the beginning stays within `in_all`."""
        self._limit = min(self.spent + most, in_all)
        self._processor_limit = min(self._processor() + PROCESSOR_MARGIN * most, PROCESSOR_MARGIN * in_all)
        self._next_reading = 0.0

    def left(self) -> float:
        """Raises OutOfBudgetError if that is nothing."""
        if self.spent >= self._limit:
            raise OutOfBudgetError(by_count=True)
        if time.monotonic() > self._next_reading:
            if exceeds(self._processor(), self._processor_limit):
                raise OutOfBudgetError(by_count=False)
            self._next_reading = time.monotonic() + READING_SECONDS
        return self._limit - self.spent

    def _processor(self) -> float:
        return _processor_seconds() - self._processor_began


def _processor_seconds() -> float:
    """Of this process and its browser. Drawing counts half, since it is shared between two cores."""
    own, total = psutil.Process(os.getpid()), 0.0
    for process in [own, *own.children(recursive=True)]:
        with suppress(psutil.Error):
            share = 0.5 if "--type=gpu-process" in " ".join(process.cmdline()) else 1.0
            total += share * sum(process.cpu_times()[:4])
    return total
