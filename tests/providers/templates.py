"""What the common chat templates refuse. A self-hosted mock is given one, and words its refusals in its own way."""

import re
from dataclasses import dataclass
from itertools import pairwise

from tests.providers.chat import MISTRAL_COMMON, calls, calls_have_results
from tests.providers.mock import SILENT, Rule, pictures, rule

SHIPPED = "github.com/ggml-org/llama.cpp, models/templates"
MINISTRAL = f"{SHIPPED}/mistralai-Ministral-3-14B-Reasoning-2512.jinja"
QWEN_35 = f"{SHIPPED}/Qwen3.5-0.8B.jinja"
GEMMA_TEMPLATE = f"{SHIPPED}/google-gemma-2-2b-it.jinja"
GPT_OSS_TEMPLATE = "gpt-oss's chat template; github.com/lmstudio-ai/lmstudio-bug-tracker/issues/842"


def _after_system(request):
    return request.messages[1:] if request.messages[0]["role"] == "system" else request.messages


def _alternate(messages):
    return all((message["role"] == "user") == (i % 2 == 0) for i, message in enumerate(messages))


@rule(MINISTRAL)
def words_alternate(mock, request):
    if not _alternate(one for one in _after_system(request) if one["role"] != "tool" and not calls(one)):
        yield (
            "After the optional system message, conversation roles must alternate user and assistant roles except for "
            "tool calls and results."
        )


@rule(MINISTRAL)
def no_empty_reply(mock, request):
    if any(one["role"] == "assistant" and not one.get("content") and not calls(one) for one in request.messages):
        yield "Assistant message must have a string or a list of chunks in content or a list of tool calls."


@rule(MINISTRAL, SILENT)
def results_are_text(mock, request):
    if pictures([one for one in request.messages if one["role"] == "tool"]):
        yield "A picture in a tool's result is written into the prompt as text."


@rule(f"{MISTRAL_COMMON}; github.com/mistralai/mistral-vibe/issues/454")
def no_user_after_result(mock, request):
    for before, message in pairwise(request.messages):
        if before["role"] == "tool" and message["role"] not in ("tool", "assistant"):
            yield f"Unexpected role '{message['role']}' after role 'tool'"


@rule(MISTRAL_COMMON)
def plain_calls(mock, request):
    for call in (call for message in request.messages for call in calls(message)):
        if not re.fullmatch(r"[a-zA-Z0-9]{9}", call["id"]):
            yield f"Tool call id was {call['id']} but must be a-z, A-Z, 0-9, with a length of 9."
        if not re.fullmatch(r"[a-zA-Z0-9_-]{1,64}", name := call["function"]["name"]):
            yield (
                f"Function name was {name} but must be a-z, A-Z, 0-9, or contain underscores and dashes, with a "
                "maximum length of 64."
            )


@rule(GEMMA_TEMPLATE)
def roles_alternate(mock, request):
    if not _alternate(_after_system(request)):
        yield "Conversation roles must alternate user/assistant/user/assistant/..."


@rule(GEMMA_TEMPLATE)
def no_system_role(mock, request):
    if request.messages[0]["role"] == "system":
        yield "System role not supported"


@rule("the chat template of Llama 3.1 and 3.2")
def single_calls(mock, request):
    if any("tool_calls" in message and len(calls(message)) != 1 for message in request.messages):
        yield "This model only supports single tool-calls at once!"


@rule(QWEN_35)
def has_a_query(mock, request):
    said = [message["content"] for message in request.messages if message["role"] == "user"]
    if all(
        isinstance(text, str) and re.fullmatch(r"(?s)<tool_response>.*</tool_response>", text.strip()) for text in said
    ):
        yield "No user query found in messages."


@rule(QWEN_35)
def system_comes_first(mock, request):
    if any(message["role"] == "system" for message in request.messages[1:]):
        yield "System message must be at the beginning."


@rule(GPT_OSS_TEMPLATE)
def words_or_thinking(mock, request):
    for message in request.messages:
        if calls(message) and message.get("content") and message.get(mock.reasoning_field):
            yield (
                "Cannot pass both content and thinking in an assistant message with tool calls! Put the analysis "
                "message in one or the other, but not both."
            )


@rule("api-docs.deepseek.com/guides/thinking_mode; github.com/MoonshotAI/kimi-cli/issues/2141")
def reasoning_comes_back(mock, request):
    """With tools on offer, every reply needs the field, whether or not it made a call. It may be empty."""
    replies = [message for message in request.messages if message["role"] == "assistant"]
    if request.body.get("tools") and any(reply.get("reasoning_content") is None for reply in replies):
        yield "The `reasoning_content` in the thinking mode must be passed back to the API."


@dataclass(frozen=True)
class Template:
    model: str
    rules: tuple[Rule, ...]
    takes_tools: bool = True


MISTRAL = Template("ministral-3-14b", (words_alternate, no_empty_reply, results_are_text))
# vLLM reads Mistral's models with Mistral's own library, in place of a template.
MISTRAL_LIBRARY = Template("devstral-small", (no_user_after_result, no_empty_reply, plain_calls, calls_have_results))
GEMMA = Template("gemma-2-27b", (no_system_role, roles_alternate), takes_tools=False)
LLAMA = Template("llama-3.2-11b", (single_calls,))
QWEN = Template("qwen3.5", (has_a_query, system_comes_first))
GPT_OSS = Template("gpt-oss-20b", (words_or_thinking,))
DEEPSEEK = Template("deepseek-flash", (reasoning_comes_back,))
