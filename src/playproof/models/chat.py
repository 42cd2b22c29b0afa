"""The words of a conversation with a model, whatever wire format carries it."""

import json
from collections.abc import Callable, Iterable
from enum import StrEnum
from typing import Literal, Protocol, Self

from pydantic import JsonValue, SkipValidation

from playproof.config.effort import Effort
from playproof.config.settings import Settings
from playproof.errors import HarnessError
from playproof.runs.records import Record


class Image(Record):
    path: str
    """A JPEG or PNG, relative to the run that records the conversation."""


class ToolCall(Record):
    id: str
    name: str
    arguments: dict[str, JsonValue]
    problem: str | None = None
    """Why the call must not be run (cut off, or not JSON). Its arguments are then empty."""
    extra: dict[str, JsonValue] = {}
    """Fields of the server's own that must go back with the call, such as Gemini's signature."""

    @property
    def arguments_json(self) -> str:
        return json.dumps(self.arguments, ensure_ascii=False)


class UserMessage(Record):
    role: Literal["user"] = "user"
    text: str
    images: tuple[Image, ...] = ()


class Sealed(Record):
    """A part of a reply that must go back to its server untouched, such as signed or encrypted reasoning."""

    at: int
    """Its place among the parts of the message."""
    block: dict[str, JsonValue]


class AssistantMessage(Record):
    role: Literal["assistant"] = "assistant"
    text: str = ""
    reasoning: str = ""
    calls: tuple[ToolCall, ...] = ()
    reasoning_field: Literal["reasoning", "reasoning_content", "content"] | None = None
    """Where Chat Completions put the reasoning, and so where it goes back."""
    sealed: tuple[Sealed, ...] = ()
    prefix: str | None = None
    """A digest of all that came before this reply when it was made. Claude's signatures hold only after the same."""


class ToolMessage(Record):
    role: Literal["tool"] = "tool"
    call_id: str
    text: str
    images: tuple[Image, ...] = ()
    failed: bool = False


Message = UserMessage | AssistantMessage | ToolMessage


class ToolSpec(Record):
    name: str
    description: str
    parameters: dict[str, JsonValue]


class Sampling(Record):
    """None leaves a value to the server."""

    temperature: float | None = None
    top_p: float | None = None
    seed: int | None = None
    max_tokens: int | None = None
    thinking_tokens: int | None = None
    """A budget for one request, from the harness."""
    effort: Effort | None = None
    """The user's choice for a whole run, which outranks a budget."""

    @classmethod
    def of(cls, settings: Settings) -> Self:
        return cls(**settings.model_dump(include=set(cls.model_fields)))

    def facts(self, replies: Iterable["Reply"] = ()) -> dict[str, JsonValue]:
        """The values that were really sent for these replies, but for the seed. They go into an entrant or an era."""
        sent = self.model_dump(mode="json")
        for reply in replies:
            sent |= reply.sent_instead
        return {name: value for name, value in sent.items() if value is not None and name != "seed"}


def effort_mark(sampling_facts: dict[str, JsonValue]) -> str | None:
    """The words that tell entrants of different efforts apart by name."""
    return f"effort {sampling_facts['effort']}" if "effort" in sampling_facts else None


class Request(Record):
    system: str = ""
    messages: SkipValidation[tuple[Message, ...]]
    """Each was checked when it was made. Checking them again would slow every turn of a long run."""
    tools: tuple[ToolSpec, ...] = ()
    sampling: Sampling = Sampling()


class Usage(Record):
    input_tokens: int = 0
    """The whole prompt, cached tokens included."""
    cached_tokens: int = 0
    output_tokens: int = 0
    estimated: bool = False
    cost: float | None = None
    """US dollars: 0 for a local server, None where the price is not known."""


class Stop(StrEnum):
    END = "end"
    TOOLS = "tools"
    LENGTH = "length"
    EMPTY = "empty"
    """Neither text nor a call, though there may be reasoning. The model has not finished."""
    DEADLINE = "deadline"
    """The caller's time ran out, and the reply holds what had arrived."""
    REFUSED = "refused"
    """The model, or its provider's filter, declined to answer."""
    MALFORMED = "malformed"
    """The model wrote a tool call that its server could not read, and so kept to itself."""


class Reply(Record):
    message: AssistantMessage
    stop: Stop
    usage: Usage
    served_model: str
    seconds: float
    first_token_seconds: float | None = None
    silent_seconds: float = 0.0
    """At a deadline, for how long the server had given no sign of work."""
    sent_instead: dict[str, JsonValue] = {}
    """The sampling values that were not sent as asked. One that the server refuses is None."""
    unseen_images: int = 0
    """How many of the newest pictures were left out, since the server takes no more."""
    full_context: int | None = None
    """The size of the context, where this reply was seen to end because that was full."""
    prompt_cut: bool = False
    """The server silently read only part of the prompt, and the usage counts only that part."""
    notes: tuple[str, ...] = ()
    """Each thing that the client had to work round, as a sentence."""


class ContextOverflowError(HarnessError):
    """The request does not fit the model's context."""

    def __init__(self, message: str, prompt_tokens: int | None = None, context_tokens: int | None = None) -> None:
        super().__init__(message)
        self.prompt_tokens = prompt_tokens
        self.context_tokens = context_tokens


Progress = Callable[[str], None]


class Model(Protocol):
    def complete(self, request: Request, *, seconds: float | None = None, progress: Progress | None = None) -> Reply:
        """Streams one reply, for `seconds` at most. `progress` is told what is happening, in a few words."""
        ...
