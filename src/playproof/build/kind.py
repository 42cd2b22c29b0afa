"""Starts a build, or takes one up again, once all that it needs is known to work. It always leaves a report."""

from collections.abc import Iterable
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

from playproof.agent.events import one_line
from playproof.agent.limits import Limits
from playproof.agent.rules import choose_rules
from playproof.browser.display import input_mode
from playproof.build.builder import build
from playproof.build.cost import require_prices
from playproof.build.events import BuildBegan, BuildHalted, BuildResumed, SmallContext
from playproof.build.others.adapter import choose_agent
from playproof.build.others.installation import try_agent
from playproof.build.request import KIND, BuildRequest
from playproof.build.result import BuildResult
from playproof.build.task import choose_task
from playproof.build.workspace import require_few_files, require_workdir
from playproof.check.runner import require_browser
from playproof.config.settings import Settings
from playproof.decisions.deciders import open_decider
from playproof.errors import UsageError
from playproof.judge.request import ModelChoice
from playproof.models.chat import Sampling
from playproof.models.connect import open_model
from playproof.models.context_size import require_chosen_context, small_context
from playproof.proofs.asking import open_judges
from playproof.results.report.page import write_report
from playproof.runs.folder import Run
from playproof.runs.writer import Watcher, reopen_run, start_run
from playproof.sandbox.box import try_sandbox
from playproof.sandbox.policy import SandboxPolicy


@dataclass(frozen=True)
class BuildOptions:
    """What is asked of one build, beyond the settings. What loosens the sandbox is only ever asked for outright."""

    prompt: str | None = None
    task: str | None = None
    one_shot: bool = False
    blind: bool = False
    workdir: Path | None = None
    allow_network: bool = False
    unconfined: bool = False
    mounts: tuple[Path, ...] = ()
    agent: str | None = None
    """A shipped adapter's name, or an adapter's path. None is Playproof's own agent."""
    requirements: Path | None = None
    judge: str | None = None
    """The model that confirms proofs, as NAME or NAME@URL. None is the one that builds."""


def start_build(order: BuildOptions, settings: Settings, watcher: Watcher | None = None) -> BuildResult:
    return carry_out(build_request(order, settings), settings, watcher)


def carry_out(
    request: BuildRequest,
    settings: Settings,
    watcher: Watcher | None,
    run: Run | None = None,
    *,
    more: bool = False,
    max_tokens: int | None = None,
) -> BuildResult:
    """Builds in a new run, or in `run`. With `more`, an agent that had stopped goes on, under the request's limits."""
    doing = watcher.doing if watcher else None
    if request.workdir:
        require_workdir(request.workdir, run.path.parent if run else settings.runs)
        if not run:
            require_few_files(request.workdir, settings.runs, settings.cache)
    with ExitStack() as stack:
        client = stack.enter_context(open_model(request.model, request.base_url, settings.timeout, doing, max_tokens))
        [judge] = (
            stack.enter_context(open_judges([request.judge], settings.timeout, doing, max_tokens))
            if request.judge
            else [client]
        )
        decider = stack.enter_context(closing(open_decider(request.decider, request.decider_url)))
        require_chosen_context(client, request.context)
        if request.limits.cost:
            require_prices([client, judge], decider, "--max-turns")
        if not request.one_shot:
            try_sandbox(request.walls)
        if request.agent:
            request.agent.wire_for(client.endpoint)
            request = request.model_copy(update={"agent": try_agent(request.agent, request.walls)})
        require_browser(settings.model_copy(update={"input": request.input}))
        subject = request.task.name or one_line(request.task.prompt.partition("\n")[0], 60)
        writing = reopen_run(run, watcher) if run else start_run(settings.runs, KIND, subject, request, watcher)
        try:
            with writing as writer:
                run = writer.run
                writer.log(BuildBegan(id=run.id))
                if not request.context and (problem := small_context(client)):
                    writer.log(SmallContext(problem=problem))
                if more:
                    writer.log(BuildResumed(limits=request.limits))
                try:
                    build(writer, settings, client, decider, judge)
                except BaseException:
                    writer.log(BuildHalted(id=run.id))
                    raise
        finally:
            report = write_report(run) if run else Path()
    return BuildResult.read(writer.run, report)


def build_request(order: BuildOptions, settings: Settings) -> BuildRequest:
    """Finds every mistake that can be found without a server."""
    task = choose_task(order.prompt, order.task, order.requirements)
    rules = choose_rules(settings.rules, settings.without)
    if not settings.model:
        raise UsageError("Say which model builds: --model PROVIDER/NAME, such as llamacpp/qwen or openai/gpt-5.")
    if order.one_shot and order.workdir:
        raise UsageError("A one-shot cannot read a project. Leave out --one-shot or --workdir.")
    agent = choose_agent(order.agent)
    if agent and order.one_shot:
        raise UsageError("A one-shot has no agent. Leave out --one-shot or --agent.")
    ours = not (order.one_shot or agent)
    if ours and settings.effort and settings.decider.startswith("fixed:"):
        raise UsageError(f"--effort and --decider {settings.decider} both say how hard to think. Leave one out.")
    return BuildRequest(
        task=task,
        model=settings.model,
        base_url=settings.base_url,
        context=settings.context,
        sampling=Sampling.of(settings),
        seed=settings.seed,
        label=settings.label,
        input=input_mode(settings.input),
        limits=Limits(minutes=settings.minutes or task.minutes, turns=settings.max_turns, cost=settings.max_cost),
        one_shot=order.one_shot,
        agent=agent,
        blind=order.blind,
        workdir=order.workdir.expanduser().resolve() if order.workdir else None,
        rules=rules if ours else (),
        decider=settings.decider if ours else "rules",
        decider_url=settings.decider_url if ours else None,
        judge=ModelChoice(model=settings.model, base_url=settings.base_url).beside(order.judge)
        if order.judge
        else None,
        walls=SandboxPolicy(
            confined=not order.unconfined,
            network=order.allow_network,
            memory_mb=settings.sandbox_memory_mb,
            processes=settings.sandbox_processes,
            mounts=_mounts(order.mounts),
        ),
    )


def _mounts(mounts: Iterable[Path]) -> tuple[Path, ...]:
    folders = tuple(mount.expanduser().resolve() for mount in mounts)
    for folder in folders:
        if not folder.is_dir() or folder == folder.parent:
            raise UsageError(f"--mount {folder} must be a folder of programs, such as the one where Node is installed.")
    return folders
