"""A model behind a server: sends a request until it is answered, working round what the server cannot do."""

import math
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import httpx2
from pydantic import JsonValue

from playproof.errors import UsageError
from playproof.models.attempt import Attempt
from playproof.models.chat import ContextOverflowError, Progress, Reply, Request, Sampling, Usage
from playproof.models.dialect import PROMPTED_TOOLS_NOTE, Dialect, RequestBody
from playproof.models.encoding import Encoder
from playproof.models.endpoint import Endpoint
from playproof.models.failures import Backoff, RequestError, SilenceError
from playproof.models.prices import cost_of, listed_context
from playproof.models.replies import finish_message, stop_of
from playproof.models.server import Served
from playproof.models.tokens import estimate_tokens, tokens_in
from playproof.models.transport import stream_events
from playproof.models.wire.format import Draft

# No tokenizer packs code or prose this tightly, so a server that counts fewer tokens did not read it all.
MOST_CHARACTERS_PER_TOKEN = 6.5
# No server's context is smaller than this.
LEAST_CONTEXT_TOKENS = 2048
# Servers stop a few tokens short of a full context.
CONTEXT_SLACK_TOKENS = 8
# A server that has answered before is given this long to recover, however little time the caller has.
LEAST_PATIENCE_SECONDS = 120
# Below this, the task, one file of a game and a reply do not fit together.
ENOUGH_CONTEXT_TOKENS = 32_768


@dataclass(frozen=True)
class Conversation:
    """What the client keeps for one history that grows."""

    encoder: Encoder
    sending: Callable[[Request, Dialect], None] = lambda request, dialect: None
    lost: Callable[[float], None] = lambda seconds: None
    """Is told of each stretch of time that went on the server's failure, and not on the model's work."""


@dataclass
class Exchange:
    """One request, over all its tries."""

    request: Request
    conversation: Conversation
    progress: Progress
    deadline: float
    backoff: Backoff
    notes: list[str] = field(default_factory=list)


