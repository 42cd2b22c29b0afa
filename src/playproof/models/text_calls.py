"""Tool calls written as text: asking for them from a server without tools, and recovering them from any reply."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from playproof.config.templates import Prompts
from playproof.models.chat import AssistantMessage, Request, ToolSpec
from playproof.models.wire.format import DraftCall

PROMPTS = Prompts("playproof.models")

OPENING = re.compile(r"<tool_call>\s*(?=[\[{])|(?:<tool_call>\s*)?<function=(?P<name>[\w.-]+)>")
CLOSING = re.compile(r"\s*</tool_call>")
PARAMETER = re.compile(r"\s*<parameter=([\w.-]+)>\n?(.*?)\n?</parameter>(?=\s*(?:<parameter=|</function>))", re.DOTALL)
FUNCTION_END = re.compile(r"\s*</function>")
NAMED = re.compile(r'[\[\s]*\{\s*"name"\s*:\s*"([^"]+)"')


def prompt_for_tools(request: Request) -> Request:
    if not request.tools:
        return request
    system = PROMPTS.render("tools", system=request.system, tools=[tool.model_dump_json() for tool in request.tools])
    return request.model_copy(update={"system": system, "tools": ()})


def as_text(message: AssistantMessage) -> AssistantMessage:
    """The message with its calls written out."""
    calls = [
        f'<tool_call>{{"name": {json.dumps(call.name)}, "arguments": {call.arguments_json}}}</tool_call>'
        for call in message.calls
    ]
    return message.model_copy(update={"text": "\n".join(filter(None, [message.text, *calls])), "calls": ()})


def calls_in_text(text: str, tools: Sequence[ToolSpec]) -> tuple[str, list[DraftCall]]:
    """The calls of known tools, and the text without them."""
    found = list(_find(text, tools))
    for start, end, _ in reversed(found):
        text = text[:start] + text[end:]
    return text.strip() if found else text, [call for _, _, calls in found for call in calls]


def calls_ending_reasoning(reasoning: str, tools: Sequence[ToolSpec]) -> tuple[str, list[DraftCall]]:
    """Only calls that end the reasoning were meant. One that it goes on from was being weighed."""
    meant: list[DraftCall] = []
    for start, end, calls in reversed(list(_find(reasoning, tools))):
        if reasoning[end:].strip():
            break
        reasoning, meant = reasoning[:start], calls + meant
    return reasoning, meant


def _find(text: str, tools: Sequence[ToolSpec]) -> Iterator[tuple[int, int, list[DraftCall]]]:
    known = {tool.name: tool for tool in tools}
    position = 0
    while opening := OPENING.search(text, position):
        position = opening.end()
        if text.endswith("`", 0, opening.start()):  # Quoted, not called.
            continue
        if opening["name"] is None:
            calls, end = _read_json(text, position)
        elif opening["name"] in known:
            calls, end = _read_function(text, position, known[opening["name"]])
        else:
            continue
        if calls and all(call.name in known for call in calls):
            position = closing.end() if (closing := CLOSING.match(text, end)) else end
            yield opening.start(), position, calls


def _read_json(text: str, start: int) -> tuple[list[DraftCall], int]:
    try:
        value, end = json.JSONDecoder(strict=False).raw_decode(text, start)
    except ValueError:
        end = _until("</tool_call>", text, start)
        named = NAMED.match(text, start)
        return [DraftCall(name=named[1], arguments=text[start:end])] if named else [], end
    calls = []
    for item in value if isinstance(value, list) else [value]:
        if isinstance(item, dict):
            arguments = item.get("arguments", item.get("parameters", {}))
            calls.append(
                DraftCall("", str(item.get("name")), arguments if isinstance(arguments, str) else json.dumps(arguments))
            )
    return calls, end


def _read_function(text: str, start: int, tool: ToolSpec) -> tuple[list[DraftCall], int]:
    arguments, position = {}, start
    while parameter := PARAMETER.match(text, position):
        arguments[parameter[1]] = _typed(parameter[2], tool.parameters, parameter[1])
        position = parameter.end()
    if closed := FUNCTION_END.match(text, position):
        return [DraftCall(name=tool.name, arguments=json.dumps(arguments))], closed.end()
    if not text[start:].lstrip().startswith("<parameter="):
        return [], start
    end = _until("</function>", text, start)
    return [DraftCall(name=tool.name, arguments=text[start:end])], end


def _typed(value: str, schema: Any, name: str) -> Any:
    """This form gives every value as text, so the schema says which are JSON."""
    shape = schema.get("properties", {}).get(name, {"type": "string"})
    if not any("string" in option.get("type", "") for option in shape.get("anyOf", [shape])):
        with suppress(ValueError):
            return json.loads(value.lower() if value in ("True", "False") else value)
    return value


def _until(tag: str, text: str, start: int) -> int:
    found = text.find(tag, start)
    return len(text) if found < 0 else found + len(tag)
