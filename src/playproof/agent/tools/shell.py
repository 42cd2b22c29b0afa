"""Commands in the sandbox, in the foreground or as background jobs."""

import os
import re
import time
from typing import Any

from pydantic import BaseModel, Field
from rich.ansi import re_ansi

from playproof.agent.tools.tool import Tool, ToolLimits, ToolResult
from playproof.sandbox.box import Sandbox, SandboxJob

DEFAULT_SECONDS = 120
# Long enough for a server to say that its port is taken.
FIRST_WORDS_SECONDS = 1.0
# A look that finds nothing takes this long, so that a fast model does not spend all its turns on one quiet job.
SHORTEST_QUIET_LOOK_SECONDS = 2.0
# Waiting for quiet jobs is work, until it has taken this many short waits or this long. Then it may be a loop.
MOST_SHORT_WAITS, SHORT_WAIT_SECONDS, MOST_QUIET_SECONDS = 30, 20, 600
SLEEP = re.compile(r"\bsleep\s+[\d.]")
# The loop guard knows a reasonable wait by these words.
STILL_RUNNING = "[Still running: job"
OVERDUE = "[You have waited long for job {}. A server never ends. Give any other job one long wait, or stop it.]"


class Shell(BaseModel):
    """Runs a bash command in the workspace and returns its output. Each call is a new shell with no stdin."""

    command: str
    timeout: float | None = Field(None, gt=0, description=f"Seconds, {DEFAULT_SECONDS} unless given.")
    background: bool = Field(False, description="Leave it running as a job, such as a server.")


class LookAtJob(BaseModel):
    """Returns the new output of a background job."""

    job: int
    wait: float = Field(0, ge=0, description="Seconds to wait for it to end.")
    stop: bool = False


class ShellTools:
    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox
        self._shown: dict[int, int] = {}
        self._waits: list[float] = []
        """The seconds of each wait since a background job last wrote, or a new kind of one began."""
        self._latest_background = ""

    def tools(self) -> list[Tool[Any]]:
        return [Tool("shell", Shell, self._shell), Tool("job", LookAtJob, self._look)]

    def _shell(self, given: Shell, limits: ToolLimits) -> ToolResult:
        began = time.monotonic()
        job = self._sandbox.start(given.command)
        seconds = min(FIRST_WORDS_SECONDS if given.background else given.timeout or DEFAULT_SECONDS, limits.seconds)
        ended = job.ended.wait(seconds)
        if given.background:
            if given.command != self._latest_background:
                self._waits.clear()
            self._latest_background = given.command
            return self._report(job, limits)
        if ended:
            result = self._report(job, limits)
            slept = SLEEP.search(given.command) and self._running() and not result.failed
            if slept and self._count_wait(began):
                return ToolResult(f"{result.text}\n{STILL_RUNNING} {self._running()}.]")
            return result
        self._sandbox.stop(job)
        ending = f"Stopped after {seconds:.3g} s. Give a longer timeout, or use background for what never ends."
        return ToolResult(f"{self._output(job, limits)}\n[{ending}]".lstrip(), failed=True)

    def _look(self, given: LookAtJob, limits: ToolLimits) -> ToolResult:
        job = self._sandbox.jobs.get(given.job)
        if not job:
            return ToolResult(f"There is no job {given.job}. Running: {self._running() or 'none'}.", failed=True)
        began = time.monotonic()
        job.ended.wait(min(given.wait, limits.seconds))
        if given.stop:
            self._sandbox.stop(job)
            return ToolResult(f"{self._output(job, limits)}\n[Job {job.number} is stopped.]".lstrip())
        if self._is_quiet(job):
            job.ended.wait(min(SHORTEST_QUIET_LOOK_SECONDS, limits.seconds) - given.wait)
        if self._is_quiet(job):
            return ToolResult(
                f"{STILL_RUNNING} {job.number}.]" if self._count_wait(began) else OVERDUE.format(job.number)
            )
        if not job.ended.is_set():
            self._waits.clear()
        return self._report(job, limits)

    def _running(self) -> str:
        return ", ".join(str(job.number) for job in self._sandbox.jobs.values() if not job.ended.is_set())

    def _is_quiet(self, job: SandboxJob) -> bool:
        """Whether the job is running, and has written nothing since it was last shown."""
        try:
            with self._sandbox.scratch.open(job.log) as log:
                return not job.ended.is_set() and os.fstat(log.fileno()).st_size == self._shown.get(job.number, 0)
        except OSError:  # The command has cleared /tmp.
            return not job.ended.is_set()

    def _count_wait(self, began: float) -> bool:
        """Counts a wait, and says whether waiting is still reasonable."""
        self._waits.append(time.monotonic() - began)
        short = [seconds for seconds in self._waits if seconds < SHORT_WAIT_SECONDS]
        hasty = len(short) > MOST_SHORT_WAITS and self._waits[-1] < SHORT_WAIT_SECONDS
        return not hasty and sum(self._waits) <= MOST_QUIET_SECONDS

    def _report(self, job: SandboxJob, limits: ToolLimits) -> ToolResult:
        ended = job.ended.is_set()
        lines = [self._output(job, limits)]
        if not ended:
            lines.append(f"[Running as job {job.number}.]")
        elif job.status or (job.status == 0 and not lines[0]):
            lines.append(f"[Exit status {job.status}.]")
        if cause := self._sandbox.take_failure() or job.lost:
            lines.append(f"[The sandbox was restarted, which ended all its processes. {cause} Files are kept.]")
        return ToolResult("\n".join(filter(None, lines)), failed=ended and job.status != 0)

    def _output(self, job: SandboxJob, limits: ToolLimits) -> str:
        """What the job has written since it was last shown: all of it, or its two ends."""
        try:
            with self._sandbox.scratch.open(job.log) as log:
                size = os.fstat(log.fileno()).st_size
                start = log.seek(min(self._shown.get(job.number, 0), size))
                self._shown[job.number] = size
                left_out = size - start - limits.characters
                if left_out <= 0:
                    return _text(log.read(size - start))
                head = log.read(limits.characters // 3)
                log.seek(left_out, os.SEEK_CUR)
                tail = log.read(limits.characters - len(head))
        except OSError:  # The command has not begun, or has cleared /tmp.
            return ""
        whole = self._sandbox.scratch_path / job.log
        return f"{_text(head)}\n[{left_out:,} bytes left out. The whole output is in {whole}]\n{_text(tail)}"


def _text(output: bytes) -> str:
    return re_ansi.sub("", output.decode(errors="replace")).replace("\0", "\N{REPLACEMENT CHARACTER}").rstrip()
