"""Keeps a conversation in a run, so that every request can be rebuilt byte for byte. A message is stored once."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from playproof.errors import HarnessError
from playproof.models.chat import Message, Progress, Reply, Request, Sampling, Stop, ToolSpec
from playproof.models.client import Client, Conversation
from playproof.models.dialect import Dialect
from playproof.models.encoding import Encoder
from playproof.runs.folder import Run
from playproof.runs.records import Event
from playproof.runs.writer import RunWriter

# A silence is a stall when it is this many times the server's longest wait, this share of the run, and this long.
STALL_FACTOR, STALL_SHARE, STALL_SECONDS = 4, 0.1, 2.0


class ModelRequested(Event):
    """A request was sent. It is told as a change from the channel's last request and reply: None is "the same"."""

    TYPE = "model.requested"

    channel: str
    kept: int
    """How many of the earlier messages begin this history too."""
    added: tuple[Message, ...]
    sampling: Sampling
    system: str | None = None
    tools: tuple[ToolSpec, ...] | None = None
    dialect: Dialect | None = None


class ModelReplied(Event):
    TYPE = "model.replied"

    channel: str
    reply: Reply

    def summary(self) -> str | None:
        return "\n".join(f"warning: {note}" for note in self.reply.notes) or None


@dataclass
class _Channel:
    """A conversation as the log has it so far."""

    messages: tuple[Message, ...] = ()
    system: str | None = None
    tools: tuple[ToolSpec, ...] | None = None
    dialect: Dialect | None = None

    def apply(self, event: ModelRequested | ModelReplied) -> None:
        if isinstance(event, ModelReplied):
            self.messages += (event.reply.message,)
            return
        self.messages = self.messages[: event.kept] + event.added
        self.system = self.system if event.system is None else event.system
        self.tools = self.tools if event.tools is None else event.tools
        self.dialect = event.dialect or self.dialect

    def shared_with(self, messages: tuple[Message, ...]) -> int:
        if messages[: len(self.messages)] == self.messages:
            return len(self.messages)
        pairs = enumerate(zip(self.messages, messages, strict=False))
        return next((place for place, (old, new) in pairs if old is not new and old != new), len(messages))


class RecordedModel:
    """A Model that logs one conversation. Each conversation of a run needs its own `channel`."""

    def __init__(self, client: Client, run: RunWriter, channel: str = "agent") -> None:
        self._client = client
        self._run = run
        self._name = channel
        self._logged = _Channel()
        self._conversation = Conversation(Encoder(run.path), self._sending, run.give_back)

    def complete(self, request: Request, *, seconds: float | None = None, progress: Progress | None = None) -> Reply:
        reply = self._client.complete(request, seconds=seconds, progress=progress, conversation=self._conversation)
        if reply.stop is Stop.DEADLINE:
            require_live_server(
                self._run, self._name, self._client.endpoint.url, reply.silent_seconds, reply.first_token_seconds
            )
        self._log(ModelReplied(channel=self._name, reply=reply))
        return reply

    def _sending(self, request: Request, dialect: Dialect) -> None:
        logged = self._logged
        kept = logged.shared_with(request.messages)
        self._log(
            ModelRequested(
                channel=self._name,
                kept=kept,
                added=request.messages[kept:],
                sampling=request.sampling,
                system=None if request.system == logged.system else request.system,
                tools=None if request.tools == logged.tools else request.tools,
                dialect=None if dialect == logged.dialect else dialect,
            )
        )

    def _log(self, event: ModelRequested | ModelReplied) -> None:
        self._run.log(event)
        self._logged.apply(event)


def require_live_server(run: RunWriter, channel: str, url: str, silence: float, first_token: float | None) -> None:
    """Raises if a deadline came because the server had stopped working, which is never the model's result.

    `silence` and `first_token` are seconds, of the reply that was under way.
    """
    waits = [
        event.reply.first_token_seconds or 0.0
        for event in run.run.events(ModelReplied)
        if event.channel == channel and event.reply.stop is not Stop.DEADLINE
    ]
    if first_token is not None:
        waits.append(first_token)
    if not waits or silence > max(STALL_FACTOR * max(waits), STALL_SHARE * run.seconds, STALL_SECONDS):
        run.give_back(silence)
        raise HarnessError(
            f"The model server at {url} had sent nothing for {silence:.0f} seconds when time ran out, so "
            "nothing was scored. Resume once it answers, with more --minutes if it is only slow."
        )


def rebuild_requests(run: Run) -> Iterator[bytes]:
    """The body of every request that the run sent, in order, failed tries included."""
    channels: defaultdict[str, _Channel] = defaultdict(_Channel)
    encoders: defaultdict[str, Encoder] = defaultdict(lambda: Encoder(run.path))
    kinds: tuple[type[ModelRequested | ModelReplied], ...] = (ModelRequested, ModelReplied)
    for _, event in run.timeline(*kinds):
        channel = channels[event.channel]
        channel.apply(event)
        if isinstance(event, ModelRequested) and channel.dialect:
            request = Request(
                system=channel.system or "",
                messages=channel.messages,
                tools=channel.tools or (),
                sampling=event.sampling,
            )
            yield encoders[event.channel].encode(request, channel.dialect).content
