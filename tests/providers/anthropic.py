"""Anthropic's Messages API."""

from dataclasses import replace
from itertools import groupby

from tests.model_server import Raw
from tests.providers import claude
from tests.providers.claude import BINDING, CACHING, DOCS, Binding, PromptCache, Thought, blocks, listed
from tests.providers.mock import Mock, halves, picture_size, pictures, reply_tokens, rule, tokens

SDK = "the request types of the anthropic package, 2.25"
ERRORS = "github.com/anthropics/skills, skills/claude-api/shared/error-codes.md"
SEEN = "the messages of the live API that the membrane library lists in BAD_REQUEST_TEMPLATES"
FIELDS = {
    *("model", "messages", "max_tokens", "system", "tools", "tool_choice", "thinking", "output_config", "stream"),
    *("cache_control", "container", "diagnostics", "inference_geo", "metadata", "service_tier", "speed"),
    *("stop_sequences", "temperature", "top_p", "top_k"),
}
BLOCK_FIELDS = {
    "text": {"type", "text", "cache_control", "citations"},
    "image": {"type", "source", "cache_control"},
    "thinking": {"type", "thinking", "signature"},
    "tool_use": {"type", "id", "name", "input", "cache_control", "caller"},
    "tool_result": {"type", "tool_use_id", "content", "is_error", "cache_control"},
}
EFFORTS = ("low", "medium", "high", "xhigh", "max")
BINDING_BETA = "thinking-binding-controls-2026-08-01"
MOST_OUTPUT_TOKENS = 128_000
ERROR_TYPES = {401: "authentication_error", 404: "not_found_error", 413: "request_too_large"}


def _of_type(kind, request):
    return [block for block in blocks(request.body) if block.type == kind]


def _drops_blocks(body):
    return body.get("thinking", {}).get("block_binding", {}).get("prefix_mismatch_behavior") == "drop_block"


@rule(f"{DOCS}/vision", 413)
def request_size(mock, request):
    if len(request.raw) > 32_000_000:
        yield "Request exceeds the maximum allowed number of bytes."


@rule(SDK)
def known_fields(mock, request):
    extra = sorted(request.body.keys() - FIELDS)
    for block in blocks(request.body):
        if block.role != "tools":
            extra += [f"{block.path}.{name}" for name in block.value.keys() - BLOCK_FIELDS.get(block.type, set())]
    is_beta = BINDING_BETA in request.headers.get("anthropic-beta", "")
    if "block_binding" in request.body.get("thinking", {}) and not is_beta:
        extra.append("thinking.adaptive.block_binding")
    for path in extra:
        yield f"{path}: Extra inputs are not permitted"


@rule(ERRORS)
def output_limit(mock, request):
    if "max_tokens" not in request.body:
        yield "max_tokens: Field required"
    elif (asked := request.body["max_tokens"]) > MOST_OUTPUT_TOKENS:
        yield f"max_tokens: {asked} > {MOST_OUTPUT_TOKENS}, which is the maximum allowed number of output tokens"


@rule(f"{ERRORS}; {SEEN}")
def no_sampling(mock, request):
    for name in sorted(request.body.keys() & {"temperature", "top_p", "top_k"}):
        yield f"`{name}` is deprecated for this model."


@rule(f"{ERRORS}; {SEEN}")
def adaptive_thinking(mock, request):
    if (kind := request.body.get("thinking", {}).get("type", "adaptive")) != "adaptive":
        yield f'"thinking.type.{kind}" is not supported for this model.'


@rule(SDK)
def effort_levels(mock, request):
    if request.body.get("output_config", {}).get("effort") not in (None, *EFFORTS):
        yield "output_config.effort: Input should be 'low', 'medium', 'high', 'xhigh' or 'max'"


@rule(SEEN)
def no_forced_tool(mock, request):
    if request.body.get("tool_choice", {}).get("type") in ("tool", "any"):
        yield 'tool_choice: type "tool" and "any" are not supported for this model.'


@rule(SEEN)
def plain_schemas(mock, request):
    for i, tool in enumerate(request.body.get("tools", ())):
        if tool["input_schema"].keys() & {"oneOf", "allOf", "anyOf"}:
            yield f"tools.{i}.input_schema: input_schema does not support oneOf, allOf, or anyOf at the top level"


@rule(SEEN)
def no_prefill(mock, request):
    if request.messages[-1]["role"] == "assistant":
        yield "This model does not support assistant message prefill."


