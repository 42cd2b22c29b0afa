"""Hands the agent a game to build, with the tools and the gate for it."""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pydantic import BaseModel

from playproof.agent.events import CHANNEL, AgentStopped, Speaker, Told
from playproof.agent.loop import Agent, AgentModel, AgentTask
from playproof.agent.memory import Memory
from playproof.agent.rules import Rule
from playproof.agent.tools.files import FileTools
from playproof.agent.tools.shell import ShellTools
from playproof.agent.tools.syntax import SyntaxWatch
from playproof.agent.tools.todo import todo_tool
from playproof.agent.tools.tool import Tool, Toolbox, ToolLimits, ToolResult
from playproof.build.context import BuildContext
from playproof.build.events import BuildEnding, BuildResumed, HandedOver
from playproof.build.gate import GameWork
from playproof.build.library_tool import library_tool
from playproof.build.playtest_tool import playtest_tool
from playproof.build.prove_tool import prove_tool
from playproof.build.request import BuildRequest
from playproof.build.snapshots import Snapshots
from playproof.build.wording import PROMPTS
from playproof.decisions.log import Decisions
from playproof.models.recording import RecordedModel
from playproof.proofs.features import Feature
from playproof.proofs.requirements import format_requirements
from playproof.runs.records import Event
from playproof.sandbox.box import Sandbox

SCRATCH = "scratch"
WORTH_NAMING = ("node", "python3", "git", "chromium", "rg")


def build_with_agent(site: BuildContext, decisions: Decisions) -> tuple[BuildEnding, int]:
    """Returns how the agent ended, and at which turn."""
    run, request, client = site.run, site.request, site.client
    memory = Memory(run)
    _reopen(site, memory)
    work = GameWork(site)
    with Sandbox(
        site.snapshots.workspace, run.path / SCRATCH, request.walls, hidden=[run.run.outermost.parent]
    ) as sandbox:
        setting = describe_setting(
            request,
            sandbox,
            existing=site.snapshots.taken[0].has_page or bool(request.workdir),
            to_prove=site.proving.to_prove,
        )
        tools = _tools(site, sandbox, memory, work)
        job = AgentTask(request.task.prompt, setting, tools, work, request.rules, request.limits, site.cost.held_back)
        context = request.context or client.context_tokens
        mind = AgentModel(
            RecordedModel(client, run, CHANNEL),
            request.sampling,
            context,
            decisions,
            client.dialect.thinking_keeps_cache,
        )
        reason = Agent(memory, mind, job).run()
    shutil.rmtree(run.path / SCRATCH, ignore_errors=True)
    return BuildEnding(reason.value), memory.turns


def describe_setting(
    request: BuildRequest, sandbox: Sandbox, *, existing: bool, to_prove: Sequence[Feature] = ()
) -> str:
    return PROMPTS.render(
        "setting",
        rules=request.rules,
        workspace=sandbox.workspace_path,
        scratch=sandbox.scratch_path,
        existing=existing,
        requirements=format_requirements(to_prove),
        network=request.walls.network or not request.walls.confined,
        programs=[name for name in WORTH_NAMING if sandbox.has(name)],
    )


def _tools(site: BuildContext, sandbox: Sandbox, memory: Memory, work: GameWork) -> Toolbox:
    rules = site.request.rules
    writing = [*ShellTools(sandbox).tools(), *FileTools(sandbox, site.run.keep).tools()]
    tools = [_with_changes_noted(tool, site.snapshots) for tool in writing]
    if Rule.PLAN in rules:
        tools.append(todo_tool(memory))
    if Rule.PLAYTEST in rules:
        tools.append(playtest_tool(work, memory, blind=site.request.blind))
    if site.proving.to_prove:
        tools.append(prove_tool(site, memory, vocabulary=Rule.PLAYTEST not in rules))
    if Rule.LIBRARIES in rules:
        library = library_tool(site.settings.cache / "libraries", sandbox.workspace)
        tools.append(_with_changes_noted(library, site.snapshots))
    return Toolbox(tools, SyntaxWatch(sandbox.workspace).report if Rule.SYNTAX in rules else None)


def _with_changes_noted(tool: Tool[Any], snapshots: Snapshots) -> Tool[Any]:
    def use(arguments: BaseModel, room: ToolLimits) -> ToolResult:
        # A tool that waits for a job may take as long as a command, and names no file.
        command = getattr(arguments, "command", "" if hasattr(arguments, "job") else None)
        with snapshots.agent_at_work(command):
            return tool.use(arguments, room)

    return replace(tool, use=use)


def _reopen(site: BuildContext, memory: Memory) -> None:
    """Wakes an agent that had stopped, if the user has since asked for more."""
    kinds: tuple[type[Event], ...] = (AgentStopped, HandedOver, BuildResumed)
    since_stop: list[Event] = []
    for event in site.run.run.events(*kinds):
        since_stop = [] if isinstance(event, AgentStopped) else [*since_stop, event]
    if memory.stopped and any(isinstance(event, BuildResumed) for event in since_stop):
        handed = next((event for event in since_stop if isinstance(event, HandedOver)), None)
        memory.log(Told(source=Speaker.RESUME, text=PROMPTS.render("resumed", handed=handed)))
