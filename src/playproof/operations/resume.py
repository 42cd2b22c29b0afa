"""Takes a stopped run up again, and leaves messages for one."""

from pathlib import Path
from typing import Protocol

from playproof.agent.events import Told
from playproof.agent.limits import Limits
from playproof.build.kind import carry_out
from playproof.build.request import KIND, BuildRequest, current_request
from playproof.build.result import BuildResult
from playproof.config.settings import Settings
from playproof.errors import UsageError
from playproof.operations.trust import require_trusted
from playproof.results.report.page import write_report
from playproof.runs import inbox
from playproof.runs.folder import Run
from playproof.runs.records import RunStatus
from playproof.runs.writer import Watcher


class RunResult(Protocol):
    @property
    def run(self) -> Path: ...


def resume(run: Run, flags: Settings, settings: Settings, watcher: Watcher | None = None) -> RunResult:
    """The run keeps its settings, but for the limits, the address and the longest reply in `flags`."""
    require_trusted(run, given={flags.base_url, settings.base_url, settings.decider_url})
    # Each kind has slow imports of its own.
    match run.header.kind:
        case "build":
            return resume_build(run, flags, settings, watcher)
        case "play":
            from playproof.play.kind import resume_play

            return resume_play(run, flags, settings, watcher)
        case "judge":
            from playproof.judge.kind import resume_judge

            return resume_judge(run, flags, settings, watcher)
        case "marathon":
            from playproof.marathon.kind import resume_marathon

            return resume_marathon(run, flags, settings, watcher)
    raise UsageError(f"{run.id} is a {run.header.kind}, which cannot be resumed. Run the command again.")


def resume_build(run: Run, flags: Settings, settings: Settings, watcher: Watcher | None = None) -> BuildResult:
    request = _request(run)
    status = run.ending().status
    if status is RunStatus.RUNNING:
        raise UsageError(f"{run.id} is still running. `playproof tell {run.id} TEXT` sends it a message.")
    was = request.limits
    limits = Limits(
        minutes=flags.minutes or was.minutes, turns=flags.max_turns or was.turns, cost=flags.max_cost or was.cost
    )
    more = limits != was or bool(inbox.unread(run, {told.letter for told in run.events(Told) if told.letter}))
    if status is RunStatus.FINISHED and not more:
        return BuildResult.read(run, write_report(run))
    if request.one_shot and more:
        raise UsageError(f"{run.id} is a one-shot, which has one request and no budget to raise. Start a new build.")
    judge = request.judge.moved_with(request.builder, flags.base_url) if request.judge else None
    changes = {"limits": limits, "base_url": flags.base_url or request.base_url, "judge": judge}
    return carry_out(request.model_copy(update=changes), settings, watcher, run, more=more, max_tokens=flags.max_tokens)


def tell(run: Run, text: str) -> inbox.Letter:
    if _request(run).one_shot:
        raise UsageError(f"{run.id} is a one-shot, which reads no messages.")
    if agent := _request(run).agent:
        raise UsageError(f"{run.id} is built by {agent.name}, which reads no messages.")
    if not text.strip():
        raise UsageError("The message is empty. Say what the agent should know.")
    return inbox.leave(run, text)


def _request(run: Run) -> BuildRequest:
    if run.header.kind != KIND:
        raise UsageError(f"{run.id} is a {run.header.kind}, not a build. `playproof runs` lists the runs.")
    return current_request(run)