@rule(f"github.com/anthropics/claude-code/issues/62150; {SEEN}")
def nothing_empty(mock, request):
    for i, message in enumerate(request.messages):
        if not message["content"]:
            yield f"messages.{i}: {message['role']} messages must have non-empty content"
    parts = [block.value for block in blocks(request.body)]
    for result in _of_type("tool_result", request):
        if result.value.get("is_error") and not result.value.get("content"):
            yield f"{result.path}.tool_result: content cannot be empty if `is_error` is true"
        parts += listed(result.value.get("content") or [])
    if any(part.get("type") == "text" and not part["text"].strip() for part in parts):
        yield "messages: text content blocks must be non-empty"


@rule("github.com/vellum-ai/vellum-assistant/pull/18387")
def errors_are_text(mock, request):
    for result in _of_type("tool_result", request):
        if result.value.get("is_error") and pictures(result.value):
            yield f"{result.path}.tool_result: all content must be type `text` if `is_error` is true"


@rule(SEEN)
def calls_have_results(mock, request):
    waiting, used = [], set()
    for _, turn in groupby(blocks(request.body), lambda block: block.role):
        asked, waiting = waiting, []
        for block in turn:
            if block.type == "tool_result":
                if block.value["tool_use_id"] not in asked:
                    yield f"{block.path}: unexpected `tool_use_id` found in `tool_result` blocks"
                asked.remove(block.value["tool_use_id"])
            elif asked:
                break
            elif block.type == "tool_use":
                if block.value["id"] in used:
                    yield f"{block.path}: `tool_use` ids must be unique"
                waiting.append(block.value["id"])
                used.add(block.value["id"])
        if asked:
            yield f"messages: `tool_use` ids were found without `tool_result` blocks immediately after: {asked[0]}"


@rule(SEEN)
def thinking_is_not_last(mock, request):
    for i, message in enumerate(request.messages):
        if listed(message["content"])[-1]["type"] == "thinking":
            yield f"messages.{i}: The final block in an assistant message cannot be `thinking`."


@rule(BINDING)
def thinking_is_signed(mock, request):
    yield from claude.forged(blocks(request.body), mock.issued)


@rule(BINDING)
def thinking_is_bound(mock, request):
    if not _drops_blocks(request.body) and (block := claude.first_unbound(blocks(request.body), mock.issued)):
        yield claude.bound_elsewhere(block)


@rule(f"{CACHING}; {SEEN}")
def cache_markers(mock, request):
    if (found := len(claude.markers(blocks(request.body), request.body))) > 4:
        yield f"A maximum of 4 blocks with cache_control may be provided. Found {found}."
    for result in _of_type("tool_result", request):
        if any("cache_control" in part for part in listed(result.value.get("content"))):
            yield f"{result.path}: cache_control may not be specified within `tool_result.content`."


@rule(f"{DOCS}/vision; github.com/anthropics/claude-code/issues/24630")
def picture_limits(mock, request):
    shown = pictures(request.messages)
    if len(shown) > 100:
        yield f"too many images and documents: {len(shown)} + 0 > 100"
    longest = max((max(picture_size(data)) for data in shown), default=0)
    if longest > 8000:
        yield "At least one of the image dimensions exceed max allowed size: 8000 pixels"
    if longest > 2000 and len(shown) > 20:
        yield "At least one of the image dimensions exceed max allowed size for many-image requests: 2000 pixels"


@rule(SEEN)
def context_size(mock, request):
    if (size := mock.prompt_tokens(request.body)) > mock.context:
        yield f"prompt is too long: {size} tokens > {mock.context} maximum"


@rule(f"{ERRORS}; {SEEN}")
def thinking_budget(mock, request):
    thinking = request.body.get("thinking", {})
    if thinking.get("type") == "adaptive":
        yield "adaptive thinking is not supported on this model"
    if thinking.get("type") == "enabled" and thinking["budget_tokens"] >= request.body["max_tokens"]:
        yield "`max_tokens` must be greater than `thinking.budget_tokens`."


@rule("github.com/anthropics/claude-code/issues/51985")
def turn_begins_with_thinking(mock, request):
    """A turn is a reply and all the calls and results that follow it."""
    prompt = blocks(request.body)
    said = [i for i, block in enumerate(prompt) if block.role == "user" and block.type != "tool_result"]
    first = next((block for block in prompt[said[-1] :] if block.role == "assistant"), None)
    if request.body.get("thinking", {}).get("type") == "enabled" and first and first.type != "thinking":
        yield (
            f"{first.path}.type: Expected `thinking` or `redacted_thinking`, but found `{first.type}`. When `thinking` "
            "is enabled, a final `assistant` message must start with a thinking block (preceding the lastmost set of "
            "`tool_use` and `tool_result` blocks)."
        )


EVERY_MODEL = (
    *(request_size, known_fields, output_limit, plain_schemas, nothing_empty, errors_are_text, calls_have_results),
    *(thinking_is_not_last, thinking_is_signed, cache_markers, picture_limits),
)


