"""OpenAI's Responses format, used without any state on the server."""

import json
from collections.abc import Sequence

from playproof.models.chat import AssistantMessage, Request, Sampling, Sealed, ToolMessage, UserMessage
from playproof.models.dialect import Dialect
from playproof.models.failures import RequestError
from playproof.models.wire.format import Draft, Json, Load, with_sealed

HISTORY = "input"


def head(request: Request, dialect: Dialect) -> Json:
    sampling = request.sampling
    return {
        "model": dialect.model,
        "stream": True,
        "store": False,
        "include": ["reasoning.encrypted_content"],
        "temperature": sampling.temperature,
        "top_p": sampling.top_p,
        "max_output_tokens": sampling.max_tokens,
        **thinking(sampling, dialect),
        "instructions": request.system or None,
        # Strict mode, the default, would make every optional parameter required.
        "tools": [{"type": "function", **tool.model_dump(), "strict": False} for tool in request.tools] or None,
    }


def thinking(sampling: Sampling, dialect: Dialect) -> Json:
    return {"reasoning": {"effort": effort}} if (effort := dialect.effort(sampling)) else {}


def assistant(message: AssistantMessage, dialect: Dialect) -> list[Json]:
    items: list[Json] = [
        {"type": "function_call", "call_id": call.id, "name": call.name, "arguments": call.arguments_json} | call.extra
        for call in message.calls
    ]
    if message.text and not any(sealed.block["type"] == "message" for sealed in message.sealed):
        items.insert(
            0, {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": message.text}]}
        )
    return with_sealed(items, message)


def user(results: Sequence[ToolMessage], said: Sequence[UserMessage], load: Load, dialect: Dialect) -> list[Json]:
    def parts(message: ToolMessage | UserMessage) -> list[Json]:
        images = [{"type": "input_image", "image_url": load(image).url} for image in message.images]
        return [*images, {"type": "input_text", "text": message.text}]

    items: list[Json] = [
        {
            "type": "function_call_output",
            "call_id": result.call_id,
            "output": parts(result) if result.images else result.text,
        }
        for result in results
    ]
    if said:
        items.append({"role": "user", "content": [part for message in said for part in parts(message)]})
    return items


def read(event: Json, draft: Draft) -> None:
    item = event.get("item") or {}
    match event.get("type"):
        case "response.output_text.delta" | "response.refusal.delta":
            draft.text += event["delta"]
        case "response.reasoning_summary_text.delta" | "response.reasoning_text.delta":
            draft.reasoning += event["delta"]
        case "response.output_item.added":
            draft.thinking = item["type"] == "reasoning"
            if item["type"] == "function_call":
                draft.begin_call(event.get("output_index"), item.get("call_id"), item.get("name"))
        case "response.function_call_arguments.delta":
            draft.open[event.get("output_index")].arguments += event["delta"]
        case "response.completed" | "response.incomplete":
            _read_whole(event["response"], draft)
        case "response.failed" | "response.cancelled":
            raise RequestError(event["response"])
        case "error":
            raise RequestError(event)
        case None if event.get("object") == "response":
            _read_whole(event, draft)


def _read_whole(response: Json, draft: Draft) -> None:
    """The last event repeats the whole reply, and is the one to trust."""
    if response.get("status") in ("failed", "cancelled"):
        raise RequestError(response.get("error") or f"the reply's status is '{response['status']}'")
    if items := response.get("output"):
        _read_items(items, draft)
    usage = response.get("usage") or {}
    details = usage.get("input_tokens_details") or {}
    draft.input_tokens = usage.get("input_tokens") or 0
    draft.cached_tokens = details.get("cached_tokens") or 0
    draft.cache_write_tokens = details.get("cache_write_tokens") or 0
    draft.output_tokens = usage.get("output_tokens") or 0
    draft.model = response.get("model") or ""
    draft.refused |= (response.get("incomplete_details") or {}).get("reason") == "content_filter"
    draft.cut_off |= response.get("status") == "incomplete"
    draft.ended = True


def _read_items(items: list[Json], draft: Draft) -> None:
    draft.text, draft.reasoning, draft.calls = "", "", []
    # The id of a message or a call is refused without the reasoning that led to it.
    paired = any(item.get("encrypted_content") for item in items)
    passages = []
    for place, item in enumerate(items):
        parts = item.get("content") or item.get("summary") or ()
        words = [part.get("text") or part.get("refusal") or "" for part in parts]
        if item["type"] == "message":
            passages.append("".join(words))
            draft.refused |= any(part.get("refusal") for part in parts)
            # Each message has a phase of its own, which a model needs to tell its remarks from its answers.
            if passages[-1].strip() and (paired or item.get("phase")):
                whole = {name: value for name, value in item.items() if paired or name != "id"}
                draft.sealed.append(Sealed(at=place, block=whole))
        elif item["type"] in ("function_call", "custom_tool_call"):
            call = draft.begin_call(None, item.get("call_id"), item.get("name"))
            # Only other agents offer custom tools, whose input is free text.
            call.arguments = json.dumps({"input": item["input"]}) if "input" in item else item.get("arguments") or ""
            call.extra = {"id": item["id"]} if paired and item.get("id") else {}
            draft.cut_off |= item.get("status") == "incomplete"
        elif item["type"] == "reasoning":
            draft.reasoning += "\n\n".join(words)
            if item.get("encrypted_content") or item.get("content"):
                whole = {name: value for name, value in item.items() if name != "status"}
                draft.sealed.append(Sealed(at=place, block=whole))
    draft.text = "\n\n".join(passages)
