"""All that the agent knows, folded from its events, so that a resumed run is the run that was killed."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from playproof.agent.events import (
    CHANNEL,
    AgentStopped,
    Briefed,
    CallBegan,
    CallEnded,
    Compacted,
    Recovered,
    Speaker,
    StopReason,
    TodoChanged,
    TodoItem,
    Told,
)
from playproof.agent.limits import BudgetUsed
from playproof.models.chat import AssistantMessage, Message, Reply, ToolCall, ToolMessage, UserMessage
from playproof.models.recording import ModelReplied
from playproof.runs.records import Event
from playproof.runs.writer import RunWriter

KINDS = (Briefed, ModelReplied, CallBegan, CallEnded, Told, TodoChanged, Compacted, Recovered, AgentStopped)
RECENT_STEPS = 12
DIARY_STEPS = 200


@dataclass(frozen=True)
class FinishedCall:
    """A call and what came of it."""

    call: ToolCall
    target: str
    said: str
    """What the model wrote beside the first call of a reply."""
    result: CallEnded


class Memory:
    def __init__(self, run: RunWriter, cost: Callable[[], float]) -> None:
        """`cost` gives the dollars that the run has spent, on the agent's model and on any other."""
        self.run = run
        self._cost = cost
        self.brief: Briefed | None = None
        self.history: list[Message] = []
        self.reply: Reply | None = None
        self.turns = 0
        self.idle_turns = 0
        """Replies running that called no tool."""
        self.waiting: deque[ToolCall] = deque()
        self.running: CallBegan | None = None
        self.diary: deque[FinishedCall] = deque(maxlen=DIARY_STEPS)
        self.recent_steps: deque[FinishedCall] = deque(maxlen=RECENT_STEPS)
        self.recent_replies: deque[AssistantMessage] = deque(maxlen=RECENT_STEPS)
        """Like the recent steps, only those since the last recovery."""
        self.test_plan = ""
        self.todo: tuple[TodoItem, ...] = ()
        self.letters: dict[str, str] = {}
        self.rounds: list[float] = []
        """When each round of revision began, the self-review being the first."""
        self.recoveries: list[tuple[float, Recovered]] = []
        self.compactions = 0
        self.stopped: StopReason | None = None
        for entry, event in run.run.timeline(*KINDS):
            self._fold(event, entry.seconds)

    def log(self, event: Event) -> None:
        self.run.log(event)
        self._fold(event, self.run.seconds)

    @property
    def spent(self) -> BudgetUsed:
        return BudgetUsed(self.run.seconds, self.turns, self._cost())

    @property
    def open_items(self) -> tuple[str, ...]:
        return tuple(item.text for item in self.todo if item.status == "open")

    def unanswered(self) -> Reply | None:
        """The model's last reply, if nothing has been said to it since."""
        return self.reply if isinstance(self.history[-1], AssistantMessage) else None

    def _fold(self, event: Event, seconds: float) -> None:
        match event:
            case Briefed():
                self.brief = event
                self.history = [UserMessage(text=event.task)]
            case ModelReplied() if event.channel == CHANNEL:
                self.add_reply(event.reply)
            case CallBegan():
                self.running = event
            case CallEnded():
                self._fold_result(event)
            case Told():
                self._fold_told(event, seconds)
            case TodoChanged():
                self.test_plan, self.todo = event.test_plan or self.test_plan, event.todo
            case Compacted():
                self.history = [UserMessage(text=event.text), *self.history[len(self.history) - event.kept :]]
                self.compactions += 1
            case Recovered():
                self.recoveries.append((seconds, event))
                self.recent_steps.clear()
                self.recent_replies.clear()
            case AgentStopped():
                self.stopped = event.reason

    def add_reply(self, reply: Reply) -> None:
        """Takes in a reply, which the model's recorder has logged."""
        self.reply = reply
        self.turns += 1
        self.idle_turns = 0 if reply.message.calls else self.idle_turns + 1
        self.history.append(reply.message)
        self.recent_replies.append(reply.message)
        self.waiting = deque(reply.message.calls)

    def _fold_result(self, result: CallEnded) -> None:
        said = self.history[-1].text if isinstance(self.history[-1], AssistantMessage) else ""
        step = FinishedCall(self.waiting.popleft(), self.running.target if self.running else "", said, result)
        self.running = None
        self.diary.append(step)
        self.recent_steps.append(step)
        self.history.append(
            ToolMessage(call_id=result.call_id, text=result.text, images=result.images, failed=result.failed)
        )

    def _fold_told(self, told: Told, seconds: float) -> None:
        if told.letter:
            self.letters[told.letter] = told.text
        if told.source in (Speaker.REVIEW, Speaker.ROUND):
            self.rounds.append(seconds)
        if told.source in (Speaker.USER, Speaker.RESUME):
            self.stopped, self.idle_turns = None, 0
        last = self.history[-1]
        # Many chat templates drop all earlier reasoning at each user message, which would empty the prefix cache. So a
        # notice rides on the message before it, which the model has not answered yet.
        if isinstance(last, AssistantMessage) or (isinstance(last, ToolMessage) and told.source is Speaker.USER):
            self.history.append(UserMessage(text=told.text, images=told.images))
        else:
            text = told.text if told.source is Speaker.USER else f"[Playproof] {told.text}"
            self.history[-1] = last.model_copy(
                update={"text": f"{last.text}\n\n{text}", "images": last.images + told.images}
            )
