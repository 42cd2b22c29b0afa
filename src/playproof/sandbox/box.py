"""One sandbox for a whole run, in which each command is a numbered job."""

import errno
import os
import re
import shutil
import subprocess
import tempfile
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Self, cast

import psutil

from playproof.errors import HarnessError, NamespaceDeniedError
from playproof.sandbox.folder import Folder
from playproof.sandbox.policy import (
    SCRATCH,
    WAYS_ON,
    WITHOUT_SANDBOX,
    WORKSPACE,
    SandboxPolicy,
    bubblewrap,
    environment,
)

MEASURE_EVERY_SECONDS = 0.25
# Stops a runaway `yes` from filling the disk.
LARGEST_FILE_KB = 1 << 19
# The kernel counts threads, of which a browser has hundreds. Its limit only slows a fork bomb until it is measured.
THREADS_PER_PROCESS = 16
PATIENCE_SECONDS = 5
# What bubblewrap says when it gets no user namespace, or one in which it may do nothing.
DENIED = re.compile("namespace|uid map|setgroups|RTM_NEW|mount proc|make / slave")


@dataclass
class SandboxJob:
    number: int
    ended: threading.Event = field(default_factory=threading.Event)
    status: int | None = None
    lost: str | None = None
    """Why the whole sandbox went down while this job ran."""

    @property
    def log(self) -> str:
        """Its output, within the scratch folder."""
        return f"jobs/{self.number}.log"


class Sandbox:
    """A confined shell. It starts with the first job, and again after anything brings it down, which files outlast."""

    def __init__(
        self,
        workspace: Folder,
        scratch: Path,
        policy: SandboxPolicy,
        hidden: Iterable[Path] = (),
        lent: Iterable[Path] = (),
    ) -> None:
        """`lent` are further paths to read, which unlike the policy's mounts are not put on the PATH."""
        self.workspace = workspace
        self.scratch = Folder(scratch)
        self.policy = policy
        self.workspace_path = WORKSPACE if policy.confined else workspace.root
        self.scratch_path = SCRATCH if policy.confined else scratch
        self.jobs: dict[int, SandboxJob] = {}
        self._hidden = tuple(hidden)
        self._lent = tuple(lent)
        self._process: subprocess.Popen[bytes] | None = None
        self._listener: threading.Thread | None = None
        self._cause: str | None = None
        self._unreported: str | None = None
        scratch.mkdir(parents=True, exist_ok=True)
        used = (re.fullmatch(r"jobs/(\d+)\.sh", name) for name, _ in self.scratch.walk())
        self._numbered = max((int(match[1]) for match in used if match), default=0)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def start(self, command: str) -> SandboxJob:
        if self._process is None or self._process.poll() is not None:
            self.close()
            self._open()
        self._numbered += 1
        job = self.jobs[self._numbered] = SandboxJob(self._numbered)
        # From a file, a command is not in any process's arguments, where its own `pkill -f` would find it.
        self.scratch.write(f"jobs/{job.number}.sh", command.encode(errors="replace") + b"\n")
        self._send(f"start {job.number}")
        return job

    def stop(self, job: SandboxJob) -> None:
        self._send(f"stop {job.number}")
        if not job.ended.wait(PATIENCE_SECONDS):
            self.close()

    def has(self, program: str) -> bool:
        return shutil.which(program, path=environment(self.policy, self.scratch_path)["PATH"]) is not None

    def take_failure(self) -> str | None:
        """Why the sandbox went down, if it has since this was last asked."""
        cause, self._unreported = self._unreported, None
        return cause

    def locate(self, path: str) -> tuple[Folder, str]:
        """The folder and the name, out here, of a path as a command would write it."""
        inside = Path(os.path.normpath(self.workspace_path / path))
        for top, folder in ((self.workspace_path, self.workspace), (self.scratch_path, self.scratch)):
            if inside.is_relative_to(top):
                return folder, folder.resolve(str(inside.relative_to(top)))
        raise PermissionError(errno.EACCES, f"It is outside {self.workspace_path} and {self.scratch_path}")

    def close(self) -> None:
        """Ends every process in the sandbox."""
        if self._process and self._listener:
            self._end(self._process)
            self._listener.join()
        self._process = self._listener = None

    def _open(self) -> None:
        self.scratch.write("jobs/jobs.sh", Path(__file__).with_name("jobs.sh").read_bytes())
        self.scratch.write("home/.keep", b"")
        confined, jobs = self.policy.confined, self.scratch_path / "jobs"
        wrap = bubblewrap(self.policy, self.workspace, self.scratch.root, self._hidden, self._lent) if confined else []
        threads = str(self.policy.processes * THREADS_PER_PROCESS) if confined else ""
        process = subprocess.Popen(
            [*wrap, "bash", str(jobs / "jobs.sh"), str(jobs), threads, str(LARGEST_FILE_KB)],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            cwd=self.workspace.root,
            env=environment(self.policy, self.scratch_path),
            start_new_session=True,
        )
        said: list[str] = []
        while (line := cast(IO[bytes], process.stdout).readline()) != b"ready\n":
            if not line:
                process.communicate()
                raise _not_started(" ".join(said).rstrip("."))
            said.append(line.decode(errors="replace").strip())
        self._process, self._cause = process, None
        self._listener = threading.Thread(target=self._listen, args=(process,), daemon=True)
        self._listener.start()
        threading.Thread(target=self._enforce_caps, args=(process, self._listener), daemon=True).start()

    def _send(self, line: str) -> None:
        if self._process:
            with suppress(BrokenPipeError, ValueError):
                cast(IO[bytes], self._process.stdin).write(f"{line}\n".encode())

    def _listen(self, process: subprocess.Popen[bytes]) -> None:
        with process:
            for line in cast(IO[bytes], process.stdout):
                if (told := re.fullmatch(rb"(\d+) (\d+)\n", line)) and (job := self.jobs.get(int(told[1]))):
                    job.status = int(told[2]) if job.status is None else job.status
                    job.ended.set()
        self._unreported = self._cause or "A command killed the process that runs its jobs."
        for job in list(self.jobs.values()):
            if not job.ended.is_set():
                job.lost = self._unreported
                job.ended.set()

    def _enforce_caps(self, process: subprocess.Popen[bytes], listener: threading.Thread) -> None:
        with suppress(psutil.NoSuchProcess):
            top = psutil.Process(process.pid)
            while listener.is_alive():
                if cause := _broken_cap(top, self.policy):
                    self._cause = cause
                    self._end(process)
                listener.join(MEASURE_EVERY_SECONDS)

    def _end(self, process: subprocess.Popen[bytes]) -> None:
        """At the end of its input the job runner kills its jobs and leaves, which takes the namespace down."""
        cast(IO[bytes], process.stdin).close()
        try:
            process.wait(1)
        except subprocess.TimeoutExpired:
            process.kill()


