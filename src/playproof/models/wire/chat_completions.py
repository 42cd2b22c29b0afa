"""Chat Completions, as llama.cpp, vLLM, Ollama, LM Studio and OpenRouter speak it."""

import json
from collections.abc import Sequence

from playproof.models.chat import AssistantMessage, Request, ToolMessage, UserMessage
from playproof.models.dialect import Dialect
from playproof.models.wire.format import Draft, DraftCall, Json, Load, effort

HISTORY = "messages"


def head(request: Request, dialect: Dialect) -> Json:
    sampling = request.sampling
    needs_marker = dialect.provider == "openrouter" and dialect.model.startswith("anthropic/")
    return {
        "model": dialect.model,
        "stream": True,
        "stream_options": {"include_usage": True},
        **sampling.model_dump(exclude={"thinking_tokens"}),
        **({} if sampling.thinking_tokens is None else _thinking(dialect.provider, sampling.thinking_tokens)),
        "cache_control": {"type": "ephemeral"} if needs_marker else None,
        "tools": [{"type": "function", "function": tool.model_dump()} for tool in request.tools] or None,
        HISTORY: [{"role": "system", "content": request.system}] if request.system else [],
    }


def _thinking(provider: str, tokens: int) -> Json:
    match provider:
        case "llamacpp":  # The field was renamed, and each build ignores the other name.
            return {"reasoning_budget_tokens": tokens, "thinking_budget_tokens": tokens}
        case "vllm":
            return {"thinking_token_budget": tokens}
        case "openrouter":
            return {"reasoning": {"max_tokens": tokens}}
        case _:
            return {"reasoning_effort": effort(tokens)}


def assistant(message: AssistantMessage) -> list[Json]:
    item: Json = {"role": "assistant", "content": message.text}
    if message.reasoning_field == "content":
        item["content"] = f"<think>\n{message.reasoning}\n</think>\n\n{message.text}"
    elif message.reasoning_field:
        item[message.reasoning_field] = message.reasoning
    if message.sealed:
        item["reasoning_details"] = [sealed.block for sealed in message.sealed]
    if message.calls:
        item["tool_calls"] = [
            {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": call.arguments_json}}
            for call in message.calls
        ]
    return [item]


def user(results: Sequence[ToolMessage], said: Sequence[UserMessage], load: Load) -> list[Json]:
    items: list[Json] = [{"role": "tool", "tool_call_id": result.call_id, "content": result.text} for result in results]
    # A tool message cannot hold images, and some templates refuse two user messages in a row.
    images = [image for result in results for image in result.images] + [image for one in said for image in one.images]
    text = "\n\n".join(message.text for message in said)
    if images:
        parts = [{"type": "image_url", "image_url": {"url": load(image).url}} for image in images]
        items.append({"role": "user", "content": [*parts, {"type": "text", "text": text or "The tool's images."}]})
    elif said:
        items.append({"role": "user", "content": text})
    return items


def read(event: Json, draft: Draft) -> None:
    draft.model = event.get("model") or draft.model
    if usage := event.get("usage"):
        draft.input_tokens = usage.get("prompt_tokens") or 0
        draft.cached_tokens = (usage.get("prompt_tokens_details") or {}).get("cached_tokens") or 0
        draft.output_tokens = usage.get("completion_tokens") or 0
        draft.cost = usage.get("cost")
    for choice in event.get("choices") or ():
        delta = choice.get("delta") or choice.get("message") or {}
        draft.text += delta.get("content") or ""
        # A server may fill both fields with the same words.
        if name := next((name for name in ("reasoning", "reasoning_content") if delta.get(name)), None):
            draft.reasoning += delta[name]
            draft.reasoning_field = name
        for detail in delta.get("reasoning_details") or ():
            _read_detail(detail, draft)
        for piece in delta.get("tool_calls") or ():
            _read_call(piece, draft)
        if finish := choice.get("finish_reason"):
            draft.ended = True
            draft.cut_off = finish == "length"


def _read_detail(detail: Json, draft: Draft) -> None:
    """OpenRouter streams signed reasoning in pieces, and wants it back whole."""
    last: Json = draft.sealed[-1].block if draft.sealed else {}
    if last.get("type") == detail.get("type") == "reasoning.text" and not last.get("signature"):
        last.update(detail, text=(last.get("text") or "") + (detail.get("text") or ""))
    else:
        draft.seal(detail)


def _read_call(piece: Json, draft: Draft) -> None:
    function = piece.get("function") or {}
    index, call_id, name = piece.get("index"), piece.get("id"), function.get("name")
    arguments = function.get("arguments") or ""
    call = draft.open.get(index)
    if call is None or _is_another(call, call_id, name, arguments):
        call = draft.begin_call(index, call_id, name)
    call.name = call.name or name or ""
    call.arguments += arguments if isinstance(arguments, str) else json.dumps(arguments)


def _is_another(call: DraftCall, call_id: str | None, name: str | None, arguments: object) -> bool:
    """Some servers give every call index 0, and others repeat the name and id in every piece of one call."""
    if not (name and call.name):
        return False
    if call_id and call_id != call.id:
        return True
    return bool(arguments or not call_id) and _whole(call.arguments)


def _whole(arguments: str) -> bool:
    try:
        return arguments.rstrip().endswith("}") and json.loads(arguments, strict=False) is not None
    except ValueError:
        return False
