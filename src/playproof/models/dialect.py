"""How requests are worded for one server, and how that changes when the server refuses something."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from fnmatch import fnmatch
from typing import Self

from pydantic import JsonValue

from playproof.config.effort import Effort
from playproof.config.providers import Quirks, ThinkingField, Wire
from playproof.models.chat import Sampling
from playproof.models.endpoint import Endpoint
from playproof.models.failures import RequestError
from playproof.models.server import Served

THINKING_FIELDS = frozenset({"reasoning_effort", "reasoning", "thinking", "output_config"})
# A request still means the same without these.
OPTIONAL_FIELDS = frozenset({"temperature", "top_p", "seed", "stream_options", "include", "cache_control"})

NO_TOOLS = re.compile(r"not support tools|enable-auto-tool-choice|tools param requires|support tool use", re.IGNORECASE)
NO_IMAGES = re.compile(
    r"(image|vision|multi-?modal).{0,40}(not|only|un) ?supported|(not|that) support.{0,20}(image|vision|multi-?modal)"
    r"|not a multi-?modal|missing data required for image|at most 0 image",
    re.IGNORECASE,
)
NO_THINKING = re.compile(
    r"not support (thinking|the effort)|thinking.(level|budget) .{0,40}not supported|reasoning[-_ ](parser|config)",
    re.IGNORECASE,
)
# Hosts word this in many ways, and the cap is the last number in each.
TOO_MANY_IMAGES = re.compile(
    r"at most \d+ image|too many images|\d+ images?\b.{0,40}(maximum|limit|allowed)"
    r"|(maximum|more than|up to|limit of) (of )?\d+ images|(number of images|image count).{0,30}exceed",
    re.IGNORECASE,
)
# From the chat templates of Gemma 2, and of Mistral, Gemma, Llama 3 and gpt-oss.
NO_SYSTEM = re.compile(r"system role (is )?not supported|developer instruction is not enabled", re.IGNORECASE)
STRICT_ORDER = re.compile(
    r"roles must alternate|single tool.calls? at once|either content or tool_calls, but not both"
    r"|tool call ids? (should|must) be|only user and assistant roles",
    re.IGNORECASE,
)
NO_REASONING_BACK = re.compile(
    r"both content and thinking|messages.{0,40}\breasoning(_content)?\b.{0,60}(unsupported|not permitted)",
    re.IGNORECASE,
)
# From DeepSeek.
NEEDS_REASONING = re.compile(r"reasoning_content.{0,40}(must be passed back|is missing)", re.IGNORECASE)
BAD_SIGNATURE = re.compile(r"invalid `?signature`? in `?(redacted_)?thinking", re.IGNORECASE)
NEEDS_THINKING = re.compile(
    r"expected `thinking` or `redacted_thinking`|must start with a thinking block", re.IGNORECASE
)

PROMPTED_TOOLS_NOTE = "The server does not pass tools to the model, so they are described in the prompt."


@dataclass(frozen=True)
class RequestBody:
    """A request as it is sent, with what must be known of it when it fails."""

    content: bytes
    fields: frozenset[str]
    characters: int
    """Of the text that the model should read, without the tools."""
    tool_characters: int
    images: int
    unseen_images: int
    """Those left out since the last reply."""
    signed: bool
    """Whether any signed thinking goes back in it."""
    prefix: str
    """The digest to which the reply's thinking will be bound."""