class Client:
    """A Model. Get one from `open_model`."""

    def __init__(
        self, endpoint: Endpoint, served: Served, http: httpx2.Client, timeout: float, max_tokens: int | None
    ) -> None:
        self.endpoint = endpoint
        self.served_model = served.model
        self.dialect = Dialect.of(endpoint, served)
        self.timeout = timeout
        self._free = (served.llamacpp or endpoint.free) and not endpoint.provider.prices
        self.priced = self._free or endpoint.provider.states_cost or cost_of(endpoint) is not None
        self._stated_context = served.context_tokens or endpoint.provider.context
        self.context_tokens = self._stated_context or (None if self._free else listed_context(endpoint))
        self._http = http
        self.overrides: dict[str, JsonValue] = {"max_tokens": max_tokens} if max_tokens else {}
        """Sampling values that replace those of every request."""
        self._tools_proven = endpoint.official or bool(served.tools)
        self._has_answered = False
        self._last_cut_off: Draft | None = None
        self._conversation = Conversation(Encoder(Path()))

    @property
    def sees(self) -> bool:
        return self.dialect.images

    @property
    def context_problem(self) -> str | None:
        """What is wrong and how to mend it, if the context is known to be too small to build a game in."""
        size, setting = self.context_tokens, self.endpoint.provider.context_setting
        if not size or size >= ENOUGH_CONTEXT_TOKENS:
            return None
        mend = f"Raise {setting} to {ENOUGH_CONTEXT_TOKENS} or more."
        return f"A context of {size:,} tokens is too small to build a game in. {mend}"

    def sampling(self, asked: Sampling) -> Sampling:
        return asked.model_copy(update=self.overrides)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._http.close()

    def complete(
        self,
        request: Request,
        *,
        seconds: float | None = None,
        progress: Progress | None = None,
        conversation: Conversation | None = None,
    ) -> Reply:
        """`seconds` is for the model's work: time that the server's failures take is not counted against it."""
        began, seconds = time.monotonic(), math.inf if seconds is None else seconds
        patience = min(self.timeout, max(seconds, LEAST_PATIENCE_SECONDS) if self._has_answered else seconds)
        conversation = conversation or self._conversation
        request = request.model_copy(update={"sampling": self.sampling(request.sampling)})
        exchange = Exchange(request, conversation, progress or (lambda text: None), began + seconds, Backoff(patience))
        if request.tools and self.dialect.prompted_tools and not self._has_answered:
            exchange.notes.append(PROMPTED_TOOLS_NOTE)
        while True:
            body = conversation.encoder.encode(request, self.dialect)
            conversation.sending(request, self.dialect)
            attempt = Attempt(self.dialect.wire)
            try:
                self._receive(body, attempt, exchange)
            except RequestError as error:
                try:
                    self._recover(error, body, exchange)
                finally:
                    exchange.deadline += (lost := time.monotonic() - attempt.began)
                    conversation.lost(lost)
                continue
            self._tools_proven |= bool(attempt.draft.calls)
            if not self._ignored_tools(body, attempt.draft):
                return self._reply(body, attempt, exchange, time.monotonic() - began)
            self.dialect = self.dialect.model_copy(update={"prompted_tools": True})
            exchange.notes.append(PROMPTED_TOOLS_NOTE)

    def _receive(self, body: RequestBody, attempt: Attempt, exchange: Exchange) -> None:
        """Only the deadline leaves a draft that has not ended."""
        draft, url = attempt.draft, f"{self.endpoint.url}/{self.dialect.wire}"

        def give_up_at() -> float:
            return min(exchange.deadline, attempt.advanced_at + self.timeout)

        failure = None
        try:
            with closing(stream_events(self._http, url, body.content, give_up_at)) as events:
                attempt.receive(events, exchange.progress)
        except RequestError as error:
            failure = error
        if failure and exchange.request.tools and failure.malformed_call and not draft.ended:
            exchange.notes.append(f"The server could not read the model's tool call: {failure.quote(self.endpoint)}")
            draft.ended = draft.malformed = True
        elif time.monotonic() < give_up_at():
            if failure:
                raise failure
            attempt.close_stream()
            if not draft.ended:
                raise self._unfinished(body, draft)
        elif not draft.ended and give_up_at() < exchange.deadline:
            raise SilenceError(self.timeout)

    def _unfinished(self, body: RequestBody, draft: Draft) -> RequestError:
        context = self.context_tokens or 2 * LEAST_CONTEXT_TOKENS
        if not draft.characters and tokens_in(body.characters + body.tool_characters) > context / 2:
            return RequestError("the stream was empty, which is how some servers report a context overflow")
        return RequestError("the stream ended before the reply did")

    def _recover(self, error: RequestError, body: RequestBody, exchange: Exchange) -> None:
        """Gets ready for another try, or raises."""
        if overflow := error.overflow(self.endpoint):
            self.context_tokens = overflow.context_tokens or self.context_tokens
            raise self._blame(overflow, body, exchange.request) from None
        if adapted := self.dialect.adapt(error, body):
            self.dialect, note = adapted
        elif (wait := exchange.backoff.after(error)) is None:
            raise error.fatal(self.endpoint) from None
        else:
            note = f"The request was sent again after a failure: {error.quote(self.endpoint)}"
            exchange.progress(f"trying again in {wait:.0f} s: {error.quote(self.endpoint)}")
            time.sleep(wait)
        if note and note not in exchange.notes:
            exchange.notes.append(note)

    def _blame(self, overflow: ContextOverflowError, body: RequestBody, request: Request) -> Exception:
        """Many servers count the longest reply against the context. No shorter history helps when that fills it."""
        longest, context = request.sampling.max_tokens, self.context_tokens
        if not longest:
            return overflow
        least = tokens_in(len(request.system) + body.tool_characters) + estimate_tokens(*request.messages[:1])
        if context and least < context <= least + longest:
            return UsageError(
                f"--max-tokens {longest} leaves no room for the prompt in a context of {context:,} tokens. "
                f"Lower it, or raise {self.endpoint.provider.context_setting}."
            )
        said = f"{overflow} The server may be counting --max-tokens {longest} against the context."
        return ContextOverflowError(said, overflow.prompt_tokens, overflow.context_tokens)

    def _ignored_tools(self, body: RequestBody, draft: Draft) -> bool:
        """Whether the server counted enough tokens for the messages, but too few for the tools as well."""
        room = draft.input_tokens * MOST_CHARACTERS_PER_TOKEN
        return not self._tools_proven and body.characters < room < body.characters + body.tool_characters

    def _reached_a_limit(self, draft: Draft, request: Request) -> bool:
        """Some servers call a reply complete when its limit or a full context ended it, so the counts decide."""
        if draft.output_tokens >= (request.sampling.max_tokens or math.inf):
            return True
        context = self._stated_context or math.inf
        return 0 < draft.input_tokens < context <= draft.input_tokens + draft.output_tokens + CONTEXT_SLACK_TOKENS

    def _full_context(self, draft: Draft) -> int | None:
        """A limit on output cuts replies off at one length. A full context cuts them off at one total."""
        if not (draft.ended and draft.cut_off and draft.input_tokens):
            return None
        last, self._last_cut_off = self._last_cut_off, draft
        total = draft.input_tokens + draft.output_tokens
        if not last or last.output_tokens == draft.output_tokens:
            return None
        return total if abs(last.input_tokens + last.output_tokens - total) <= CONTEXT_SLACK_TOKENS else None

    def _reply(self, body: RequestBody, attempt: Attempt, exchange: Exchange, seconds: float) -> Reply:
        draft, request, notes = attempt.draft, exchange.request, exchange.notes
        draft.cut_off |= not draft.ended or self._reached_a_limit(draft, request)
        message, found_in = finish_message(draft, request, exchange.conversation.encoder.call_ids)
        self._tools_proven |= bool(message.calls)
        self._has_answered |= draft.ended
        if found_in and not (self.dialect.prompted_tools and found_in == "text"):
            notes.append(f"A tool call was recovered from the reply's {found_in}.")
        prompt_cut = not self.endpoint.official and _was_cut(body, draft)
        if prompt_cut:
            notes.append(
                f"The server read {draft.input_tokens:,} tokens of a prompt of about {tokens_in(body.characters):,}, "
                f"and silently dropped the rest. Raise {self.endpoint.provider.context_setting}."
            )
        if body.unseen_images:
            takes = f"only {self.dialect.most_images}" if self.sees else "no"
            notes.append(f"The server takes {takes} images, so the model did not see {body.unseen_images} of them.")
        return Reply(
            message=message.model_copy(update={"prefix": body.prefix}) if message.sealed else message,
            stop=stop_of(message, draft),
            usage=self.usage(draft, body.characters + body.tool_characters),
            served_model=draft.model or self.served_model,
            seconds=seconds,
            first_token_seconds=draft.first_token_seconds,
            silent_seconds=0.0 if draft.ended else attempt.silent_seconds,
            sent_instead=self.overrides | self.dialect.sent_instead(request.sampling),
            unseen_images=body.unseen_images,
            full_context=self._full_context(draft),
            prompt_cut=prompt_cut,
            notes=tuple(notes),
        )

    def usage(self, draft: Draft, characters_sent: int) -> Usage:
        input_tokens = draft.input_tokens or tokens_in(characters_sent)
        # Anthropic counts the first few tokens at the start, and the rest only at the end.
        counted = draft.output_tokens if draft.ended else 0
        output_tokens = counted or tokens_in(draft.characters)
        cost = draft.cost
        if cost is None and self._free:
            cost = 0.0
        elif cost is None:
            cached, stored = draft.cached_tokens, draft.cache_write_tokens
            cost = cost_of(self.endpoint, read=input_tokens, cached=cached, stored=stored, written=output_tokens)
        return Usage(
            input_tokens=input_tokens,
            cached_tokens=draft.cached_tokens,
            output_tokens=output_tokens,
            estimated=not draft.input_tokens or output_tokens != counted,
            cost=cost,
        )


def _was_cut(body: RequestBody, draft: Draft) -> bool:
    could_be = tokens_in(body.characters) > LEAST_CONTEXT_TOKENS
    return could_be and 0 < draft.input_tokens * MOST_CHARACTERS_PER_TOKEN < body.characters
