"""What every wire format provides, and the pieces that they share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from playproof.models.chat import AssistantMessage, Image, Request, Sampling, Sealed, ToolMessage, UserMessage
from playproof.models.dialect import Dialect

Json = dict[str, Any]


@dataclass(frozen=True)
class EncodedImage:
    media_type: str
    base64: str

    @property
    def url(self) -> str:
        return f"data:{self.media_type};base64,{self.base64}"


Load = Callable[[Image], EncodedImage]


@dataclass
class DraftCall:
    id: str = ""
    name: str = ""
    arguments: str = ""
    extra: Json = field(default_factory=dict)


@dataclass
class Draft:
    """A reply as it arrives."""

    text: str = ""
    reasoning: str = ""
    reasoning_field: str | None = None
    calls: list[DraftCall] = field(default_factory=list)
    sealed: list[Sealed] = field(default_factory=list)
    open: dict[object, Any] = field(default_factory=dict)
    """The parts still being streamed, by their index."""
    ended: bool = False
    cut_off: bool = False
    refused: bool = False
    malformed: bool = False
    thinking: bool = False
    """The server has said that the model is thinking, which it may do unseen for many minutes."""
    model: str = ""
    input_tokens: int = 0
    cached_tokens: int = 0
    cache_write_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = None
    first_token_seconds: float | None = None

    @property
    def characters(self) -> int:
        return len(self.text) + len(self.reasoning) + sum(len(call.name) + len(call.arguments) for call in self.calls)

    @property
    def place(self) -> int:
        """Where the next part will stand when the message is sent back."""
        return len(self.sealed) + bool(self.text.strip()) + len(self.calls)

    def begin_call(self, index: object, call_id: str | None, name: str | None) -> DraftCall:
        call = self.open[index] = DraftCall(call_id or "", name or "")
        self.calls.append(call)
        return call

    def seal(self, block: Json) -> None:
        self.sealed.append(Sealed(at=self.place, block=block))


class Format(Protocol):
    """Each module beside this one is a Format."""

    HISTORY: str
    """The field of the body that lists the messages."""

    def head(self, request: Request, dialect: Dialect) -> Json:
        """The body without the conversation. A field that is None is left out."""

    def thinking(self, sampling: Sampling, dialect: Dialect) -> Json:
        """The fields of the body that say how hard to think."""

    def assistant(self, message: AssistantMessage, dialect: Dialect) -> list[Json]: ...

    def user(
        self, results: Sequence[ToolMessage], said: Sequence[UserMessage], load: Load, dialect: Dialect
    ) -> list[Json]:
        """All that came between two replies."""

    def read(self, event: Json, draft: Draft) -> None:
        """Takes in one event of the stream, or a whole reply from a server that did not stream."""


def with_sealed(parts: list[Json], message: AssistantMessage) -> list[Json]:
    """Puts sealed parts back where they stood. Reasoning is refused where nothing follows it."""
    for sealed in message.sealed:
        parts.insert(sealed.at, sealed.block)
    while parts and parts[-1]["type"] in ("thinking", "redacted_thinking", "reasoning"):
        parts.pop()
    return parts