class Dialect(Quirks):
    """With a request, this fixes the body that is sent."""

    provider: str
    model: str
    max_output_tokens: int | None = None
    length_field: str = "max_tokens"
    own_sampling: dict[str, float] = {}
    """Values to send where the request has none."""
    cache_marker: bool = False
    prompted_tools: bool = False
    images: bool = True
    system_role: bool = True
    reasoning_goes_back: bool = True
    reasoning_required: bool = False
    """Whether every message of the model's must have a reasoning field, even an empty one."""
    adaptive_thinking: bool = False
    bound_thinking: bool = False
    """Whether signed thinking is refused once anything before it has changed."""
    signature_failures: int = 0
    """Each one voids all the thinking that was signed before it."""

    @classmethod
    def of(cls, endpoint: Endpoint, served: Served) -> Self:
        provider = endpoint.provider
        claude = provider.wire is Wire.MESSAGES or any(fnmatch(endpoint.model, each) for each in provider.claude_models)
        return cls(
            **provider.model_dump(include=set(Quirks.model_fields)),
            provider=provider.name,
            model=endpoint.model,
            max_output_tokens=served.max_output_tokens,
            own_sampling=served.sampling,
            cache_marker=claude,
            prompted_tools=served.tools is False,
            images=served.images is not False,
            adaptive_thinking=bool(served.adaptive_thinking),
            # The models that take only a budget bind nothing, and stop thinking in a turn that has lost its thinking.
            bound_thinking=claude and served.adaptive_thinking is not False and not served.llamacpp,
        )

    @property
    def thinking_keeps_cache(self) -> bool:
        """Whether the budget can change between requests for nothing. Elsewhere it is part of the cached prompt."""
        return self.wire is Wire.CHAT_COMPLETIONS and self.thinking is ThinkingField.BUDGET

    @property
    def thinking_fields(self) -> frozenset[str]:
        return THINKING_FIELDS.union(self.budget_fields)

    def effort(self, sampling: Sampling) -> Effort | None:
        """The level to send, for a server that takes a word."""
        if sampling.effort:
            return sampling.effort.nearest(self.efforts)
        return None if sampling.thinking_tokens is None else Effort.of_budget(sampling.thinking_tokens)

    def budget(self, sampling: Sampling) -> int | None:
        """The tokens to send, for a server that takes a number."""
        return sampling.effort.tokens if sampling.effort else sampling.thinking_tokens

    def sent_instead(self, sampling: Sampling) -> dict[str, JsonValue]:
        """The values of `sampling` that the server has refused, as None."""
        names = {"effort" if name in self.thinking_fields else name for name in self.refused}
        return {name: None for name, value in sampling if value is not None and name in names}

    def adapt(self, error: RequestError, body: RequestBody) -> tuple[Self, str | None] | None:
        """A dialect that avoids this error, with a note for the user."""
        for change, note in self._remedies(error, body):
            if (adapted := self.model_copy(update=change)) != self:
                return adapted, note
        return None

    def _remedies(self, error: RequestError, body: RequestBody) -> Iterator[tuple[dict[str, object], str | None]]:
        text = error.text
        if "tools" in body.fields and (NO_TOOLS.search(text) or STRICT_ORDER.search(text)):
            yield {"prompted_tools": True}, PROMPTED_TOOLS_NOTE
        if NO_IMAGES.search(text):
            yield {"images": False}, None
        if body.images > 1 and TOO_MANY_IMAGES.search(text):
            stated = int(["0", *re.findall(r"\d+", str(error))][-1])
            most = stated if 0 < stated < body.images else body.images // 2
            yield {"most_images": most}, f"The server takes {most} images at most, so older ones are left out."
        if NO_SYSTEM.search(text):
            yield {"system_role": False}, None
        if NO_REASONING_BACK.search(text):
            yield {"reasoning_goes_back": False}, None
        if NEEDS_REASONING.search(text):
            yield {"reasoning_required": True}, None
        if body.signed and BAD_SIGNATURE.search(text):
            change = {"bound_thinking": True, "signature_failures": self.signature_failures + 1}
            yield dict(change), "The server refused the model's earlier thinking, so that is no longer sent."
        if NEEDS_THINKING.search(text) and not self.signature_failures:
            yield {"bound_thinking": False}, None
        if error.status not in (400, 422) or error.spent:
            return
        if "thinking" in body.fields and re.search(r"adaptive|thinking\.type\.enabled", text):
            yield {"adaptive_thinking": True}, None
        if "max_tokens" in body.fields and re.search(r"use .?max_completion_tokens", text, re.IGNORECASE):
            yield {"length_field": "max_completion_tokens"}, None
        # The first is the one at fault: "temperature may only be 1 when thinking is enabled".
        for name in self._fields_named(text, body.fields)[:1]:
            yield {"refused": (*self.refused, name)}, f"The server refused '{name}', so it is no longer sent."

    def _fields_named(self, text: str, sent: Collection[str]) -> list[str]:
        optional = (OPTIONAL_FIELDS | self.thinking_fields).intersection(sent)
        named = [word for word in re.findall(r"\w+", text) if word in optional]
        return named + sorted(self.thinking_fields & optional) if NO_THINKING.search(text) else named
