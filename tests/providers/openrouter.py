"""OpenRouter, routing a name that begins with ~ to Claude on a host that caps the number of pictures."""

import json
from dataclasses import replace
from itertools import groupby

from tests.model_server import Raw
from tests.providers import claude
from tests.providers.chat import OVERFLOWS, ChatMock, calls, calls_have_results
from tests.providers.claude import BINDING, Binding, Block, PromptCache, Thought, listed
from tests.providers.mock import SILENT, halves, pictures, rule

DOCS = "github.com/OpenRouterTeam/docs"
REASONING = f"{DOCS}, guides/best-practices/reasoning-tokens.mdx"
KEEP_ALIVE = b": OPENROUTER PROCESSING\n\n"
# Credit is held for the longest reply when the request sets no limit.
MOST_OUTPUT_TOKENS = 64_000


def _prompt(body):
    """The request as Claude's blocks. The pieces of a reasoning detail may come back joined, or as they came."""
    prompt = [Block(f"tools.{i}", "tools", tool) for i, tool in enumerate(body.get("tools", ()))]
    for i, message in enumerate(body["messages"]):
        values = []
        for _, group in groupby(message.get("reasoning_details") or (), lambda detail: detail.get("index")):
            details = list(group)
            text = "".join(detail.get("text") or "" for detail in details)
            values.append({"type": "thinking", "thinking": text, "signature": details[-1].get("signature")})
        values += [*listed(message.get("content") or []), *calls(message)]
        path = "system" if message["role"] == "system" else f"messages.{i}.content"
        prompt += [Block(f"{path}.{j}", message["role"], value) for j, value in enumerate(values)]
    return prompt


@rule("github.com/Gitlawb/openclaude/issues/1125", 402)
def credit(mock, request):
    if (asked := mock.longest_reply(request.body) or MOST_OUTPUT_TOKENS) > mock.affordable:
        yield (
            f"This request requires more credits, or fewer max_tokens. You requested up to {asked} tokens, but can "
            f"only afford {mock.affordable}. To increase, visit https://openrouter.ai/settings/credits and upgrade to "
            "a paid account"
        )


@rule(f"{DOCS}, api_reference/errors-and-debugging.mdx; {OVERFLOWS}")
def context_size(mock, request):
    if (size := mock.prompt_tokens(request.body) + (mock.longest_reply(request.body) or 0)) > mock.context:
        yield (
            f"This endpoint's maximum context length is {mock.context} tokens. However, you requested about {size} "
            "tokens."
        )


@rule(f"{DOCS}, guides/best-practices/prompt-caching.mdx", SILENT)
def cache_is_asked_for(mock, request):
    if request.body.get("tools") and not claude.markers(_prompt(request.body), request.body):
        yield "Claude caches nothing of a conversation that has no cache_control."


@rule("github.com/Kilo-Org/kilocode/issues/720")
def picture_cap(mock, request):
    if (found := len(pictures(request.messages))) > mock.most_pictures:
        yield f"too many images and documents: {found} + 0 > {mock.most_pictures}"


@rule(f"{REASONING}; github.com/synthetic-sciences/openscience/pull/167")
def thinking_is_signed(mock, request):
    yield from claude.forged(_prompt(request.body), mock.issued)


@rule(f"{REASONING}; {BINDING}")
def thinking_is_bound(mock, request):
    """Inferred: OpenRouter passes on Claude's other refusals of a signature, and its docs are silent on this one."""
    if block := claude.first_unbound(_prompt(request.body), mock.issued):
        yield claude.bound_elsewhere(block)


class OpenRouter(ChatMock):
    provider, name, paid = "openrouter", "~anthropic/claude-opus-latest", True
    root = "/api/v1"
    paths = (f"{root}/chat/completions",)
    host_rules = (calls_have_results, picture_cap, thinking_is_signed, thinking_is_bound)
    rules = (credit, context_size, cache_is_asked_for, *host_rules)

    def __init__(self, model, *, most_pictures=20, affordable=MOST_OUTPUT_TOKENS, **options):
        """`affordable` is the longest reply that the account's credit covers."""
        super().__init__(model, **options)
        self.most_pictures, self.affordable = most_pictures, affordable
        self.cache = PromptCache()

    def entry(self):
        return {
            "id": self.name,
            "context_length": self.context,
            "architecture": {"input_modalities": ["text", "image"], "tokenizer": "Claude"},
            "top_provider": {"context_length": self.context, "max_completion_tokens": MOST_OUTPUT_TOKENS},
            "supported_parameters": ["max_tokens", "reasoning", "tools", "tool_choice"],
            "reasoning": {"supported_efforts": ["max", "xhigh", "high", "medium", "low"], "mandatory": True},
        }

    def error(self, status, message):
        return Raw.json(status, {"error": {"code": status, "message": message}})

    def refuse(self, broken, message, request):
        """The host's words are in `metadata.raw`, as in github.com/charmbracelet/crush/issues/279."""
        if broken not in self.host_rules:
            return self.error(broken.status, message)
        raw = json.dumps({"type": "error", "error": {"type": "invalid_request_error", "message": message}})
        metadata = {"raw": raw, "provider_name": "Amazon Bedrock"}
        return Raw.json(400, {"error": {"code": 400, "message": "Provider returned error", "metadata": metadata}})

    def stream(self, request, say):
        events = super().stream(request, say)
        return replace(events, body=KEEP_ALIVE + events.body)

    def reasoning_deltas(self, request, say):
        if not say.reasoning:
            return []
        signature = self.sign("")
        self.issued[signature] = Thought(say.reasoning, Binding.at_end(_prompt(request.body)))
        detail = {"type": "reasoning.text", "format": "anthropic-claude-v1", "index": 0}
        deltas = [{"reasoning": half, "reasoning_details": [detail | {"text": half}]} for half in halves(say.reasoning)]
        return [*deltas, {"reasoning_details": [detail | {"signature": signature}]}]

    def usage(self, request, say):
        body = request.body
        bill = self.cache.charge(_prompt(body), body | {"output_config": body.get("reasoning")})
        details = {"cached_tokens": bill.read, "cache_write_tokens": bill.written}
        return self.counts(request, say) | {"prompt_tokens_details": details}
