"""Turns a request into the bytes that are sent. A message is encoded once, however long the history grows."""

import base64
import hashlib
import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from pydantic_core import to_json

from playproof.config.providers import Wire
from playproof.errors import HarnessError
from playproof.models.chat import AssistantMessage, Image, Message, Request, ToolMessage, UserMessage
from playproof.models.dialect import Dialect, RequestBody
from playproof.models.text_calls import as_text, prompt_for_tools
from playproof.models.tokens import characters
from playproof.models.wire import chat_completions, messages, responses
from playproof.models.wire.format import EncodedImage, Format, Json, Load

FORMATS: dict[Wire, Format] = {
    Wire.CHAT_COMPLETIONS: chat_completions,
    Wire.RESPONSES: responses,
    Wire.MESSAGES: messages,
}

# Many chat templates refuse a history that does not open with the user.
OPENER = UserMessage(text="Carry on.")
# Strict servers refuse a message that holds nothing.
NOTHING = "(nothing)"


class Encoder:
    """Encodes the requests of one conversation. Images are read from `folder`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._settled: SettledHistory | None = None

    @property
    def call_ids(self) -> set[str]:
        return self._settled.call_ids if self._settled else set()

    def encode(self, request: Request, dialect: Dialect) -> RequestBody:
        if dialect.prompted_tools:
            request = prompt_for_tools(request)
        request = _with_user_first(request, dialect)
        history, tools = request.messages, to_json(request.tools) if request.tools else b""
        terms = EncodingOptions(dialect, request.system, tools, _images_to_drop(history, dialect))
        settled = self._settled
        if not settled or settled.terms != terms or history[: len(settled.messages)] != settled.messages:
            settled = self._settled = SettledHistory(terms, self._load)
        latest = settled.take(history[len(settled.messages) :])
        ending = settled.encode_input(latest)

        form = FORMATS[dialect.wire]
        head = form.head(request, dialect)
        head = {name: value for name, value in head.items() if value is not None and name not in dialect.refused}
        # The history is the last field, and is left open for the encoded messages to follow.
        head[form.HISTORY] = head.pop(form.HISTORY, [])
        opening = to_json(head).removesuffix(b"]}") + (b"," if head[form.HISTORY] else b"")
        parts = (settled.encoded, ending[:-1]) if ending else (settled.encoded[:-1], b"")
        return RequestBody(
            content=b"".join((opening, *parts, b"]}")),
            fields=frozenset(head),
            characters=len(request.system) + settled.characters + sum(map(characters, latest)),
            tool_characters=len(tools),
            images=settled.images + _count_images(latest) - terms.dropped_images,
            unseen_images=max(0, terms.dropped_images - settled.images),
            signed=settled.signed,
            prefix=settled.digest_with(ending),
        )

    def _load(self, image: Image) -> EncodedImage:
        try:
            content = (self._folder / image.path).read_bytes()
        except OSError as error:
            raise HarnessError(f"Cannot read the image {self._folder / image.path}: {error.strerror}.") from None
        return EncodedImage(
            "image/png" if content.startswith(b"\x89PNG") else "image/jpeg", base64.b64encode(content).decode()
        )


@dataclass(frozen=True)
class EncodingOptions:
    """All that decides how a history is encoded, besides its messages."""

    dialect: Dialect
    system: str
    tools: bytes
    dropped_images: int
    """How many of the oldest are left out."""


class SettledHistory:
    """A history up to its last reply, which later requests repeat byte for byte."""

    def __init__(self, terms: EncodingOptions, load: Load) -> None:
        self.terms = terms
        self.messages: tuple[Message, ...] = ()
        self.encoded = bytearray()
        self.characters = 0
        self.images = 0
        self.signed = False
        self.call_ids: set[str] = set()
        self._load = load
        self._form = FORMATS[terms.dialect.wire]
        self._digest = hashlib.sha256(to_json([terms.system, terms.dialect.signature_failures]) + terms.tools)

    def take(self, added: tuple[Message, ...]) -> list[UserMessage | ToolMessage]:
        """Settles the messages up to the last reply among them, and returns the rest."""
        waiting: list[UserMessage | ToolMessage] = []
        for message in added:
            if isinstance(message, AssistantMessage):
                self._append(self.encode_input(waiting))
                self._append(self._encode_reply(message))
                self.images += _count_images(waiting)
                self.characters += sum(map(characters, [*waiting, message]))
                self.call_ids.update(call.id for call in message.calls)
                waiting = []
            else:
                waiting.append(message)
        self.messages += added[: len(added) - len(waiting)]
        return waiting

    def digest_with(self, ending: bytes) -> str:
        digest = self._digest.copy()
        digest.update(ending)
        return digest.hexdigest()[:16]

    def encode_input(self, messages: Sequence[UserMessage | ToolMessage]) -> bytes:
        """The tool results and the user's words that follow what is settled."""
        dialect, to_drop = self.terms.dialect, self.terms.dropped_images - self.images
        results, said = [], []
        for message in messages:
            if dialect.prompted_tools and isinstance(message, ToolMessage):
                message = UserMessage(text=f"<tool_response>\n{message.text}\n</tool_response>", images=message.images)
            text = message.text if message.text.strip() else NOTHING
            dropped = max(0, min(to_drop, len(message.images)))
            to_drop -= dropped
            if dropped:
                why = "the server takes no more" if dialect.images else "this model cannot see"
                text += f"\n[{dropped} image(s) left out: {why}.]"
            shown = message.model_copy(update={"text": text, "images": message.images[dropped:]})
            if isinstance(shown, ToolMessage):
                results.append(shown)
            else:
                said.append(shown)
        return _joined(self._form.user(results, said, self._load, dialect)) if messages else b""

    def _encode_reply(self, message: AssistantMessage) -> bytes:
        dialect = self.terms.dialect
        change: dict[str, object] = {}
        if dialect.bound_thinking and message.sealed and message.prefix != self.digest_with(b""):
            change |= {"sealed": (), "reasoning_field": None}
        if not dialect.reasoning_goes_back:
            change["reasoning_field"] = None
        if not message.text.strip() and not message.calls:
            change["text"] = NOTHING
        # A model may make up any name, and hosted servers refuse a history with one that no tool could have.
        change["calls"] = tuple(
            call.model_copy(update={"name": re.sub(r"[^A-Za-z0-9_-]", "_", call.name)[:64]}) for call in message.calls
        )
        sent = message.model_copy(update=change)
        self.signed |= bool(sent.sealed)
        return _joined(self._form.assistant(as_text(sent) if dialect.prompted_tools else sent, dialect))

    def _append(self, encoded: bytes) -> None:
        self.encoded += encoded
        self._digest.update(encoded)


def _joined(items: list[Json]) -> bytes:
    """Each item of the wire format, followed by a comma."""
    return b"".join(to_json(item) + b"," for item in items)


def _with_user_first(request: Request, dialect: Dialect) -> Request:
    history, system = request.messages, request.system
    if not history or not isinstance(history[0], UserMessage):
        history = (OPENER, *history)
    if system and not dialect.system_role:
        history, system = (UserMessage(text=system), *history), ""
    return request.model_copy(update={"messages": history, "system": system})


def _count_images(messages: Iterable[Message]) -> int:
    return sum(len(message.images) for message in messages if not isinstance(message, AssistantMessage))


def _images_to_drop(history: Sequence[Message], dialect: Dialect) -> int:
    """Dropping an image empties the prompt cache, so old ones go half a cap at a time."""
    if not dialect.images:
        return _count_images(history)
    if not dialect.most_images or (excess := _count_images(history) - dialect.most_images) <= 0:
        return 0
    batch = max(1, dialect.most_images // 2)
    newest = _count_images(takewhile(lambda message: message.role != "assistant", reversed(history)))
    return max(excess, min(math.ceil(excess / batch) * batch, excess + dialect.most_images - newest))