class Anthropic(Mock):
    """It serves a model whose thinking is always on, and is bound to its conversation."""

    provider, name, paid = "anthropic", "claude-opus-5-5", True
    paths = ("/v1/messages",)
    rules = (
        *EVERY_MODEL,
        *(no_sampling, adaptive_thinking, effort_levels, no_forced_tool, no_prefill, thinking_is_bound, context_size),
    )

    def __init__(self, model, **options):
        super().__init__(model, **options)
        self.cache = PromptCache()

    def entry(self):
        yes, no = {"supported": True}, {"supported": False}
        capabilities = {
            "image_input": yes,
            "effort": yes | dict.fromkeys(EFFORTS, yes),
            "thinking": yes | {"types": {"adaptive": yes, "enabled": no, "disabled": no}},
        }
        limits = {"max_input_tokens": self.context, "max_tokens": MOST_OUTPUT_TOKENS}
        return {"id": self.name, "type": "model", "capabilities": capabilities, **limits}

    def error(self, status, message):
        kind = ERROR_TYPES.get(status, "invalid_request_error")
        return Raw.json(status, {"type": "error", "error": {"type": kind, "message": message}})

    def prompt_tokens(self, body):
        return sum(tokens(block.content) for block in self._prompt(body))

    def stream(self, request, say):
        body = request.body
        prompt = self._prompt(body)
        bill = self.cache.charge(prompt, body)
        usage = {
            "input_tokens": bill.fresh,
            "cache_read_input_tokens": bill.read,
            "cache_creation_input_tokens": bill.written,
            "output_tokens": 1,
        }
        begun = {"id": self.new_id("msg_"), "type": "message", "role": "assistant", "model": self.name}
        events = [{"type": "message_start", "message": begun | {"content": [], "usage": usage}}, {"type": "ping"}]
        for index, (block, deltas) in enumerate(self._content(body, prompt, say)):
            events.append({"type": "content_block_start", "index": index, "content_block": block})
            events += [{"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas]
            events.append({"type": "content_block_stop", "index": index})
        stop = "tool_use" if say.calls else "end_turn"
        if say.cut_off:
            is_full = self.prompt_tokens(body) + reply_tokens(say) >= self.context
            stop = "model_context_window_exceeded" if is_full else "max_tokens"
        ending = {"delta": {"stop_reason": stop}, "usage": {"output_tokens": reply_tokens(say)}}
        return Raw.events([*events, {"type": "message_delta", **ending}, {"type": "message_stop"}])

    def _prompt(self, body):
        """What the model reads. With "drop_block", that leaves out the thinking from the first unbound block on."""
        prompt = blocks(body)
        if unbound := claude.first_unbound(prompt, self.issued):
            at = prompt.index(unbound)
            return prompt[:at] + [block for block in prompt[at:] if block.type != "thinking"]
        return prompt

    def _content(self, body, prompt, say):
        if say.reasoning:
            shown = say.reasoning if body.get("thinking", {}).get("display") == "summarized" else ""
            signature = self.sign(say.reasoning)
            self.issued[signature] = Thought(shown, Binding.at_end(prompt))
            deltas = [{"type": "thinking_delta", "thinking": half} for half in halves(shown)]
            deltas.append({"type": "signature_delta", "signature": signature})
            yield {"type": "thinking", "thinking": "", "signature": ""}, deltas
        if say.text:
            yield {"type": "text", "text": ""}, [{"type": "text_delta", "text": half} for half in halves(say.text)]
        for call in say.calls:
            deltas = [{"type": "input_json_delta", "partial_json": half} for half in halves(call.json)]
            yield {"type": "tool_use", "id": self.new_id("toolu_"), "name": call.name, "input": {}}, deltas


class OlderAnthropic(Anthropic):
    """It serves a model that thinks only when it is given a budget, and binds its thinking to nothing."""

    name = "claude-haiku-4-5"
    rules = (*EVERY_MODEL, thinking_budget, turn_begins_with_thinking, context_size)

    def entry(self):
        yes, no = {"supported": True}, {"supported": False}
        thinking = yes | {"types": {"adaptive": no, "enabled": yes, "disabled": yes}}
        return super().entry() | {"capabilities": {"image_input": yes, "effort": no, "thinking": thinking}}

    def _prompt(self, body):
        return blocks(body)

    def _content(self, body, prompt, say):
        thinks = body.get("thinking", {}).get("type") == "enabled"
        reasoning = (say.reasoning or "On to the next step.") if thinks else ""
        return super()._content(body, prompt, replace(say, reasoning=reasoning))
