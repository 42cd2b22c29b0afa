"""Where a sweep's runs are: in a folder of their job's while it goes on, and then among the others."""

import shutil
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from playproof.errors import UsageError
from playproof.kinds import write_report
from playproof.runs.folder import Run
from playproof.runs.listing import SWEEPS
from playproof.runs.writer import write_whole
from playproof.sweep.jobs import Job
from playproof.sweep.working import runs_in

# In a run, the id of the job that made it.
JOB_ID_FILE = "job.txt"


class SweepStore:
    """The runs of a runs folder that sweeps made, by the id of their job."""

    def __init__(self, runs: Path) -> None:
        self._runs = runs.resolve()
        self.own = self._runs / SWEEPS
        self._stored: defaultdict[str, dict[str, Run]] = defaultdict(dict)
        for id_file in self._runs.glob(f"*/{JOB_ID_FILE}"):
            with suppress(UsageError):  # A damaged run is no result, so its job is done again.
                self._stored[id_file.read_text("utf-8").strip()][id_file.parent.name] = Run.open(id_file.parent)
        self._job_folders = {folder.name for folder in self.own.glob("*")}

    def stored(self, job: Job) -> list[Run]:
        """The job's runs that are among the others, however they ended, and its judge's. The oldest is first."""
        if not self._stored:
            return []
        runs = [run for id in job.ids for run in self._stored.get(id, {}).values()]
        return sorted(runs, key=lambda run: run.header.created)

    def under_way(self, job: Job) -> list[Run]:
        """The job's runs that are still in its own folder."""
        if not self._job_folders:
            return []
        runs = [run for id in job.ids if id in self._job_folders for run in runs_in(self.own / id)]
        return [run for run in runs if not (self._runs / run.id).exists()]

    def prepare(self, job: Job, unfinished: Run | None) -> Path:
        """Gives the job's folder, with the stored run that it is to go on with, or a copy of the one to be judged."""
        folder = self._job_folder(job)
        folder.mkdir(parents=True, exist_ok=True)
        for copy in (run for run in runs_in(folder) if (self._runs / run.id).exists() and run.id != job.judging):
            _remove(copy.path)
        if unfinished:
            unfinished.path.rename(folder / unfinished.id)
            for id in job.ids:
                self._stored[id].pop(unfinished.id, None)
        if job.judging and not (folder / job.judging).exists():
            shutil.rmtree(arriving := folder / ".arriving", ignore_errors=True)
            shutil.copytree(self._runs / job.judging, arriving, symlinks=True)
            arriving.rename(folder / job.judging)
        return folder

    def commit(self, job: Job) -> list[Run]:
        """One rename makes a run a result, so a kill can neither lose it nor count it twice."""
        runs = []
        for run in self.under_way(job):
            write_whole(run.path / JOB_ID_FILE, job.id.encode())
            runs.append(moved := Run.open(run.path.rename(self._runs / run.id)))
            self._stored[job.id][moved.id] = moved
            write_report(moved)
        _remove(self._job_folder(job))
        return runs

    def _job_folder(self, job: Job) -> Path:
        id = next((id for id in job.ids if id in self._job_folders), job.id)
        self._job_folders.add(id)
        return self.own / id


def _remove(folder: Path) -> None:
    """It is renamed first, so that a kill cannot leave half a run where the next call would take it up."""
    shutil.rmtree(leaving := folder.with_name(f".leaving-{folder.name}"), ignore_errors=True)
    shutil.rmtree(folder.rename(leaving))
