"""The build as a kind of run: starts one, or takes one up again, once all that it needs is known to work."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import JsonValue

from playproof.agent.events import Told, one_line
from playproof.agent.limits import Limits
from playproof.agent.rules import choose_rules
from playproof.browser.display import input_mode
from playproof.build import export, report
from playproof.build.builder import build
from playproof.build.events import BuildBegan, BuildResumed, SmallContext, Snapshot
from playproof.build.others.adapter import choose_agent, shipped_agents
from playproof.build.others.installation import try_agent
from playproof.build.request import KIND, BuildRequest, current_request
from playproof.build.result import BuildResult
from playproof.build.snapshots import REPOSITORY
from playproof.build.summary import summary
from playproof.build.task import Task, choose_task
from playproof.build.workspace import require_few_files, require_workdir
from playproof.check.kind import CHECK
from playproof.check.replaying import rescore_checks, verify_checks
from playproof.check.runner import require_browser
from playproof.config.settings import Settings
from playproof.errors import UsageError
from playproof.families.task import InstanceLostError, split_tier
from playproof.judge.request import ModelChoice
from playproof.judge.rubric import Rubric, choose_rubric, rubric_from
from playproof.lifecycle.kind import Brief, RunKind
from playproof.lifecycle.models import RunModels
from playproof.lifecycle.replaying import CannotReplayError
from playproof.models.chat import Sampling
from playproof.pages.page import REPORT
from playproof.proofs.requirements import RequirementsFrozen
from playproof.runs import inbox
from playproof.runs.folder import Run
from playproof.runs.records import RunStatus
from playproof.runs.writer import Watcher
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


def start_build(options: BuildOptions, settings: Settings, watcher: Watcher | None = None) -> BuildResult:
    request = build_request(options, settings)
    return _carry_out(request.model_copy(update={"task": request.task.at_seed(request.seed)}), settings, watcher)


def resume_build(run: Run, flags: Settings, settings: Settings, watcher: Watcher | None = None) -> BuildResult:
    request = current_request(run)
    status = run.ending().status
    if status is RunStatus.RUNNING:
        raise UsageError(f"{run.id} is still running. `playproof tell {run.id} TEXT` sends it a message.")
    was = request.limits
    limits = Limits(
        minutes=flags.minutes or was.minutes, turns=flags.max_turns or was.turns, cost=flags.max_cost or was.cost
    )
    more = limits != was or bool(inbox.unread(run, {told.letter for told in run.events(Told) if told.letter}))
    if status is RunStatus.FINISHED and not more:
        return BuildResult.read(run, BUILD.write_report(run))
    if request.one_shot and more:
        raise UsageError(f"{run.id} is a one-shot, which has one request and no budget to raise. Start a new build.")
    request.task.at_seed(request.seed)  # An instance that can no longer be drawn could not be scored.
    judge = request.judge.moved_with(request.builder, flags.base_url) if request.judge else None
    changes = {"limits": limits, "base_url": flags.base_url or request.base_url, "judge": judge}
    return _carry_out(request.model_copy(update=changes), settings, watcher, run, flags.max_tokens, more=more)


def tell(run: Run, text: str) -> inbox.Letter:
    if run.header.kind != KIND:
        raise UsageError(f"{run.id} is a {run.header.kind}, not a build. `playproof runs` lists the runs.")
    request = current_request(run)
    if request.one_shot:
        raise UsageError(f"{run.id} is a one-shot, which reads no messages.")
    if request.agent:
        raise UsageError(f"{run.id} is built by {request.agent.name}, which reads no messages.")
    if not text.strip():
        raise UsageError("The message is empty. Say what the agent should know.")
    return inbox.leave(run, text)


def _carry_out(
    request: BuildRequest,
    settings: Settings,
    watcher: Watcher | None,
    run: Run | None = None,
    max_tokens: int | None = None,
    *,
    more: bool = False,
) -> BuildResult:
    """Builds in a new run, or in `run`. With `more`, an agent that had stopped goes on, under the request's limits."""
    if request.workdir:
        require_workdir(request.workdir, run.path.parent if run else settings.runs)
        if not run:
            require_few_files(request.workdir, settings.runs, settings.cache)
    with RunModels(settings, watcher, max_tokens) as models:
        client = models.open_builder(request, request.context)
        judge = models.open_judges([request.judge])[0] if request.judge else client
        decider = models.open_decider(request.decider, request.decider_url)
        if request.limits.cost:
            models.require_prices("--max-turns")
        if not request.one_shot:
            try_sandbox(request.walls)
        if request.agent:
            request.agent.wire_for(client.endpoint)
            request = request.model_copy(update={"agent": try_agent(request.agent, request.walls)})
        require_browser(settings.model_copy(update={"input": request.input}))
        with BUILD.open_run(subject_of_task(request.task), request, settings, watcher, run) as writer:
            if not request.context and client.context_problem:
                writer.log(SmallContext(problem=client.context_problem))
            if more:
                writer.log(BuildResumed(limits=request.limits))
            build(writer, settings, client, decider, judge)
    return BuildResult.read(writer.run, writer.path / REPORT)


