"""Starts and stops the servers of entrants that share a GPU, and sees that each entrant has a model of its own."""

import subprocess
import threading
import time
from collections.abc import Generator
from contextlib import suppress
from pathlib import Path

from playproof.errors import HarnessError, PlayproofError, UsageError
from playproof.models.connect import open_model
from playproof.processes.job import Send, run_job
from playproof.sweep.jobs import Job
from playproof.sweep.working import UNLIMITED

STOP_SECONDS = 120


class Servers:
    def __init__(self, log: Path) -> None:
        self._log = log
        self._up: Job | None = None
        self._keeper: Generator[object, None, None] | None = None
        self._served: dict[tuple[str | None, str], Job] = {}
        self._known: set[object] = set()

    def is_up(self, job: Job) -> bool:
        return not job.options.start or bool(self._up and self._up.options.start == job.options.start)

    def start(self, job: Job) -> None:
        self.stop()
        self._up, self._keeper = job, run_job(_keep, (str(job.options.start), self._log), UNLIMITED, beat=True)
        deadline = time.monotonic() + job.options.start_seconds
        for status in self._keeper:
            if status or time.monotonic() > deadline:
                break
            with suppress(HarnessError):
                return self.identify(job)
        self.stop()
        raise HarnessError(f"The server of {job.who} did not come up at {job.server}. Its output is in {self._log}.")

    def identify(self, job: Job) -> None:
        """Raises if the server is down, or if an entrant that claims another model is served this one."""
        options = job.options
        claim = options.model, options.label, options.start
        if not job.server or (not options.start and (job.server, claim) in self._known):
            return
        with open_model(str(options.model), options.base_url, options.timeout) as client:
            first = self._served.setdefault((job.server, client.served_model), job)
        if (first.options.model, first.options.label, first.options.start) != claim:
            raise UsageError(
                f"The entrants '{first.who}' and '{job.who}' are both served {client.served_model} at {job.server}, so "
                "they would measure one model. Give each its own server, or commands to start and stop it."
            )
        self._known.add((job.server, claim))

    def stop(self) -> None:
        if self._up and self._up.options.stop:
            with self._log.open("ab") as log, suppress(subprocess.TimeoutExpired):
                subprocess.run(self._up.options.stop, shell=True, stdout=log, stderr=log, timeout=STOP_SECONDS)
        if self._keeper:
            with suppress(PlayproofError):
                self._keeper.close()
        self._up = self._keeper = None


def _keep(order: tuple[str, Path], send: Send) -> None:
    """The server is this process's child, and so ends with the sweep, however that ends."""
    command, path = order
    with path.open("ab") as log:
        send(subprocess.run(command, shell=True, stdin=subprocess.DEVNULL, stdout=log, stderr=log).returncode)
    threading.Event().wait()
