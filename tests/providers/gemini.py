"""Gemini's OpenAI-compatible endpoint, serving a Gemini 3 model."""

from tests.model_server import Raw
from tests.providers.chat import OVERFLOWS, ChatMock, calls
from tests.providers.mock import pictures, rule

SIGNATURES = "ai.google.dev/gemini-api/docs/thought-signatures"
# Google publishes no list of the fields that it takes. These are refused in reports, or belong to other servers.
UNKNOWN_FIELDS = {
    *("store", "metadata", "reasoning", "top_k", "frequency_penalty", "seed", "cache_control", "usage", "thinking"),
    *("chat_template_kwargs", "reasoning_budget_tokens", "thinking_budget_tokens", "thinking_token_budget"),
}
# It stands in for the signature of a call that Gemini did not make.
UNSIGNED = "skip_thought_signature_validator"
STATUSES = {400: "INVALID_ARGUMENT", 401: "UNAUTHENTICATED", 404: "NOT_FOUND"}


def _signature(call):
    return call.get("extra_content", {}).get("google", {}).get("thought_signature")


@rule("github.com/ed-donner/agents/issues/45; github.com/MinLL/SkyrimNet-GamePlugin/issues/77")
def known_fields(mock, request):
    for name in sorted(request.body.keys() & UNKNOWN_FIELDS):
        yield f'Invalid JSON payload received. Unknown name "{name}": Cannot find field.'


@rule("the live API's message, as public clients quote it")
def pictures_come_from_the_user(mock, request):
    if pictures([message for message in request.messages if message["role"] != "user"]):
        yield "Invalid content part type: image_url"


@rule(f"{SIGNATURES}; github.com/pipecat-ai/pipecat/pull/3420")
def calls_are_signed(mock, request):
    """The first call of each reply is checked, since the last user message."""
    turn = max(i for i, message in enumerate(request.messages) if message["role"] == "user")
    for i, message in enumerate(request.messages[turn:], turn):
        if calls(message) and _signature(calls(message)[0]) not in (UNSIGNED, *mock.issued):
            yield (
                "Function call is missing a thought_signature in functionCall parts. This is required for tools to "
                "work correctly, and missing thought_signature may lead to degraded model performance. Additional "
                f"data, function call `default_api:{calls(message)[0]['function']['name']}` , position {i}."
            )


@rule(OVERFLOWS)
def context_size(mock, request):
    if (size := mock.prompt_tokens(request.body)) > mock.context:
        yield f"The input token count ({size}) exceeds the maximum number of tokens allowed ({mock.context})."


class Gemini(ChatMock):
    """Its calls have no index, and end in "stop": github.com/open-webui/computer/issues/224."""

    provider, name, paid = "gemini", "gemini-3.8-flash", True
    root = "/v1beta/openai"
    paths = (f"{root}/chat/completions",)
    rules = (known_fields, pictures_come_from_the_user, calls_are_signed, context_size)

    def entry(self):
        return {"id": f"models/{self.name}", "object": "model", "owned_by": "google"}

    def error(self, status, message):
        return Raw.json(status, [{"error": {"code": status, "message": message, "status": STATUSES[status]}}])

    def reasoning_deltas(self, request, say):
        return []

    def pieces(self, index, call):
        piece = {"id": self.call_id(), "type": "function", "function": {"name": call.name, "arguments": call.json}}
        if index == 0:
            signature = self.sign("")
            self.issued[signature] = piece["id"]
            piece["extra_content"] = {"google": {"thought_signature": signature}}
        yield piece

    def finish(self, say):
        return "stop"
