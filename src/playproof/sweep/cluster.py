"""Workers on a Ray cluster. A job's folder travels with it, so the nodes share no disk."""

import io
import logging
import os
import tarfile
import tempfile
from pathlib import Path
from shutil import rmtree

import ray

from playproof.errors import HarnessError, PlayproofError
from playproof.kinds import kind_of
from playproof.results.trust import trust_run
from playproof.sweep.working import Order, Processes, runs_in

# A node that dies is no fault of the job's, so these are apart from the sweep's own retries.
MOST_LOST_NODES = 5


class Cluster:
    def __init__(self, address: str, count: int | None) -> None:
        os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
        try:
            ray.init(address=address, log_to_driver=False, logging_level=logging.ERROR)
        except (ConnectionError, ValueError, RuntimeError) as error:
            raise HarnessError(f"Cannot reach a Ray cluster at {address}: {error}") from None
        self.count = count or max(1, int(ray.cluster_resources().get("CPU", 1)))
        self._task = ray.remote(num_cpus=1, max_retries=MOST_LOST_NODES)(_work_on_node)
        self._stopped = False

    def run(self, order: Order, folder: Path) -> None:
        for run in runs_in(folder):
            kind_of(run).require_trusted(run)
        pending = self._task.remote(order, _pack(folder))
        while not ray.wait([pending], timeout=1)[0]:
            if self._stopped:
                ray.cancel(pending, force=True)
                raise InterruptedError
        try:
            packed, error = ray.get(pending)
        except ray.exceptions.RayError as lost:
            raise HarnessError(f"The cluster lost the job: {str(lost).splitlines()[0]}") from None
        # A kill must not leave half a run where the next call would take it up.
        arriving = folder.with_name(f".{folder.name}")
        rmtree(arriving, ignore_errors=True)
        _unpack(packed, arriving)
        rmtree(folder)
        arriving.rename(folder)
        if error:
            raise error

    def stop(self) -> None:
        self._stopped = True


def _work_on_node(order: Order, packed: bytes) -> tuple[bytes, PlayproofError | None]:
    with tempfile.TemporaryDirectory(prefix="playproof-job-") as scratch:
        _unpack(packed, folder := Path(scratch))
        try:
            Processes(1).run(order, folder)
        except PlayproofError as error:
            return _pack(folder), error
        return _pack(folder), None


def _pack(folder: Path) -> bytes:
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        archive.add(folder, ".")
    return packed.getvalue()


def _unpack(packed: bytes, folder: Path) -> None:
    def safe(member: tarfile.TarInfo, path: str) -> tarfile.TarInfo | None:
        """An agent may have left a link that leads out of its workspace."""
        try:
            return tarfile.data_filter(member, path)
        except tarfile.FilterError:
            return None

    folder.mkdir(exist_ok=True)
    with tarfile.open(fileobj=io.BytesIO(packed)) as archive:
        archive.extractall(folder, filter=safe)
    # Each machine seals runs with a secret of its own, and these come from this sweep's other side.
    for run in runs_in(folder):
        trust_run(run)
