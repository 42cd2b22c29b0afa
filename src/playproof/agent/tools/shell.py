"""Commands in the sandbox, in the foreground or as background jobs."""

import os
from typing import Any

from pydantic import BaseModel, Field
from rich.ansi import re_ansi

from playproof.agent.tools.tool import Result, Room, Tool
from playproof.sandbox.box import Job, Sandbox

DEFAULT_SECONDS = 120
# Long enough for a server to say that its port is taken.
FIRST_WORDS_SECONDS = 1.0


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

    def tools(self) -> list[Tool[Any]]:
        return [Tool("shell", Shell, self._shell), Tool("job", LookAtJob, self._look)]

    def _shell(self, given: Shell, room: Room) -> Result:
        job = self._sandbox.start(given.command)
        seconds = min(FIRST_WORDS_SECONDS if given.background else given.timeout or DEFAULT_SECONDS, room.seconds)
        if job.ended.wait(seconds) or given.background:
            return self._report(job, room)
        self._sandbox.stop(job)
        ending = f"Stopped after {seconds:.3g} s. Give a longer timeout, or use background for what never ends."
        return Result(f"{self._output(job, room)}\n[{ending}]".lstrip(), failed=True)

    def _look(self, given: LookAtJob, room: Room) -> Result:
        job = self._sandbox.jobs.get(given.job)
        if not job:
            running = [str(job.number) for job in self._sandbox.jobs.values() if not job.ended.is_set()]
            return Result(f"There is no job {given.job}. Running: {', '.join(running) or 'none'}.", failed=True)
        job.ended.wait(min(given.wait, room.seconds))
        if not given.stop:
            return self._report(job, room)
        self._sandbox.stop(job)
        return Result(f"{self._output(job, room)}\n[Job {job.number} is stopped.]".lstrip())

    def _report(self, job: Job, room: Room) -> Result:
        ended = job.ended.is_set()
        lines = [self._output(job, room)]
        if not ended:
            lines.append(f"[Running as job {job.number}.]")
        elif job.status or (job.status == 0 and not lines[0]):
            lines.append(f"[Exit status {job.status}.]")
        if cause := self._sandbox.fall() or job.lost:
            lines.append(f"[The sandbox was restarted, which ended all its processes. {cause} Files are kept.]")
        return Result("\n".join(filter(None, lines)), failed=ended and job.status != 0)

    def _output(self, job: Job, room: Room) -> str:
        """What the job has written since it was last shown: all of it, or its two ends."""
        try:
            with self._sandbox.scratch.open(job.log) as log:
                size = os.fstat(log.fileno()).st_size
                start = log.seek(min(self._shown.get(job.number, 0), size))
                self._shown[job.number] = size
                left_out = size - start - room.characters
                if left_out <= 0:
                    return _text(log.read(size - start))
                head = log.read(room.characters // 3)
                log.seek(left_out, os.SEEK_CUR)
                tail = log.read(room.characters - len(head))
        except OSError:  # The command has not begun, or has cleared /tmp.
            return ""
        whole = self._sandbox.scratch_path / job.log
        return f"{_text(head)}\n[{left_out:,} bytes left out. The whole output is in {whole}]\n{_text(tail)}"


def _text(output: bytes) -> str:
    return re_ansi.sub("", output.decode(errors="replace")).replace("\0", "\N{REPLACEMENT CHARACTER}").rstrip()