def _broken_cap(top: psutil.Process, policy: SandboxPolicy) -> str | None:
    """A sentence about the cap that the processes under `top` have passed, if they have.

    The kernel's own limits fall short: those on memory hold for each process alone and break Chromium and Node, and the
    one on processes does not bind root.
    """
    try:
        family = top.children(recursive=True)
    except psutil.Error:
        return None
    if len(family) > policy.processes:
        return f"It ran more than {policy.processes} processes."
    # Resident size is quick to read but counts shared pages many times, so it only decides whether to look closer.
    if all(_megabytes(family, exact=exact) > policy.memory_mb for exact in (False, True)):
        return f"It used more than {policy.memory_mb} MB of memory."
    return None


def _megabytes(family: list[psutil.Process], *, exact: bool) -> float:
    total = 0
    for process in family:
        with suppress(psutil.Error):
            memory = process.memory_full_info() if exact else process.memory_info()
            total += getattr(memory, "pss", memory.rss)
    return total / 2**20


def _not_started(said: str) -> HarnessError:
    failure = f"The agent's sandbox will not start: {said}."
    if DENIED.search(said):
        return NamespaceDeniedError(f"{failure} `playproof doctor` names the cause and the remedy. {WITHOUT_SANDBOX}")
    return HarnessError(f"{failure} {WAYS_ON}")


@contextmanager
def temporary_sandbox(policy: SandboxPolicy, lent: Iterable[Path] = ()) -> Iterator[Sandbox]:
    """A sandbox with an empty workspace, for trying something out."""
    with tempfile.TemporaryDirectory(prefix="playproof-") as folder:
        workspace = Path(folder, "workspace")
        workspace.mkdir()
        with Sandbox(Folder(workspace), Path(folder, "scratch"), policy, lent=lent) as sandbox:
            yield sandbox


def try_sandbox(policy: SandboxPolicy | None = None) -> None:
    """Really runs a command in a sandbox. Where that cannot be done, the HarnessError says what to do instead."""
    with temporary_sandbox(policy or SandboxPolicy()) as sandbox:
        sandbox.start("touch proof").ended.wait(6 * PATIENCE_SECONDS)
        if not (sandbox.workspace.root / "proof").exists():
            raise HarnessError(f"The agent's sandbox starts, but a command in it cannot write a file. {WAYS_ON}")
