"""Where a sweep's runs are: in a folder of their job's while it goes on, and then among the others."""

import shutil
from pathlib import Path

from playproof.errors import UsageError
from playproof.report.page import write_report
from playproof.runs.folder import Run
from playproof.runs.listing import SWEEPS
from playproof.runs.records import RunStatus
from playproof.runs.writer import write_whole
from playproof.sweep.jobs import Job
from playproof.sweep.working import runs_in

# In a run, the id of the job that made it.
TICKET = "job.txt"


class Shelf:
    def __init__(self, runs: Path) -> None:
        self._runs = runs.resolve()
        self.own = self._runs / SWEEPS

    def finished(self) -> dict[str, list[Run]]:
        """By job: its own runs, and its judge's."""
        found: dict[str, list[Run]] = {}
        for ticket in sorted(self._runs.glob(f"*/{TICKET}")):
            try:
                run = Run.open(ticket.parent)
                if run.scores() and run.ending().status is RunStatus.FINISHED:
                    found.setdefault(ticket.read_text("utf-8").strip(), []).append(run)
            except UsageError:
                continue  # A damaged run is no result, so its job is done again.
        return found

    def bench(self, job: Job) -> Path:
        (folder := self.own / job.id).mkdir(parents=True, exist_ok=True)
        return folder

    def commit(self, job: Job) -> list[Run]:
        """One rename makes a run a result, so a kill can neither lose it nor count it twice."""
        runs = []
        for run in reversed(runs_in(self.bench(job))):
            write_whole(run.path / TICKET, job.id.encode())
            runs.append(Run.open(run.path.rename(self._runs / run.id)))
            write_report(runs[-1])
        shutil.rmtree(self.bench(job))
        return runs[::-1]
