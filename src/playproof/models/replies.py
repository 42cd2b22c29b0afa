"""Makes what a server streamed into a message that is safe to act on, and to send back."""

import json
import re
import secrets
from collections.abc import Collection
from typing import Any, NoReturn

from playproof.models.chat import AssistantMessage, Request, Stop, ToolCall
from playproof.models.text_calls import calls_ending_reasoning, calls_in_text
from playproof.models.wire.format import Draft, DraftCall

CUT_OFF = (
    "Your reply reached its length limit inside this call, so it was not run and nothing was written. "
    "Split the work into smaller calls, such as several short files."
)
MALFORMED = "The arguments of this call could not be read, so it was not run ({}). Send it again, with a JSON object."

# Some templates open the tag in the prompt, so only the closing one arrives.
INLINE_REASONING = re.compile(r"\s*(?P<opened><think>)?(?P<reasoning>.*?)(?:(?P<closed></think>)|\Z)\s*", re.DOTALL)


def finish_message(draft: Draft, request: Request, used_ids: Collection[str]) -> tuple[AssistantMessage, str | None]:
    """The message, and where its calls were found if the server did not mark them as calls."""
    text, reasoning, field = storable(draft.text), storable(draft.reasoning), draft.reasoning_field
    if not reasoning and (inline := _inline_reasoning(text)):
        text, reasoning, field = text[inline.end() :], inline["reasoning"].strip(), "content"
    drafts, found_in = [call for call in draft.calls if call.name], None
    if not drafts and request.tools:
        if text.strip():
            text, drafts = calls_in_text(text, request.tools)
            found_in = "text"
        elif not draft.cut_off:
            reasoning, drafts = calls_ending_reasoning(reasoning, request.tools)
            found_in = "reasoning"
    # What a model was doing when it was stopped, or what its server could not read, is not to be carried out.
    if draft.refused or draft.malformed:
        drafts = []
    calls: list[ToolCall] = []
    for call in drafts:
        usable = call.id and call.id not in used_ids and all(call.id != earlier.id for earlier in calls)
        # Mistral's templates want nine letters or digits.
        call_id = call.id if usable else secrets.token_hex(5)[:9]
        calls.append(_checked(call, call_id, cut_off=draft.cut_off and call is drafts[-1]))
    message = AssistantMessage.model_validate(
        {"text": text, "reasoning": reasoning, "calls": calls, "reasoning_field": field, "sealed": draft.sealed}
    )
    return message, found_in if calls else None


def stop_of(message: AssistantMessage, draft: Draft) -> Stop:
    if not draft.ended:
        return Stop.DEADLINE
    if draft.refused:
        return Stop.REFUSED
    if draft.malformed:
        return Stop.MALFORMED
    if draft.cut_off:
        return Stop.LENGTH
    if message.calls:
        return Stop.TOOLS
    return Stop.END if message.text.strip() else Stop.EMPTY


def _inline_reasoning(text: str) -> re.Match[str] | None:
    found = INLINE_REASONING.match(text) if "think>" in text else None
    if found is None or found["opened"]:
        return found
    before = found["reasoning"]
    quoted = (
        before.count("```") % 2 or before.endswith(("`", '"', "'")) or "<think>" in before or "<tool_call>" in before
    )
    return found if found["closed"] and not quoted else None


def _checked(call: DraftCall, call_id: str, *, cut_off: bool) -> ToolCall:
    """Servers mend cut-off arguments into valid JSON, so the last call of a cut-off reply is never trusted."""
    problem = CUT_OFF
    if not cut_off:
        try:
            return ToolCall(id=call_id, name=call.name, arguments=_parse(call.arguments), extra=call.extra)
        except ValueError as error:
            problem = MALFORMED.format(error)
    return ToolCall(id=call_id, name=call.name, arguments={}, problem=problem, extra=call.extra)


def _parse(arguments: str) -> dict[str, Any]:
    value = json.loads(arguments.strip() or "{}", strict=False, parse_constant=_refuse)
    if not isinstance(value, dict):
        raise ValueError("they are not an object")
    return dict(json.loads(storable(json.dumps(value, ensure_ascii=False))))


def _refuse(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not JSON")


def storable(text: str) -> str:
    """JSON can carry half of a surrogate pair, which cannot be stored or sent."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
