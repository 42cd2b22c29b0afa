"""Chat Completions, which most servers speak."""

import json
from collections.abc import Sequence

from playproof.config.providers import ThinkingField
from playproof.models.chat import AssistantMessage, Request, Sampling, ToolMessage, UserMessage
from playproof.models.dialect import Dialect
from playproof.models.failures import MALFORMED_CALL, RequestError
from playproof.models.wire.format import Draft, DraftCall, Json, Load

HISTORY = "messages"

# Finish reasons of vLLM, Mistral, DeepSeek, OpenRouter and Gemini, beyond OpenAI's own.
CUT_OFF = ("length", "model_length", "max_tokens", "repetition")
FAILED = ("abort", "error", "cancelled", "network_error", "insufficient_system_resource")
REFUSED = ("content_filter", "refusal")
# Mistral's templates refuse a user message straight after a tool result.
BEFORE_THE_USER = AssistantMessage(text="Let me read the next message before I go on.")


def head(request: Request, dialect: Dialect) -> Json:
    sampling = request.sampling
    return {
        "model": dialect.model,
        "stream": True,
        "stream_options": {"include_usage": True},
        **dialect.own_sampling,
        **sampling.model_dump(include={"temperature", "top_p", "seed"}, exclude_none=True),
        dialect.length_field: sampling.max_tokens,
        **thinking(sampling, dialect),
        "cache_control": {"type": "ephemeral"} if dialect.cache_marker else None,
        "tools": [{"type": "function", "function": tool.model_dump()} for tool in request.tools] or None,
        HISTORY: [{"role": "system", "content": request.system}] if request.system else [],
    }


def thinking(sampling: Sampling, dialect: Dialect) -> Json:
    effort, budget = dialect.effort(sampling), dialect.budget(sampling)
    if effort is None:
        return {}
    match dialect.thinking:
        case ThinkingField.BUDGET:
            return dict.fromkeys(dialect.budget_fields, budget)
        case ThinkingField.REASONING:
            return {"reasoning": {"max_tokens": budget} if budget and not sampling.effort else {"effort": effort}}
        case ThinkingField.EFFORT:
            return {"reasoning_effort": effort}


def assistant(message: AssistantMessage, dialect: Dialect) -> list[Json]:
    item: Json = {"role": "assistant", "content": message.text}
    if dialect.reasoning_required:
        item["reasoning_content"] = ""
    if message.reasoning_field == "content":
        item["content"] = f"<think>\n{message.reasoning}\n</think>\n\n{message.text}"
    elif message.reasoning_field:
        item[message.reasoning_field] = message.reasoning
    if message.sealed:
        item["reasoning_details"] = [sealed.block for sealed in message.sealed]
    if message.calls:
        item["tool_calls"] = [
            {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": call.arguments_json}}
            | call.extra
            for call in message.calls
        ]
        item["tool_calls"][0] |= message.calls[0].extra or dialect.unsigned_call
    return [item]


def user(results: Sequence[ToolMessage], said: Sequence[UserMessage], load: Load, dialect: Dialect) -> list[Json]:
    items: list[Json] = [{"role": "tool", "tool_call_id": result.call_id, "content": result.text} for result in results]
    # A tool message cannot hold images, and some templates refuse two user messages in a row.
    images = [image for result in results for image in result.images] + [image for one in said for image in one.images]
    text = "\n\n".join(message.text for message in said)
    if results and (images or said):
        items += assistant(BEFORE_THE_USER, dialect)
    if images:
        parts = [{"type": "image_url", "image_url": {"url": load(image).url}} for image in images]
        items.append({"role": "user", "content": [*parts, {"type": "text", "text": text or "The tool's images."}]})
    elif said:
        items.append({"role": "user", "content": text})
    return items


def read(event: Json, draft: Draft) -> None:
    draft.model = event.get("model") or draft.model
    if usage := event.get("usage"):
        _read_usage(usage, draft)
    for choice in event.get("choices") or ():
        if choice.get("error"):
            raise RequestError(choice)
        delta = choice.get("delta") or choice.get("message") or {}
        _read_content(delta.get("content") or delta.get("refusal") or "", draft)
        draft.refused |= bool(delta.get("refusal"))
        # A server may fill both fields with the same words.
        if name := next((name for name in ("reasoning", "reasoning_content") if delta.get(name)), None):
            draft.reasoning += delta[name]
            draft.reasoning_field = name
        for detail in delta.get("reasoning_details") or ():
            _read_detail(detail, draft)
        for piece in delta.get("tool_calls") or ():
            _read_call(piece, draft)
        if finish := choice.get("finish_reason"):
            _read_finish(finish.lower(), str(choice.get("native_finish_reason")).lower(), draft)


def _read_usage(usage: Json, draft: Draft) -> None:
    details = usage.get("prompt_tokens_details") or {}
    draft.input_tokens = usage.get("prompt_tokens") or 0
    draft.cached_tokens = details.get("cached_tokens") or 0
    # Gemini charges for thinking, and counts it only in the total.
    draft.output_tokens = max(
        usage.get("completion_tokens") or 0, (usage.get("total_tokens") or 0) - draft.input_tokens
    )
    if isinstance(cost := usage.get("cost"), int | float):
        # With the user's own key for a route, OpenRouter's cost is only its fee.
        upstream = (usage.get("cost_details") or {}).get("upstream_inference_cost") if usage.get("is_byok") else 0
        draft.cost = cost + (upstream or 0)


def _read_content(content: str | list[Json], draft: Draft) -> None:
    """Mistral and some gateways give a list of parts, with the reasoning among them."""
    if isinstance(content, str):
        draft.text += content
        return
    for part in content:
        if part.get("type") in ("thinking", "reasoning"):
            draft.reasoning += _words(part.get("thinking") or part.get("summary") or part.get("text") or "")
        else:
            draft.text += part.get("text") or ""


def _words(content: str | list[Json]) -> str:
    return content if isinstance(content, str) else "".join(part.get("text") or "" for part in content)


def _read_finish(finish: str, native: str, draft: Draft) -> None:
    """`native` is the reason that a gateway was given, before it put that in OpenAI's words."""
    draft.malformed = bool(MALFORMED_CALL.search(f"{finish} {native}"))
    if finish in FAILED and not draft.malformed:
        raise RequestError(f"the reply ended with the finish reason '{finish}'")
    draft.ended = True
    draft.cut_off |= finish in CUT_OFF or native in CUT_OFF
    draft.refused |= finish.startswith(REFUSED) or native in REFUSED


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
    if signature := piece.get("extra_content"):
        call.extra = {"extra_content": signature}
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
