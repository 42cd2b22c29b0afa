"""The agent's loop. Each step follows from the log alone, so a run that is killed anywhere goes on from there."""

import time
from dataclasses import replace

from playproof.agent.context_window import ContextWindow
from playproof.agent.control import Controller
from playproof.agent.events import CHANNEL, AgentStopped, Briefed, CallBegan, CallEnded, Speaker, StopReason, Told
from playproof.agent.memory import Memory
from playproof.agent.tools.tool import ToolLimits, target
from playproof.agent.work import PROMPTS, AgentTask
from playproof.decisions.log import Decisions
from playproof.models.chat import ContextOverflowError, Request, Sampling, ToolCall
from playproof.models.client import Client
from playproof.models.recording import RecordedModel
from playproof.runs import inbox


class Agent:
    """A model that works on a task with tools, until it has finished or reaches a limit."""

    def __init__(
        self,
        memory: Memory,
        task: AgentTask,
        client: Client,
        sampling: Sampling,
        context_tokens: int | None,
        decisions: Decisions,
    ) -> None:
        system = PROMPTS.render("system", rules=task.rules, setting=task.setting)
        if not memory.brief:
            memory.log(Briefed(system=system, task=task.prompt))
        self._memory = memory
        self._model = RecordedModel(client, memory.run, CHANNEL)
        self._steady_thinking = not client.dialect.thinking_keeps_cache
        self._sampling = sampling
        self._task = task
        self._system = system
        self._window = ContextWindow(memory, task.work, context_tokens, system, task.tools.specs)
        self._controller = Controller(memory, self._window, task, decisions)

    def run(self) -> StopReason:
        memory = self._memory
        if began := memory.running:
            text = PROMPTS.render("interrupted")
            memory.log(CallEnded(call_id=began.call_id, tool=began.tool, text=text, failed=True))
        while not memory.stopped:
            # The gate takes a while, and the user may have written meanwhile.
            if (reason := self._step()) and not self._read_inbox():
                memory.log(AgentStopped(reason=reason))
        return memory.stopped

    def _step(self) -> StopReason | None:
        """Runs the calls that the model has made, or answers its words, or asks it for its next turn."""
        memory = self._memory
        if memory.waiting:
            while memory.waiting:
                self._run_tool(memory.waiting[0])
            return self._controller.after_calls()
        self._read_inbox()
        if reply := memory.unanswered():
            return self._controller.after_words(reply)
        spent = memory.spent
        if reason := self._task.limits.reached(replace(spent, cost=spent.cost + self._task.cost_held_back())):
            return reason
        self._ask_model()
        return None

    def _ask_model(self) -> None:
        memory, run = self._memory, self._memory.run
        self._window.make_room()
        self._controller.tell_time_left()
        sampling = self._sampling
        if not sampling.effort:
            tokens = self._controller.thinking_tokens(steady=self._steady_thinking)
            sampling = sampling.model_copy(update={"thinking_tokens": tokens})
        status = f"turn {memory.turns + 1}, minute {run.seconds / 60:.0f}, context {self._window.used:,}"
        history, tools = tuple(memory.history), self._task.tools.specs
        request = Request(system=self._system, messages=history, tools=tools, sampling=sampling)
        try:
            reply = self._model.complete(
                request, seconds=self._seconds_left(), progress=lambda text: run.doing(f"{status}: {text}")
            )
        except ContextOverflowError as error:
            self._window.overflowed(error)
        else:
            self._window.calibrate(reply)
            memory.add_reply(reply)

    def _run_tool(self, call: ToolCall) -> None:
        memory = self._memory
        memory.log(CallBegan(turn=memory.turns, call_id=call.id, tool=call.name, target=target(call)))
        memory.run.doing(f"turn {memory.turns}: {call.name}")
        began = time.monotonic()
        limits = ToolLimits(self._seconds_left(), self._window.result_characters, memory.compactions)
        result = self._task.tools.use(call, limits)
        seconds = round(time.monotonic() - began, 4)
        memory.log(CallEnded(call_id=call.id, tool=call.name, seconds=seconds, **vars(result)))

    def _read_inbox(self) -> bool:
        letters = inbox.unread(self._memory.run.run, self._memory.letters)
        for letter in letters:
            self._memory.log(Told(source=Speaker.USER, text=letter.text, letter=letter.id))
        return bool(letters)

    def _seconds_left(self) -> float:
        return self._task.limits.seconds_left(self._memory.spent)
