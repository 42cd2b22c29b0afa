"""OpenAI's Responses API, serving a reasoning model and storing nothing."""

from itertools import pairwise

from tests.model_server import Raw
from tests.providers.mock import SILENT, Mock, halves, reply_tokens, rule

SDK = "the request types of the openai package, 3.76"
OVERFLOWS = "github.com/badlogic/pi-mono, packages/ai/src/utils/overflow.ts"
QUOTED = "the live API's messages, as public clients quote them"
FIELDS = {
    *("model", "input", "instructions", "tools", "tool_choice", "parallel_tool_calls", "reasoning", "include", "text"),
    *("max_output_tokens", "max_tool_calls", "temperature", "top_p", "top_logprobs", "stream", "stream_options"),
    *("store", "metadata", "prompt_cache_key", "prompt_cache_options", "prompt_cache_retention", "service_tier"),
    *("safety_identifier", "truncation", "user", "context_management"),
}
EFFORTS = ("none", "minimal", "low", "medium", "high", "xhigh", "max")
CODES = {"context_size": "context_length_exceeded", "reasoning_is_sealed": "invalid_encrypted_content"}


def _of_type(kind, request):
    return [item for item in request.messages if item.get("type") == kind]


def _text(message):
    content = message["content"]
    return content if isinstance(content, str) else "".join(part["text"] for part in content)


@rule(SDK)
def known_fields(mock, request):
    for name in sorted(request.body.keys() - FIELDS):
        yield f"Unknown parameter: '{name}'."


@rule(SDK)
def effort_levels(mock, request):
    if (effort := request.body.get("reasoning", {}).get("effort")) not in (None, *EFFORTS):
        yield f"Unsupported value: '{effort}' is not supported with the '{mock.name}' model."


@rule(QUOTED)
def no_temperature(mock, request):
    if request.body.get("temperature", 1) != 1 and request.body.get("reasoning", {}).get("effort") != "none":
        yield "Unsupported parameter: 'temperature' is not supported with this model."


@rule(QUOTED)
def calls_have_results(mock, request):
    calls = {item["call_id"] for item in _of_type("function_call", request)}
    results = {item["call_id"] for item in _of_type("function_call_output", request)}
    for call in calls - results:
        yield f"No tool output found for function call {call}."
    for call in results - calls:
        yield f"No tool call found for function call output with call_id {call}."


@rule(SDK)
def reasoning_is_whole(mock, request):
    for i, item in enumerate(request.messages):
        if item.get("type") == "reasoning":
            for name in sorted({"id", "summary"} - item.keys()):
                yield f"Missing required parameter: 'input[{i}].{name}'."


@rule(f"{SDK}; {QUOTED}")
def reasoning_is_sealed(mock, request):
    for item in _of_type("reasoning", request):
        if item["id"] not in mock.issued or item.get("encrypted_content") != mock.issued[item["id"]]:
            yield "The encrypted content could not be decrypted or parsed."


@rule("github.com/vercel/ai/issues/7099; github.com/continuedev/continue/issues/11994")
def reasoning_keeps_its_place(mock, request):
    for before, item in pairwise([{}, *request.messages, {}]):
        is_reply = item.get("role") == "assistant" or item.get("type") in ("function_call", "reasoning")
        if before.get("type") == "reasoning" and not is_reply:
            yield f"Item '{before['id']}' of type 'reasoning' was provided without its required following item."
        if (needed := mock.reasoning_before.get(item.get("id"))) and before.get("id") != needed:
            yield f"Item '{item['id']}' was provided without its required 'reasoning' item: '{needed}'."


@rule(f"{SDK}: dropping the phase can degrade performance", SILENT)
def phase_comes_back(mock, request):
    for item in request.messages:
        phases = mock.phases.get(_text(item)) if item.get("role") == "assistant" else None
        if phases and item.get("phase") not in phases:
            yield f"A message came back with the phase {item.get('phase')}."


