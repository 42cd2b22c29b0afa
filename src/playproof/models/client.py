"""A model behind a server: sends a request until it is answered, working round what the server cannot do."""

import math
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from playproof.models.chat import AssistantMessage, Progress, Reply, Request, Stop, Usage
from playproof.models.dialect import PROMPTED_TOOLS_NOTE, Dialect
from playproof.models.encoding import FORMATS, Body, Encoder
from playproof.models.failures import Backoff, RequestError
from playproof.models.prices import price
from playproof.models.providers import Endpoint, Wire
from playproof.models.replies import finish_message
from playproof.models.server import Served
from playproof.models.tokens import tokens_in
from playproof.models.transport import Transport
from playproof.models.wire.format import Draft

PROGRESS_SECONDS = 0.25
# No tokenizer packs code or prose this tightly, so a server that counts fewer tokens did not read it all.
MOST_CHARACTERS_PER_TOKEN = 6.5
# No server's context is smaller than this.
LEAST_CONTEXT_TOKENS = 2048


@dataclass(frozen=True)
class Conversation:
    """What the client keeps for one history that grows."""

    encoder: Encoder
    sending: Callable[[Request, Dialect], None] = lambda request, dialect: None


class Client:
    """A Model. Get one from `open_model`."""

    def __init__(self, endpoint: Endpoint, served: Served, transport: Transport, timeout: float) -> None:
        self.endpoint = endpoint
        self.served_model = served.model
        self.dialect = Dialect(
            wire=endpoint.provider.wire,
            provider=endpoint.provider.name,
            model=endpoint.model,
            max_output_tokens=served.max_output_tokens,
            prompted_tools=served.tools is False,
            images=served.images is not False,
            adaptive_thinking=served.adaptive_thinking,
        )
        self._free = served.llamacpp or not endpoint.provider.hosted
        listed = None if self._free else price(endpoint.provider.name, endpoint.model, input_tokens=0)
        self.priced = self._free or listed is not None or endpoint.provider.name == "openrouter"
        self.context_tokens = served.context_tokens or (listed.model.context_window if listed else None)
        self._transport = transport
        self.timeout = timeout
        self._tools_proven = endpoint.official or bool(served.tools)
        self._has_answered = False
        self._conversation = Conversation(Encoder(Path()))

    @property
    def sees(self) -> bool:
        return self.dialect.images

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._transport.close()

    def complete(
        self,
        request: Request,
        *,
        seconds: float | None = None,
        progress: Progress | None = None,
        conversation: Conversation | None = None,
    ) -> Reply:
        conversation = conversation or self._conversation
        progress = progress or (lambda text: None)
        began = time.monotonic()
        deadline = math.inf if seconds is None else began + seconds
        backoff = Backoff(self.timeout)
        notes = (
            [PROMPTED_TOOLS_NOTE] if request.tools and self.dialect.prompted_tools and not self._has_answered else []
        )
        while True:
            body, draft = conversation.encoder.encode(request, self.dialect), Draft()
            conversation.sending(request, self.dialect)
            try:
                self._receive(body, draft, deadline, progress)
            except RequestError as error:
                if time.monotonic() < deadline and self._recover(error, body, backoff, deadline, notes, progress):
                    continue
            # Only the deadline leaves a draft that has not ended. llama.cpp's Responses never admits to the limit.
            draft.cut_off |= not draft.ended or draft.output_tokens >= (request.sampling.max_tokens or math.inf)
            message, found_in = finish_message(draft, request, conversation.encoder.call_ids)
            self._tools_proven |= bool(message.calls)
            if self._ignored_tools(body, draft):
                self.dialect = self.dialect.model_copy(update={"prompted_tools": True})
                notes.append(PROMPTED_TOOLS_NOTE)
                continue
            if found_in and not (self.dialect.prompted_tools and found_in == "text"):
                notes.append(f"A tool call was recovered from the reply's {found_in}.")
            self._has_answered = True
            return self._reply(message, body, draft, notes, time.monotonic() - began)

    def _receive(self, body: Body, draft: Draft, deadline: float, progress: Progress) -> None:
        read = FORMATS[self.dialect.wire].read
        began = told = time.monotonic()
        progress("waiting for the model")
        with closing(self._transport.stream(body.content, self.timeout, deadline)) as events:
            for event in events:
                try:
                    read(event, draft)
                except (LookupError, TypeError, AttributeError):
                    raise RequestError(f"the reply is not in the format of /v1/{self.dialect.wire}") from None
                now = time.monotonic()
                if draft.first_token_seconds is None and draft.characters:
                    draft.first_token_seconds = now - began
                if now - told > PROGRESS_SECONDS:
                    told = now
                    doing = (
                        f"calling {draft.calls[-1].name}" if draft.calls else "writing" if draft.text else "thinking"
                    )
                    progress(f"{doing}, about {tokens_in(draft.characters):,} tokens")
        # Some servers give no finish reason. In this format the usage comes last, and serves as well.
        draft.ended |= bool(draft.characters and draft.output_tokens and self.dialect.wire is Wire.CHAT_COMPLETIONS)
        if draft.ended:
            return
        could_overflow = tokens_in(body.characters + body.tool_characters) > (self.context_tokens or 0) / 2
        if could_overflow and not draft.characters:
            raise RequestError("the stream was empty, which is how some servers report a context overflow")
        raise RequestError("the stream ended before the reply did")

    def _recover(
        self, error: RequestError, body: Body, backoff: Backoff, deadline: float, notes: list[str], progress: Progress
    ) -> bool:
        """Gets ready for another try, and says whether there is time for one."""
        if overflow := error.overflow(self.endpoint):
            self.context_tokens = overflow.context_tokens or self.context_tokens
            raise overflow from None
        if adapted := self.dialect.adapt(error, body.fields):
            self.dialect, note = adapted
            notes += [note] if note else []
            return True
        wait, left = backoff.after(error), deadline - time.monotonic()
        # A server that has never answered must not pass for a model that ran out of time.
        if wait is None or (wait >= left and not self._has_answered):
            raise error.fatal(self.endpoint) from None
        if (note := f"The request was sent again after a failure: {error.quote(self.endpoint)}") not in notes:
            notes.append(note)
        progress(f"trying again in {wait:.0f} s: {error.quote(self.endpoint)}")
        time.sleep(max(min(wait, left), 0))
        return wait < left

    def _ignored_tools(self, body: Body, draft: Draft) -> bool:
        """Whether the server counted enough tokens for the messages, but too few for the tools as well."""
        room = draft.input_tokens * MOST_CHARACTERS_PER_TOKEN
        return not self._tools_proven and body.characters < room < body.characters + body.tool_characters

    def _reply(self, message: AssistantMessage, body: Body, draft: Draft, notes: list[str], seconds: float) -> Reply:
        prompt_cut = not self.endpoint.official and _was_cut(body, draft)
        if prompt_cut:
            notes.append(
                f"The server read {draft.input_tokens:,} tokens of a prompt of about {tokens_in(body.characters):,}, "
                f"and silently dropped the rest. Raise {self.endpoint.provider.context_setting}."
            )
        if body.dropped_images:
            notes.append(f"The server takes no images, so the model did not see {body.dropped_images} of them.")
        return Reply(
            message=message,
            stop=stop_of(message, draft),
            usage=self.usage(draft, body.characters + body.tool_characters),
            served_model=draft.model or self.served_model,
            seconds=seconds,
            first_token_seconds=draft.first_token_seconds,
            prompt_cut=prompt_cut,
            notes=tuple(notes),
        )

    def usage(self, draft: Draft, characters_sent: int) -> Usage:
        input_tokens = draft.input_tokens or tokens_in(characters_sent)
        # Anthropic counts the first few tokens at the start, and the rest only at the end.
        counted = draft.output_tokens if draft.ended else 0
        output_tokens = counted or tokens_in(draft.characters)
        cost = 0.0 if self._free else draft.cost
        if cost is None:
            charged = price(
                self.endpoint.provider.name,
                self.endpoint.model,
                input_tokens=input_tokens,
                cache_read_tokens=draft.cached_tokens,
                cache_write_tokens=draft.cache_write_tokens,
                output_tokens=output_tokens,
            )
            cost = float(charged.total_price) if charged else None
        return Usage(
            input_tokens=input_tokens,
            cached_tokens=draft.cached_tokens,
            output_tokens=output_tokens,
            estimated=not draft.input_tokens or output_tokens != counted,
            cost=cost,
        )


def _was_cut(body: Body, draft: Draft) -> bool:
    could_be = tokens_in(body.characters) > LEAST_CONTEXT_TOKENS
    return could_be and 0 < draft.input_tokens * MOST_CHARACTERS_PER_TOKEN < body.characters


def stop_of(message: AssistantMessage, draft: Draft) -> Stop:
    if not draft.ended:
        return Stop.DEADLINE
    if draft.cut_off:
        return Stop.LENGTH
    if message.calls:
        return Stop.TOOLS
    return Stop.END if message.text.strip() else Stop.EMPTY
