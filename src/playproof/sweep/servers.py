"""Starts and stops the servers of entrants that share a GPU, and sees that each entrant has a model of its own."""

import socket
import subprocess
import threading
import time
from collections.abc import Generator
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from playproof.errors import HarnessError, PlayproofError, UsageError
from playproof.models.connect import open_model
from playproof.processes.job import Send, run_job
from playproof.sweep.jobs import Job
from playproof.sweep.working import UNLIMITED

STOP_SECONDS = 120
CONNECT_SECONDS = 2


class Servers:
    """The model servers of a sweep. Of those that it starts itself, one is up at a time."""

    def __init__(self, log: Path) -> None:
        self._log = log
        self._up: Job | None = None
        self._process: Generator[object, None, None] | None = None
        self._answered_before = False
        """Whether something answered at the address of the server that is up, before that was started."""
        self._served: dict[tuple[str | None, str | None, str | None], str] = {}
        self._by_address: dict[tuple[str | None, str], Job] = {}
        self._by_row: dict[tuple[str, str], Job] = {}

    def is_up(self, job: Job) -> bool:
        return not job.start or bool(self._up and self._up.start == job.start)

    def start(self, job: Job) -> None:
        self.stop()
        self._answered_before = _answers(str(job.server))
        self._up, self._process = job, run_job(_run_server, (str(job.start), self._log), UNLIMITED, beat=True)
        deadline = time.monotonic() + job.options.start_seconds
        for status in self._process:
            if status or time.monotonic() > deadline:
                break
            with suppress(HarnessError):
                return self._ask(job)
        self.stop()
        raise HarnessError(f"The server of {job.who} did not come up at {job.server}. Its output is in {self._log}.")

    def identify(self, job: Job) -> None:
        """Raises if the server is down, or if an entrant that claims another model is served this one."""
        options = job.options
        if not job.server or job.judging:
            return
        if (job.server, options.model, job.start) not in self._served:
            self._ask(job)
        served = self._served[job.server, options.model, job.start]
        first = self._by_address.setdefault((job.server, served), job)
        # A server that came up at a silent address is the one that its command describes, whatever name it gives.
        its_own = job.start and job.start != first.start and not self._answered_before
        if _claimed_model(first) != _claimed_model(job) and not its_own:
            raise UsageError(
                f"The entrants '{first.who}' and '{job.who}' are both served {served} at {job.server}, so "
                "they would measure one model. Give each its own server, or commands to start and stop it."
            )
        first = self._by_row.setdefault((job.terms.row, served), job)
        if first.options.model != options.model:
            raise UsageError(
                f"The entrants '{first.who}' and '{job.who}' are both served a model called {served}, so the "
                "leaderboard would count them as one. Give each a label."
            )

    def _ask(self, job: Job) -> None:
        assert job.model
        with open_model(job.model.model, job.model.base_url, job.options.timeout) as client:
            self._served[job.server, job.model.model, job.start] = client.served_model

    def stop(self) -> None:
        if self._up and self._up.options.stop:
            with self._log.open("ab") as log, suppress(subprocess.TimeoutExpired):
                subprocess.run(self._up.options.stop, shell=True, stdout=log, stderr=log, timeout=STOP_SECONDS)
        if self._process:
            with suppress(PlayproofError):
                self._process.close()
        self._up = self._process = None


def _claimed_model(job: Job) -> object:
    return job.options.model, job.options.label, job.start


def _answers(url: str) -> bool:
    parts = urlsplit(url)
    port = parts.port or (443 if parts.scheme == "https" else 80)
    try:
        with socket.create_connection((parts.hostname, port), CONNECT_SECONDS):
            return True
    except OSError:
        return False


def _run_server(given: tuple[str, Path], send: Send) -> None:
    """The server is this process's child, and so ends with the sweep, however that ends."""
    command, path = given
    with path.open("ab") as log:
        send(subprocess.run(command, shell=True, stdin=subprocess.DEVNULL, stdout=log, stderr=log).returncode)
    threading.Event().wait()
