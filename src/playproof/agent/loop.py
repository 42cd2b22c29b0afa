"""The agent's loop. Each step follows from the log alone, so a run that is killed anywhere goes on from there."""

import time
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace

from playproof.agent.context import Context
from playproof.agent.control import Control
from playproof.agent.events import AgentStopped, Briefed, CallBegan, CallEnded, Speaker, StopReason, Told
from playproof.agent.limits import Limits
from playproof.agent.memory import Memory
from playproof.agent.rules import Rule
from playproof.agent.tools.tool import Toolbox, ToolLimits, target
from playproof.agent.wording import PROMPTS
from playproof.agent.work import Work
from playproof.decisions.log import Decisions
from playproof.models.chat import ContextOverflowError, Model, Request, Sampling, ToolCall
from playproof.runs import inbox


@dataclass(frozen=True)
class AgentTask:
    task: str
    setting: str
    """What the model should know of where it works, for the system prompt."""
    tools: Toolbox
    work: Work
    rules: Collection[Rule]
    limits: Limits
    cost_held_back: Callable[[], float] = lambda: 0.0
    """The dollars of the limit that are needed once the agent has stopped."""


@dataclass(frozen=True)
class AgentModel:
    model: Model
    sampling: Sampling
    context_tokens: int | None
    decisions: Decisions
    thinking_keeps_cache: bool
    """Whether the server's prompt cache outlives a change of the thinking budget."""


class Agent:
    def __init__(self, memory: Memory, mind: AgentModel, job: AgentTask) -> None:
        system = PROMPTS.render("system", rules=job.rules, setting=job.setting)
        if not memory.brief:
            memory.log(Briefed(system=system, task=job.task))
        self._memory = memory
        self._mind = mind
        self._job = job
        self._system = system
        self._context = Context(memory, job.work, mind.context_tokens, system, job.tools.specs)
        self._control = Control(memory, self._context, job.work, mind.decisions, job.rules, job.limits)

    def run(self) -> StopReason:
        memory = self._memory
        if began := memory.running:
            text = PROMPTS.render("interrupted")
            memory.log(CallEnded(call_id=began.call_id, tool=began.tool, text=text, failed=True))
        while not memory.stopped:
            # The gate takes a while, and the user may have written meanwhile.
            if (reason := self._step()) and not self._hear_the_user():
                memory.log(AgentStopped(reason=reason))
        return memory.stopped

    def _step(self) -> StopReason | None:
        memory = self._memory
        if memory.waiting:
            while memory.waiting:
                self._call(memory.waiting[0])
            return self._control.after_calls()
        self._hear_the_user()
        if reply := memory.unanswered():
            return self._control.after_words(reply)
        spent = memory.spent
        if reason := self._job.limits.reached(replace(spent, cost=spent.cost + self._job.cost_held_back())):
            return reason
        self._ask()
        return None

    def _ask(self) -> None:
        memory, run = self._memory, self._memory.run
        self._context.make_room()
        self._control.tell_time_left()
        sampling = self._mind.sampling
        if not sampling.effort:
            tokens = self._control.thinking_tokens(steady=not self._mind.thinking_keeps_cache)
            sampling = sampling.model_copy(update={"thinking_tokens": tokens})
        status = f"turn {memory.turns + 1}, minute {run.seconds / 60:.0f}, context {self._context.used:,}"
        try:
            reply = self._mind.model.complete(
                Request(
                    system=self._system, messages=tuple(memory.history), tools=self._job.tools.specs, sampling=sampling
                ),
                seconds=self._seconds_left(),
                progress=lambda text: run.doing(f"{status}: {text}"),
            )
        except ContextOverflowError as error:
            self._context.overflowed(error)
        else:
            self._context.calibrate(reply)
            memory.hear(reply)

    def _call(self, call: ToolCall) -> None:
        memory = self._memory
        memory.log(CallBegan(turn=memory.turns, call_id=call.id, tool=call.name, target=target(call)))
        memory.run.doing(f"turn {memory.turns}: {call.name}")
        began = time.monotonic()
        room = ToolLimits(self._seconds_left(), self._context.result_characters, memory.compactions)
        result = self._job.tools.use(call, room)
        seconds = round(time.monotonic() - began, 4)
        memory.log(CallEnded(call_id=call.id, tool=call.name, seconds=seconds, **vars(result)))

    def _hear_the_user(self) -> bool:
        letters = inbox.unread(self._memory.run.run, self._memory.letters)
        for letter in letters:
            self._memory.log(Told(source=Speaker.USER, text=letter.text, letter=letter.id))
        return bool(letters)

    def _seconds_left(self) -> float:
        return self._job.limits.seconds_left(self._memory.spent)