@rule(OVERFLOWS)
def context_size(mock, request):
    if mock.prompt_tokens(request.body) > mock.context:
        yield "Your input exceeds the context window of this model."


class OpenAI(Mock):
    provider, name, paid = "openai", "gpt-5.5", True
    paths = ("/v1/responses",)
    rules = (
        *(known_fields, effort_levels, no_temperature, calls_have_results, reasoning_is_whole, reasoning_is_sealed),
        *(reasoning_keeps_its_place, phase_comes_back, context_size),
    )

    def __init__(self, model, **options):
        super().__init__(model, **options)
        self.reasoning_before = {}
        """The id of the reasoning that led to an item, by the id of the item."""
        self.phases = {}
        """The phases in which a text was said."""

    def refuse(self, broken, message, request):
        error = {"message": message, "type": "invalid_request_error", "code": CODES.get(broken.name)}
        return Raw.json(broken.status, {"error": error})

    def stream(self, request, say):
        begun = {"id": self.new_id("resp_"), "object": "response", "created_at": 0, "model": self.name}
        events = [{"type": "response.created", "response": begun | {"status": "in_progress", "output": []}}]
        items = list(self._items(request.body, say))
        if say.reasoning and len(items) > 1:
            self.reasoning_before[items[1]["id"]] = items[0]["id"]
        for index, item in enumerate(items):
            events += [{"output_index": index, **event} for event in _item_events(item)]
        tokens_in, tokens_out = self.prompt_tokens(request.body), reply_tokens(say)
        status = "incomplete" if say.cut_off else "completed"
        response = begun | {
            "status": status,
            "incomplete_details": {"reason": "max_output_tokens"} if say.cut_off else None,
            "output": items,
            "usage": {"input_tokens": tokens_in, "output_tokens": tokens_out, "total_tokens": tokens_in + tokens_out},
        }
        return Raw.events([*events, {"type": f"response.{status}", "response": response}])

    def _items(self, body, say):
        status = "incomplete" if say.cut_off else "completed"
        if say.reasoning:
            item_id = self.new_id("rs_")
            self.issued[item_id] = self.sign(say.reasoning)
            wanted = body.get("reasoning", {}).get("summary")
            summary = [{"type": "summary_text", "text": say.reasoning}] if wanted else []
            yield {"type": "reasoning", "id": item_id, "summary": summary, "encrypted_content": self.issued[item_id]}
        if say.text:
            phase = "commentary" if say.calls else "final_answer"
            self.phases.setdefault(say.text, set()).add(phase)
            content = [{"type": "output_text", "text": say.text, "annotations": []}]
            item = {"type": "message", "id": self.new_id("msg_"), "status": status, "role": "assistant"}
            yield item | {"phase": phase, "content": content}
        for call in say.calls:
            item = {"type": "function_call", "id": self.new_id("fc_"), "status": status}
            yield item | {"call_id": self.new_id("call_"), "name": call.name, "arguments": call.json}


def _item_events(item):
    """An item is announced unfinished, its encrypted content included."""
    growing = ("summary", "content", "arguments", "encrypted_content")
    yield {
        "type": "response.output_item.added",
        "item": item | {name: item[name][:0] for name in growing if name in item},
    }
    place = {"item_id": item["id"]}
    for half in halves(item.get("arguments", "")):
        yield {"type": "response.function_call_arguments.delta", "delta": half, **place}
    for part in item.get("summary", ()):
        yield {"type": "response.reasoning_summary_text.delta", "delta": part["text"], "summary_index": 0, **place}
    for part in item.get("content", ()):
        yield {"type": "response.content_part.added", "part": part | {"text": ""}, "content_index": 0, **place}
        for half in halves(part["text"]):
            yield {"type": "response.output_text.delta", "delta": half, "content_index": 0, **place}
    yield {"type": "response.output_item.done", "item": item}
