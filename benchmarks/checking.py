"""Runs the real `playproof check` for a benchmark, and times and weighs it."""

import json
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil


@dataclass(frozen=True)
class Timed:
    result: dict
    seconds: float
    peak_mb: float
    """Proportional set size, summed over the whole process tree, so that shared pages count once."""

    @property
    def statuses(self) -> dict[str, str]:
        return {check["id"]: check["status"] for check in self.result["checks"]}

    @property
    def advisories(self) -> set[str]:
        return {advisory["id"] for advisory in self.result["advisories"]}

    def detail(self, name: str) -> str:
        return next(check["detail"] for check in self.result["checks"] if check["id"] == name)


def timed_check(game: Path, runs: Path, *flags: str) -> Timed:
    command = [sys.executable, "-m", "playproof", "check", str(game), "--runs", str(runs), "--json", *flags]
    began, peak = time.monotonic(), 0
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        process = psutil.Popen(command, stdout=out, stderr=err)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(each.memory_full_info().pss for each in [process, *process.children(True)]))
            with suppress(psutil.TimeoutExpired, subprocess.TimeoutExpired):
                process.wait(4)
        seconds = time.monotonic() - began
        out.seek(0)
        err.seek(0)
        if not (printed := out.read()):
            raise SystemExit(f"{game}: {err.read().decode()[-500:]}")
        return Timed(json.loads(printed), seconds, peak / 2**20)
