"""Anthropic's Messages format."""

import json
from collections.abc import Sequence

from playproof.config.effort import Effort
from playproof.models.chat import AssistantMessage, Request, Sampling, Sealed, ToolMessage, UserMessage
from playproof.models.dialect import Dialect
from playproof.models.wire.format import Draft, Json, Load, with_sealed

HISTORY = "messages"

CACHE_MARKER = {"type": "ephemeral"}
LEAST_THINKING_TOKENS = 1024
# The format demands a limit. Every Claude 4 and later allows this one.
DEFAULT_OUTPUT_TOKENS = 32_000


def head(request: Request, dialect: Dialect) -> Json:
    sampling = request.sampling
    tools = [
        {"name": tool.name, "description": tool.description, "input_schema": tool.parameters} for tool in request.tools
    ]
    return {
        "model": dialect.model,
        "stream": True,
        "max_tokens": _max_tokens(sampling, dialect),
        "temperature": sampling.temperature,
        "top_p": sampling.top_p,
        **thinking(sampling, dialect),
        # This marker follows the end of the history. The one on the system prompt outlives a compaction.
        "cache_control": CACHE_MARKER,
        "system": [{"type": "text", "text": request.system, "cache_control": CACHE_MARKER}] if request.system else None,
        "tools": tools or None,
    }


def thinking(sampling: Sampling, dialect: Dialect) -> Json:
    effort, budget, max_tokens = dialect.effort(sampling), dialect.budget(sampling), _max_tokens(sampling, dialect)
    if effort is Effort.NONE:
        return {"thinking": {"type": "disabled"}}
    if effort and dialect.adaptive_thinking:
        return {"thinking": {"type": "adaptive"}, "output_config": {"effort": effort}}
    if not budget or max_tokens <= LEAST_THINKING_TOKENS:
        return {}
    # The budget counts against max_tokens, so half is kept for the answer.
    return {"thinking": {"type": "enabled", "budget_tokens": max(LEAST_THINKING_TOKENS, min(budget, max_tokens // 2))}}


def _max_tokens(sampling: Sampling, dialect: Dialect) -> int:
    return min(filter(None, (sampling.max_tokens, dialect.max_output_tokens)), default=DEFAULT_OUTPUT_TOKENS)


def assistant(message: AssistantMessage, dialect: Dialect) -> list[Json]:
    blocks: list[Json] = [{"type": "text", "text": message.text}] if message.text.strip() else []
    blocks += [
        {"type": "tool_use", "id": call.id, "name": call.name, "input": call.arguments} for call in message.calls
    ]
    return [{"role": "assistant", "content": with_sealed(blocks, message)}]


def user(results: Sequence[ToolMessage], said: Sequence[UserMessage], load: Load, dialect: Dialect) -> list[Json]:
    def parts(message: ToolMessage | UserMessage) -> list[Json]:
        sources = [
            {"type": "base64", "media_type": one.media_type, "data": one.base64} for one in map(load, message.images)
        ]
        return [*({"type": "image", "source": source} for source in sources), {"type": "text", "text": message.text}]

    # A result that is marked as an error may hold only text. One with pictures says in its words what failed.
    blocks: list[Json] = [
        {
            "type": "tool_result",
            "tool_use_id": result.call_id,
            "content": parts(result),
            "is_error": result.failed and not result.images,
        }
        for result in results
    ]
    return [{"role": "user", "content": blocks + [part for message in said for part in parts(message)]}]


def read(event: Json, draft: Draft) -> None:
    index = event.get("index")
    match event.get("type"):
        case "message_start":
            _read_totals(event["message"], event["message"].get("usage"), draft)
        case "content_block_start":
            _begin(index, event["content_block"], draft)
        case "content_block_delta":
            _extend(index, event["delta"], draft)
        case "content_block_stop":
            _end(index, draft)
        case "message_delta":
            _read_totals(event["delta"], event.get("usage"), draft)
        case "message":
            for index, block in enumerate(event["content"]):
                _begin(index, block, draft)
                _end(index, draft)
            _read_totals(event, event.get("usage"), draft)


def _begin(index: object, block: Json, draft: Draft) -> None:
    draft.thinking = block["type"] in ("thinking", "redacted_thinking")
    draft.text += block.get("text") or ""
    draft.reasoning += block.get("thinking") or ""
    if block["type"] == "tool_use":
        call = draft.begin_call(index, block.get("id"), block.get("name"))
        call.arguments = json.dumps(block["input"]) if block.get("input") else ""
    elif draft.thinking:
        draft.open[index] = block
        # llama.cpp closes every block at the end of the stream, so the place is taken now.
        draft.open[index, "at"] = draft.place


def _extend(index: object, delta: Json, draft: Draft) -> None:
    match delta["type"]:
        case "text_delta":
            draft.text += delta["text"]
        case "input_json_delta":
            draft.open[index].arguments += delta["partial_json"]
        case "thinking_delta":
            draft.reasoning += delta["thinking"]
            draft.open[index]["thinking"] += delta["thinking"]
        case "signature_delta":
            draft.open[index]["signature"] = delta["signature"]


def _end(index: object, draft: Draft) -> None:
    """Thinking is kept only once it is whole, since without its signature it is refused."""
    if isinstance(block := draft.open.pop(index, None), dict):
        draft.sealed.append(Sealed(at=draft.open.pop((index, "at")), block=block))


def _read_totals(message: Json, usage: Json | None, draft: Draft) -> None:
    draft.model = message.get("model") or draft.model
    if stop := message.get("stop_reason"):
        draft.ended = True
        draft.cut_off = stop in ("max_tokens", "model_context_window_exceeded")
        draft.refused = stop == "refusal"
        draft.malformed = stop == "schema_enforcement_failed"
    usage = usage or {}
    draft.output_tokens = usage.get("output_tokens") or draft.output_tokens
    fresh = usage.get("input_tokens") or draft.input_tokens - draft.cached_tokens - draft.cache_write_tokens
    draft.cached_tokens = usage.get("cache_read_input_tokens") or draft.cached_tokens
    draft.cache_write_tokens = usage.get("cache_creation_input_tokens") or draft.cache_write_tokens
    # Here input_tokens leaves out what was read from the cache or written to it.
    draft.input_tokens = fresh + draft.cached_tokens + draft.cache_write_tokens
