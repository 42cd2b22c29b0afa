"""Hands another agent program a game to build, in the sandbox and under the limits that ours would have."""

import queue
import shlex
import shutil
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from playproof.agent.events import CHANNEL, AgentStopped, StopReason
from playproof.agent.limits import BudgetUsed
from playproof.build.agent_build import describe_setting
from playproof.build.context import BuildContext
from playproof.build.events import BuildEnding, BuildResumed
from playproof.build.others.adapter import AdapterValues, OtherAgent
from playproof.build.others.events import Exited, Launched, ProxyRefused
from playproof.build.others.installation import Installation, find_installation, last_words, launch_script, python_parts
from playproof.build.others.overrides import RequestOverrides
from playproof.build.others.proxy import ProxiedRequest, Proxy
from playproof.build.others.transcript import Transcript
from playproof.build.wording import PROMPTS
from playproof.errors import HarnessError, PlayproofError
from playproof.models.chat import Reply
from playproof.models.failures import SilenceError
from playproof.models.recording import require_live_server
from playproof.runs.records import Event
from playproof.sandbox.box import Sandbox, SandboxJob

LOG = "agent.log"
POLL_SECONDS = 0.1
RELAY_SECONDS = 60
# The relay runs on our own Python, since the system may have none.
PYTHON = Path(sys.executable).resolve()


def build_with_other(context: BuildContext, agent: OtherAgent) -> tuple[BuildEnding, int]:
    """Returns how the program ended, and at which turn. One that was interrupted starts again on the files it left."""
    kinds: tuple[type[Event], ...] = (AgentStopped, BuildResumed)
    last = next(reversed(context.run.run.events(*kinds)), None)
    transcript = Transcript(context.run)
    if not isinstance(last, AgentStopped):
        last = AgentStopped(reason=ProgramRun(context, agent, transcript).run())
        context.run.log(last)
    return BuildEnding(last.reason.value), transcript.turns


class ProgramRun:
    """One run of the program, from its launch to its end."""

    def __init__(self, context: BuildContext, agent: OtherAgent, transcript: Transcript) -> None:
        request, client = context.request, context.client
        self._context = context
        self._agent = agent
        self._transcript = transcript
        overrides = RequestOverrides(client.dialect, client.sampling(request.sampling), request.walls.reaches_network)
        spent = BudgetUsed(context.run.seconds, transcript.turns, context.cost.spent)
        self._proxy = Proxy(client, overrides, request.limits, spent, lambda: context.run.seconds)

    def run(self) -> StopReason:
        found = find_installation(self._agent, self._context.request.walls)
        with tempfile.TemporaryDirectory(prefix="playproof-") as shared:
            shutil.copy(Path(__file__).with_name("relay.py"), shared)
            lent = (*found.mounts, Path(shared), *python_parts(PYTHON.parent.parent))
            sandbox = self._context.sandbox(lent)
            with self._proxy.serving(Path(shared, "model")), sandbox:
                relay = Relay(sandbox, Path(shared))
                job = self._launch(sandbox, found, relay.port)
                try:
                    reason = self._watch(job, relay)
                finally:
                    self._keep_output(sandbox, job)
        self._log_reports(0)
        return self._ending(reason, job, last_words(sandbox, job.log))

    def _launch(self, sandbox: Sandbox, found: Installation, port: int) -> SandboxJob:
        context, agent = self._context, self._agent
        prompt = PROMPTS.render(
            "other-agent",
            task=context.request.task.prompt,
            setting=describe_setting(context, sandbox, existing=bool(context.snapshots.names())),
            again=self._transcript.turns > 0,
        )
        values = AdapterValues(
            prompt=prompt,
            model=context.client.endpoint.model,
            wire=agent.wire_for(context.client.endpoint),
            url=f"http://127.0.0.1:{port}",
            key=self._proxy.key,
            context=context.context_tokens,
            workspace=str(sandbox.workspace_path),
            home=str(sandbox.scratch_path / "home"),
        )
        context.run.log(Launched(agent=agent.name, version=agent.version))
        return sandbox.start(launch_script(agent, sandbox, found, values, version=False))

    def _watch(self, job: SandboxJob, relay: "Relay") -> StopReason | None:
        """Until the program exits, which gives None, or reaches a limit."""
        run, limits, client = self._context.run, self._context.request.limits, self._context.client
        while not job.ended.is_set():
            run.doing(f"{self._agent.name}: turn {self._transcript.turns + 1}, minute {run.seconds / 60:.0f}")
            if reason := self._log_reports(POLL_SECONDS):
                return reason
            awaited = self._proxy.awaited
            if awaited and awaited.silent_seconds > client.timeout:
                raise SilenceError(client.timeout).fatal(client.endpoint)
            if run.seconds >= 60 * limits.minutes:
                if awaited and (silence := awaited.silent_seconds):
                    require_live_server(run, CHANNEL, client.endpoint.url, silence, awaited.draft.first_token_seconds)
                return StopReason.TIME_LIMIT
            relay.keep_up()
        return None

    def _log_reports(self, wait: float) -> StopReason | None:
        with suppress(queue.Empty):
            while True:
                match report := self._proxy.reports.get(timeout=wait):
                    case ProxiedRequest():
                        self._transcript.asked(report.wire, report.body)
                        self._context.snapshots.take(self._transcript.turns)
                    case Reply():
                        self._transcript.replied(report)
                    case ProxyRefused():
                        self._context.run.log(report)
                    case PlayproofError():
                        raise report
                    case StopReason():
                        return report
                wait = 0
        return None

    def _ending(self, limit: StopReason | None, job: SandboxJob, said: str) -> StopReason:
        """A program that never got a reply, or whose server failed it at the last, has not been measured."""
        if not limit:
            self._context.run.log(Exited(status=job.status, last_words=job.lost or said))
        if self._proxy.trouble and limit in (None, StopReason.TIME_LIMIT):
            raise self._proxy.trouble
        if not self._transcript.turns and not (limit and self._transcript.requests):
            refusal = next(reversed(self._context.run.run.events(ProxyRefused)), None)
            cause = f"The server said: {refusal.detail}" if refusal else f"It said: {job.lost or said}"
            raise HarnessError(f"{self._agent.name} ended without one reply from the model. {cause}")
        return limit or (StopReason.FINISHED if job.status == 0 else StopReason.CRASHED)

    def _keep_output(self, sandbox: Sandbox, job: SandboxJob) -> None:
        with suppress(OSError), sandbox.scratch.open(job.log) as log, (self._context.run.path / LOG).open("ab") as kept:
            shutil.copyfileobj(log, kept)


class Relay:
    """A job in the sandbox that joins a port, which agents want, to the proxy's socket, since it has no network."""

    def __init__(self, sandbox: Sandbox, shared: Path) -> None:
        self._sandbox = sandbox
        self._command = shlex.join([str(PYTHON), "-I", "-S", str(shared / "relay.py"), str(shared / "model")])
        self._job = sandbox.start(f"exec {self._command} 0")
        deadline = time.monotonic() + RELAY_SECONDS
        while not (said := last_words(sandbox, self._job.log)).isdigit():
            if self._job.ended.wait(0.02) or time.monotonic() > deadline:
                raise HarnessError(f"The way from the sandbox to the model will not open. It said: {said}")
        self.port = int(said)

    def keep_up(self) -> None:
        """An agent that kills its own Python servers by name kills this too."""
        if self._job.ended.is_set() and not self._job.lost:
            self._job = self._sandbox.start(f"exec {self._command} {self.port}")
