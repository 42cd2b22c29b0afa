"""Hands the agent a game to build, with the tools and the gate for it."""

from dataclasses import replace
from itertools import takewhile
from typing import Any

from pydantic import BaseModel

from playproof.agent.events import AgentStopped, Speaker, Told
from playproof.agent.loop import Agent
from playproof.agent.memory import Memory
from playproof.agent.rules import Rule
from playproof.agent.tools.files import FileTools
from playproof.agent.tools.shell import LookAtJob, Shell, ShellTools
from playproof.agent.tools.syntax import SyntaxWatch
from playproof.agent.tools.todo import todo_tool
from playproof.agent.tools.tool import Tool, Toolbox, ToolLimits, ToolResult
from playproof.agent.work import AgentTask
from playproof.build.context import BuildContext
from playproof.build.events import BuildEnding, BuildResumed, HandedOver
from playproof.build.gate import GameWork
from playproof.build.snapshots import Snapshots
from playproof.build.tools.library import library_tool
from playproof.build.tools.playtest import playtest_tool
from playproof.build.tools.prove import prove_tool
from playproof.build.wording import PROMPTS
from playproof.decisions.log import Decisions
from playproof.proofs.requirements import format_requirements
from playproof.runs.records import Event
from playproof.sandbox.box import Sandbox

WORTH_NAMING = ("node", "python3", "git", "chromium", "rg")


def build_with_agent(context: BuildContext, decisions: Decisions) -> tuple[BuildEnding, int]:
    """Returns how the agent ended, and at which turn."""
    request, client, snapshots = context.request, context.client, context.snapshots
    memory = Memory(context.run, lambda: context.cost.spent)
    _wake_if_resumed(memory)
    work = GameWork(context)
    with context.sandbox() as sandbox:
        existing = snapshots.taken[0].has_page or bool(request.workdir)
        setting = describe_setting(context, sandbox, existing=existing)
        tools = _tools(context, sandbox, memory, work)
        task = AgentTask(
            request.task.prompt, setting, tools, work, request.rules, request.limits, context.cost.held_back
        )
        reason = Agent(memory, task, client, request.sampling, context.context_tokens, decisions).run()
    return BuildEnding(reason.value), memory.turns


def describe_setting(context: BuildContext, sandbox: Sandbox, *, existing: bool) -> str:
    return PROMPTS.render(
        "setting",
        rules=context.request.rules,
        workspace=sandbox.workspace_path,
        scratch=sandbox.scratch_path,
        existing=existing,
        requirements=format_requirements(context.proofs.to_prove),
        network=context.request.walls.reaches_network,
        programs=[name for name in WORTH_NAMING if sandbox.has(name)],
    )


def _tools(context: BuildContext, sandbox: Sandbox, memory: Memory, work: GameWork) -> Toolbox:
    rules = context.request.rules
    writing = [*ShellTools(sandbox).tools(), *FileTools(sandbox, context.run.keep).tools()]
    tools = [_with_changes_noted(tool, context.snapshots) for tool in writing]
    if Rule.PLAN in rules:
        tools.append(todo_tool(memory))
    if Rule.PLAYTEST in rules:
        tools.append(playtest_tool(work, memory, blind=context.request.blind))
    if context.proofs.to_prove:
        tools.append(prove_tool(context, memory, vocabulary=Rule.PLAYTEST not in rules))
    if Rule.LIBRARIES in rules:
        library = library_tool(context.settings.cache / "libraries", sandbox.workspace)
        tools.append(_with_changes_noted(library, context.snapshots))
    return Toolbox(tools, SyntaxWatch(sandbox.workspace).report if Rule.SYNTAX in rules else None)


def _with_changes_noted(tool: Tool[Any], snapshots: Snapshots) -> Tool[Any]:
    def use(arguments: BaseModel, limits: ToolLimits) -> ToolResult:
        with snapshots.agent_at_work(_command_of(arguments)):
            return tool.use(arguments, limits)

    return replace(tool, use=use)


def _command_of(arguments: BaseModel) -> str | None:
    if isinstance(arguments, Shell):
        return arguments.command
    # A wait for a job may take as long as a command, and names no file.
    return "" if isinstance(arguments, LookAtJob) else None


def _wake_if_resumed(memory: Memory) -> None:
    """Wakes an agent that had stopped, if the user has since asked for more."""
    kinds: tuple[type[Event], ...] = (AgentStopped, HandedOver, BuildResumed)
    latest_first = reversed(memory.run.run.events(*kinds))
    since = list(takewhile(lambda event: not isinstance(event, AgentStopped), latest_first))
    if memory.stopped and any(isinstance(event, BuildResumed) for event in since):
        handed = next((event for event in reversed(since) if isinstance(event, HandedOver)), None)
        memory.log(Told(source=Speaker.RESUME, text=PROMPTS.render("resumed", handed=handed)))
