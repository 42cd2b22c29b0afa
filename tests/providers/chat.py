"""The base of the mocks that speak Chat Completions."""

from tests.model_server import Raw
from tests.providers.mock import Mock, halves, reply_tokens, rule

OVERFLOWS = "github.com/badlogic/pi-mono, packages/ai/src/utils/overflow.ts"
MISTRAL_COMMON = "github.com/mistralai/mistral-common, protocol/instruct/validator.py"


def calls(message):
    return message.get("tool_calls") or []


@rule(MISTRAL_COMMON)
def calls_have_results(mock, request):
    waiting = 0
    for message in [*request.messages, {"role": "assistant"}]:
        if (message["role"] == "tool") != (waiting > 0):
            yield "Not the same number of function calls and responses"
        waiting = waiting - 1 if message["role"] == "tool" else len(calls(message))


class ChatMock(Mock):
    paths = ("/v1/chat/completions",)
    reasoning_field = "reasoning_content"

    def stream(self, request, say):
        deltas = [{"role": "assistant", "content": ""}, *self.reasoning_deltas(request, say)]
        deltas += [{"content": half} for half in halves(say.text)]
        deltas += [
            {"tool_calls": [piece]} for index, call in enumerate(say.calls) for piece in self.pieces(index, call)
        ]
        choices = [{"index": 0, "delta": delta, "finish_reason": None} for delta in deltas]
        choices.append({"index": 0, "delta": {}, "finish_reason": "length" if say.cut_off else self.finish(say)})
        head = {"id": self.new_id("chatcmpl-"), "object": "chat.completion.chunk", "created": 0, "model": self.name}
        events = [head | {"choices": [choice]} for choice in choices]
        if usage := self.usage(request, say):
            events.append(head | {"choices": [], "usage": usage})
        return Raw.events([*events, "[DONE]"])

    def reasoning_deltas(self, request, say):
        return [{self.reasoning_field: half} for half in halves(say.reasoning)]

    def pieces(self, index, call):
        """One call, as it is streamed."""
        yield {"index": index, "id": self.call_id(), "type": "function", "function": {"name": call.name}}
        for half in halves(call.json):
            yield {"index": index, "function": {"arguments": half}}

    def call_id(self):
        return self.new_id("call_")

    def finish(self, say):
        return "tool_calls" if say.calls else "stop"

    def usage(self, request, say):
        """It is given only to those who ask."""
        if not request.body.get("stream_options", {}).get("include_usage"):
            return None
        return self.counts(request, say)

    def counts(self, request, say):
        tokens_in, tokens_out = self.prompt_tokens(request.body), reply_tokens(say)
        return {"prompt_tokens": tokens_in, "completion_tokens": tokens_out, "total_tokens": tokens_in + tokens_out}