def build_request(options: BuildOptions, settings: Settings) -> BuildRequest:
    """Finds every mistake that can be found without a server. A family's instance is not yet drawn."""
    task = choose_task(options.prompt, options.task, options.requirements)
    rules = choose_rules(settings.rules, settings.without)
    if not settings.model:
        raise UsageError("Say which model builds: --model PROVIDER/NAME, such as llamacpp/qwen or openai/gpt-5.")
    if options.one_shot and options.workdir:
        raise UsageError("A one-shot cannot read a project. Leave out --one-shot or --workdir.")
    if options.task and task.family and task.family.private:
        _require_hidden(Path(split_tier(options.task)[0]), filter(None, [options.workdir, *options.mounts]))
    agent = choose_agent(options.agent)
    if agent and options.one_shot:
        raise UsageError("A one-shot has no agent. Leave out --one-shot or --agent.")
    builder = ModelChoice(model=settings.model, base_url=settings.base_url)
    ours = not (options.one_shot or agent)
    if ours and settings.effort and settings.decider.startswith("fixed:"):
        raise UsageError(f"--effort and --decider {settings.decider} both say how hard to think. Leave one out.")
    return BuildRequest(
        task=task,
        **dict(builder),
        context=settings.context,
        sampling=Sampling.of(settings),
        seed=settings.seed,
        label=settings.label,
        input=input_mode(settings.input),
        limits=Limits(minutes=settings.minutes or task.minutes, turns=settings.max_turns, cost=settings.max_cost),
        one_shot=options.one_shot,
        agent=agent,
        blind=options.blind,
        workdir=options.workdir.expanduser().resolve() if options.workdir else None,
        rules=rules if ours else (),
        decider=settings.decider if ours else "rules",
        decider_url=settings.decider_url if ours else None,
        judge=builder.beside(options.judge) if options.judge else None,
        walls=SandboxPolicy(
            confined=not options.unconfined,
            network=options.allow_network,
            memory_mb=settings.sandbox_memory_mb,
            processes=settings.sandbox_processes,
            mounts=_mounts(options.mounts),
        ),
    )


def _require_hidden(family: Path, in_sight: Iterable[Path]) -> None:
    for folder in in_sight:
        if family.expanduser().resolve().is_relative_to(folder.expanduser().resolve()):
            raise UsageError(
                f"The builder can read {folder}, which holds the family's reference game. Move {family} out."
            )


def _mounts(mounts: Iterable[Path]) -> tuple[Path, ...]:
    folders = tuple(mount.expanduser().resolve() for mount in mounts)
    for folder in folders:
        if not folder.is_dir() or folder == folder.parent:
            raise UsageError(f"--mount {folder} must be a folder of programs, such as the one where Node is installed.")
    return folders


def subject_of_task(task: Task) -> str:
    return task.name or one_line(task.prompt.partition("\n")[0], 60)


def rubric_of_task(task: Task) -> Rubric | None:
    if task.rubric:
        return choose_rubric(task.rubric)
    return rubric_from(task.requirements) if task.requirements else None


def keeps_snapshots(run: Run) -> bool:
    """Whether a run still has every snapshot that it took, which an export leaves out."""
    return (run.path / REPOSITORY).exists() or not run.events(Snapshot)


def _verify(run: Run, settings: Settings, allow_hosts: Sequence[str]) -> list[str]:
    """A family's era does not hold the prompt, so that is compared with what the seed draws."""
    request = current_request(run)
    try:
        if request.task.at_seed(request.seed).prompt != request.task.prompt:
            return [f"Its prompt is not that of {request.task.name} on seed {request.seed}."]
    except InstanceLostError as error:
        raise CannotReplayError(str(error)) from None
    return verify_checks(run, settings, allow_hosts)


def _brief(run: Run) -> Brief:
    task, frozen = current_request(run).task, run.events(RequirementsFrozen)
    rubric = rubric_of_task(task)
    if not rubric and frozen and frozen[0].requirements:
        rubric = rubric_from(frozen[0].requirements)
    return Brief(task.prompt, rubric)


def _reused_settings(run: Run) -> dict[str, JsonValue]:
    """An agent that Playproof ships, and that nobody has altered, needs no trust."""
    settings = run.header.settings
    agent = settings.get("agent")
    if isinstance(agent, dict) and (name := str(agent.get("name"))) in shipped_agents():
        shipped = choose_agent(name)
        if shipped and shipped.adapter.model_dump(mode="json") == agent.get("adapter"):
            return settings | {"agent": None}
    return settings


BUILD: RunKind[BuildOptions, BuildResult] = RunKind(
    KIND,
    start=start_build,
    summary=summary,
    page=report.page,
    resume=resume_build,
    verify=_verify,
    rescore=rescore_checks,
    brief=_brief,
    began=BuildBegan,
    inside=(CHECK,),
    reused_settings=_reused_settings,
    keeps_workspace=keeps_snapshots,
    trajectory=export.trajectory,
)
