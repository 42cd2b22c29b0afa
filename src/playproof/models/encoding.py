"""Turns a request into the bytes that are sent. A message is encoded once, however long the history grows."""

import base64
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from pydantic_core import to_json

from playproof.errors import HarnessError
from playproof.models.chat import AssistantMessage, Image, Message, Request, ToolMessage, UserMessage
from playproof.models.dialect import Dialect
from playproof.models.providers import Wire
from playproof.models.text_calls import as_text, prompt_for_tools
from playproof.models.tokens import characters
from playproof.models.wire import chat_completions, messages, responses
from playproof.models.wire.format import Format, Json, Picture

FORMATS: dict[Wire, Format] = {
    Wire.CHAT_COMPLETIONS: chat_completions,
    Wire.RESPONSES: responses,
    Wire.MESSAGES: messages,
}

# Many chat templates refuse a history that does not open with the user.
OPENER = UserMessage(text="Carry on.")


@dataclass(frozen=True)
class Body:
    content: bytes
    fields: frozenset[str]
    characters: int
    """Of the text that the model should read, without the tools."""
    tool_characters: int
    dropped_images: int
    """Since the last reply."""


class Encoder:
    """Encodes the requests of one conversation. Images are read from `folder`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._dialect: Dialect | None = None
        self._forget()

    def _forget(self) -> None:
        # The history up to its last reply, which later requests repeat.
        self._settled: tuple[Message, ...] = ()
        self._encoded = bytearray()
        self._characters = 0
        self.call_ids: set[str] = set()

    def encode(self, request: Request, dialect: Dialect) -> Body:
        history = request.messages
        if not history or not isinstance(history[0], UserMessage):
            history = (OPENER, *history)
        if dialect != self._dialect or history[: len(self._settled)] != self._settled:
            self._dialect = dialect
            self._forget()
        fresh = history[len(self._settled) :]
        replies = [place for place, message in enumerate(fresh, 1) if isinstance(message, AssistantMessage)]
        split = max(replies, default=0)
        self._settle(fresh[:split], dialect)
        latest = fresh[split:]

        if dialect.prompted_tools:
            request = prompt_for_tools(request)
        form = FORMATS[dialect.wire]
        head = form.head(request, dialect)
        head = {name: value for name, value in head.items() if value is not None and name not in dialect.refused}
        # The history is the last field, and is left open for the encoded messages to follow.
        head[form.HISTORY] = head.pop(form.HISTORY, [])
        opening = to_json(head).removesuffix(b"]}") + (b"," if head[form.HISTORY] else b"")
        ending = b"".join(self._items(latest, dialect))
        parts = (self._encoded, ending[:-1]) if ending else (self._encoded[:-1], b"")
        return Body(
            content=b"".join((opening, *parts, b"]}")),
            fields=frozenset(head),
            characters=len(request.system) + self._characters + sum(map(characters, latest)),
            tool_characters=len(to_json(request.tools)) if request.tools else 0,
            dropped_images=0 if dialect.images else sum(len(getattr(message, "images", ())) for message in latest),
        )

    def _settle(self, added: tuple[Message, ...], dialect: Dialect) -> None:
        self._encoded += b"".join(self._items(added, dialect))
        self._settled += added
        self._characters += sum(map(characters, added))
        self.call_ids.update(call.id for one in added if isinstance(one, AssistantMessage) for call in one.calls)

    def _items(self, history: Sequence[Message], dialect: Dialect) -> Iterator[bytes]:
        """Each item of the wire format, followed by a comma."""
        form = FORMATS[dialect.wire]
        if dialect.prompted_tools:
            history = [as_text(message) for message in history]
        if not dialect.images:
            history = [_without_images(message) for message in history]
        for replied, group in groupby(history, lambda message: message.role == "assistant"):
            run = list(group)
            items: list[Json]
            if replied:
                items = [item for one in run if isinstance(one, AssistantMessage) for item in form.assistant(one)]
            else:
                results = [one for one in run if isinstance(one, ToolMessage)]
                items = form.user(results, [one for one in run if isinstance(one, UserMessage)], self._load)
            yield from (to_json(item) + b"," for item in items)

    def _load(self, image: Image) -> Picture:
        try:
            content = (self._folder / image.path).read_bytes()
        except OSError as error:
            raise HarnessError(f"Cannot read the image {self._folder / image.path}: {error.strerror}.") from None
        return Picture(
            "image/png" if content.startswith(b"\x89PNG") else "image/jpeg", base64.b64encode(content).decode()
        )


def _without_images(message: Message) -> Message:
    if isinstance(message, AssistantMessage) or not message.images:
        return message
    text = f"{message.text}\n[{len(message.images)} image(s) left out: this model cannot see.]"
    return message.model_copy(update={"text": text, "images": ()})
