"""The mocks themselves: each rule fires on a request that breaks it, and what the provider accepts is accepted."""

import base64
import json
from copy import deepcopy
from functools import partial

import cv2
import httpx2
import numpy as np
import pytest

from tests.model_server import Call, Say
from tests.providers import templates
from tests.providers.anthropic import BINDING_BETA, Anthropic, OlderAnthropic
from tests.providers.gemini import UNSIGNED, Gemini
from tests.providers.mock import KEY, SILENT
from tests.providers.ollama import Ollama
from tests.providers.openai import OpenAI
from tests.providers.openrouter import OpenRouter
from tests.providers.self_hosted import Compatible, LlamaCpp, LmStudio, Vllm

CONTEXT = 20_000
TOO_LONG = "word " * CONTEXT
REPLY = Say("I will look.", [Call("read", {"path": "a.txt"})], reasoning="It may be in a.txt.")
MARKER = {"type": "ephemeral"}
GONE = object()


def png(width=8):
    return base64.b64encode(cv2.imencode(".png", np.zeros((8, width), np.uint8))[1]).decode()


def image(width=8):
    return {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": png(width)}}


IMAGE_URL = {"type": "image_url", "image_url": {"url": f"data:image/png;base64,{png()}"}}


def said(role, content, **more):
    return {"role": role, "content": content, **more}


def text(words, **more):
    return {"type": "text", "text": words, **more}


def post(mock, body, **headers):
    address = mock.url.removesuffix(mock.root) + mock.paths[0]
    return httpx2.post(address, json=body, headers={"authorization": f"Bearer {KEY}", **headers})


def events(response):
    response.raise_for_status()
    lines = (line.removeprefix("data: ") for line in response.text.splitlines())
    return [json.loads(line) for line in lines if line.startswith("{")]


def messages_turn(mock, body):
    content = []
    for event in events(post(mock, body)):
        if event["type"] == "content_block_start":
            content.append(event["content_block"])
        for name in event.get("delta", {}).keys() & {"text", "thinking", "signature"}:
            content[-1][name] += event["delta"][name]
    result = {"type": "tool_result", "tool_use_id": content[-1]["id"], "content": [text("Empty.")]}
    body["messages"] += [said("assistant", content), said("user", [result])]


def responses_turn(mock, body):
    items = events(post(mock, body))[-1]["response"]["output"]
    body["input"] += [*items, {"type": "function_call_output", "call_id": items[-1]["call_id"], "output": "Empty."}]


def chat_turn(mock, body):
    deltas = [choice["delta"] for event in events(post(mock, body)) for choice in event["choices"]]
    call = next(delta["tool_calls"][0] for delta in deltas if "tool_calls" in delta)
    call["function"]["arguments"] = REPLY.calls[0].json
    details = [detail for delta in deltas for detail in delta.get("reasoning_details", ())]
    reply = said("assistant", "", tool_calls=[call], reasoning_content="Hm.", reasoning_details=details)
    body["messages"] += [reply, said("tool", "Empty.", tool_call_id=call["id"])]


def conversation(mock, turns=3):
    """A request that is in order: the task, and then a call and its result for each turn."""
    history, tools = [said("user", "Make a game.")], [{"name": "read", "input_schema": {"type": "object"}}]
    turn, body = {
        "anthropic": (messages_turn, {"max_tokens": 1000, "system": "Build.", "messages": history}),
        "openai": (responses_turn, {"input": history}),
        "ollama": (chat_turn, {"messages": history, "temperature": 0.6, "top_p": 0.95}),
        "openrouter": (chat_turn, {"messages": history, "cache_control": MARKER}),
    }.get(mock.provider, (chat_turn, {"messages": history}))
    body |= {"model": mock.name, "tools": tools}
    for _ in range(turns):
        turn(mock, body)
    return body


def changed(body, changes):
    """A key is a path such as messages.1.content. A last step of + appends, and the value GONE deletes."""
    body = deepcopy(body)
    for path, value in changes.items():
        *steps, last = (int(step) if step.isdigit() else step for step in path.split("."))
        holder = body
        for step in steps:
            holder = holder[step]
        if value is GONE:
            del holder[last]
        elif last == "+":
            holder.append(value)
        else:
            holder[last] = value
    return body


LAST_RESULT = "messages.6.content.0"
OVERFLOW = ("context_size", {"messages.6.content": TOO_LONG})
AFTER_RESULT = {"messages.+": said("user", "Go on.")}
ANOTHER_CALL = {"id": "abcdefghi", "function": {"name": "read", "arguments": "{}"}}
EMPTY_REPLY = {"messages.+": said("assistant", "")}
# For each mock, changes to a request that is in order, each with the rule that it breaks, or None.
CASES = {
    "anthropic": (
        Anthropic,
        [
            ("request_size", {"system": "x" * 32_000_000}),
            ("known_fields", {"seed": 1}),
            ("known_fields", {"messages.1.content.0.cache_control": MARKER}),
            ("known_fields", {"thinking": {"type": "adaptive", "block_binding": {}}}),
            ("output_limit", {"max_tokens": GONE}),
            ("output_limit", {"max_tokens": 200_000}),
            ("no_sampling", {"temperature": 0.2}),
            ("adaptive_thinking", {"thinking": {"type": "enabled", "budget_tokens": 1024}}),
            ("effort_levels", {"output_config": {"effort": "minimal"}}),
            ("no_forced_tool", {"tool_choice": {"type": "any"}}),
            ("plain_schemas", {"tools.0.input_schema.anyOf": []}),
            ("no_prefill", {"messages.+": said("assistant", "The")}),
            ("nothing_empty", {"messages.+": said("user", [])}),
            ("nothing_empty", {f"{LAST_RESULT}.content.0.text": " "}),
            ("nothing_empty", {f"{LAST_RESULT}.is_error": True, f"{LAST_RESULT}.content": GONE}),
            ("errors_are_text", {f"{LAST_RESULT}.is_error": True, f"{LAST_RESULT}.content.+": image()}),
            (None, {f"{LAST_RESULT}.is_error": True, "messages.6.content.+": image()}),
            ("calls_have_results", {"messages.6.content": "Go on."}),
            ("calls_have_results", {f"{LAST_RESULT}.tool_use_id": "another"}),
            (
                "calls_have_results",
                {
                    "messages.1.content.2.id": "a",
                    "messages.2.content.0.tool_use_id": "a",
                    "messages.3.content.2.id": "a",
                },
            ),
            (
                "thinking_is_not_last",
                {"messages.5.content.2": GONE, "messages.5.content.1": GONE, "messages.6.content": "?"},
            ),
            ("thinking_is_signed", {"messages.1.content.0.signature": ""}),
            ("thinking_is_signed", {"messages.1.content.0.thinking": "Other thoughts."}),
            ("thinking_is_bound", {"system": "Build well."}),
            ("thinking_is_bound", {"tools": GONE}),
            ("thinking_is_bound", {"messages.2": GONE, "messages.1": GONE}),
            ("thinking_is_bound", {"messages.2.content.0.content.0.text": "(dropped)"}),
            ("thinking_is_bound", {"messages.3.content.0": GONE}),
            (None, {"messages.1.content.0": GONE}),
            (None, {"messages.5.content.0": GONE}),
            (None, {"system": "Build well."} | {f"messages.{i}.content.0": GONE for i in (1, 3, 5)}),
            (None, {"output_config": {"effort": "low"}, "messages.2.content.0.cache_control": MARKER}),
            ("cache_markers", {"messages.+": said("user", [text("Go.", cache_control=MARKER)] * 5)}),
            ("cache_markers", {f"{LAST_RESULT}.content.0.cache_control": MARKER}),
            ("picture_limits", {f"{LAST_RESULT}.content": [image()] * 101}),
            ("picture_limits", {f"{LAST_RESULT}.content": [image(8001)]}),
            ("picture_limits", {f"{LAST_RESULT}.content": [image(2001)] * 21}),
            (None, {f"{LAST_RESULT}.content": [image(2001)] * 20}),
            ("context_size", {f"{LAST_RESULT}.content": TOO_LONG}),
        ],
    ),
    "openai": (
        OpenAI,
        [
            ("known_fields", {"seed": 1}),
            ("effort_levels", {"reasoning": {"effort": "off"}}),
            ("no_temperature", {"temperature": 0.2}),
            ("calls_have_results", {"input.4": GONE}),
            ("calls_have_results", {"input.3": GONE}),
            ("reasoning_is_whole", {"input.1.summary": GONE}),
            ("reasoning_is_sealed", {"input.1.encrypted_content": ""}),
            ("reasoning_keeps_its_place", {f"input.{i}": GONE for i in (12, 11, 10)}),
            ("reasoning_keeps_its_place", {"input.1": GONE}),
            (None, {"input.2.id": GONE, "input.1": GONE}),
            ("phase_comes_back", {"input.2.phase": GONE}),
            ("context_size", {"instructions": TOO_LONG}),
        ],
    ),
    "gemini": (
        Gemini,
        [
            ("known_fields", {"seed": 1}),
            ("pictures_come_from_the_user", {"messages.6.content": [IMAGE_URL]}),
            ("calls_are_signed", {"messages.1.tool_calls.0.extra_content": GONE}),
            (None, {"messages.1.tool_calls.0.extra_content": GONE} | AFTER_RESULT),
            (None, {"messages.1.tool_calls.0.extra_content.google.thought_signature": UNSIGNED}),
            OVERFLOW,
        ],
    ),
    "openrouter": (
        OpenRouter,
        [
            ("credit", {"max_tokens": 100_000}),
            ("context_size", {"max_tokens": CONTEXT}),
            ("cache_is_asked_for", {"cache_control": GONE}),
            ("calls_have_results", {"messages.6": GONE}),
            ("picture_cap", {"messages.+": said("user", [IMAGE_URL] * 21)}),
            ("thinking_is_signed", {"messages.1.reasoning_details.2": GONE}),
            ("thinking_is_bound", {"messages.2.content": "(dropped)"}),
        ],
    ),
    "ollama": (
        partial(Ollama, thinks=False),
        [
            ("well_formed_messages", {"messages.+": said("assistant", None)}),
            ("well_formed_messages", {"messages.1.tool_calls.0.function.arguments": '{"path": "a'}),
            ("effort_levels", {"reasoning_effort": "off"}),
            ("thinks_only_if_able", {"reasoning_effort": "low"}),
            ("sampling_is_the_models", {"top_p": GONE}),
            ("history_is_not_cut", {"messages.6.content": TOO_LONG}),
            ("has_a_query", {"messages.0": GONE}),
            ("system_comes_first", {"messages.+": said("system", "Hurry.")}),
        ],
    ),
    "llamacpp": (
        LlamaCpp,
        [
            ("arguments_are_json", {"messages.1.tool_calls.0.function.arguments": '{"path": "a'}),
            OVERFLOW,
            ("words_alternate", AFTER_RESULT),
            ("no_empty_reply", EMPTY_REPLY),
            ("results_are_text", {"messages.6.content": [IMAGE_URL]}),
        ],
    ),
    "vllm": (
        Vllm,
        [
            ("picture_cap", {"messages.0.content": [IMAGE_URL] * 6}),
            ("context_size", {"max_tokens": CONTEXT}),
            ("no_user_after_result", AFTER_RESULT),
            ("no_empty_reply", EMPTY_REPLY),
            ("plain_calls", {"messages.1.tool_calls.0.id": "call_1"}),
            ("plain_calls", {"messages.1.tool_calls.0.function.name": "read file"}),
            ("calls_have_results", {"messages.1": GONE}),
        ],
    ),
    "lmstudio": (
        LmStudio,
        [
            OVERFLOW,
            ("has_a_query", {"messages.0.content": "<tool_response>Empty.</tool_response>"}),
            ("system_comes_first", {"messages.+": said("system", "Hurry.")}),
        ],
    ),
    "compatible": (
        Compatible,
        [
            OVERFLOW,
            ("reasoning_comes_back", {"messages.1.reasoning_content": GONE}),
            ("reasoning_comes_back", {"messages.+": said("assistant", "Done.")}),
            (None, {"messages.1.reasoning_content": ""}),
            (None, {"messages.1.reasoning_content": GONE, "tools": GONE}),
        ],
    ),
    "llama": (
        partial(Compatible, template=templates.LLAMA),
        [OVERFLOW, ("single_calls", {"messages.5.tool_calls.+": ANOTHER_CALL})],
    ),
    "gpt-oss": (
        partial(Compatible, template=templates.GPT_OSS),
        [OVERFLOW, ("words_or_thinking", {"messages.1.content": "I will look."})],
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_each_rule_fires_on_a_request_that_breaks_it_and_on_no_other(name):
    make, cases = CASES[name]
    with make(lambda body: REPLY, context=CONTEXT) as mock:
        rules = {rule.name: rule for rule in mock.rules}
        good = conversation(mock)
        for broken, changes in [(None, {}), *cases]:
            response = post(mock, changed(good, changes))
            assert [fault.rule for fault in mock.faults] == ([broken] if broken else []), list(changes)
            assert response.is_success == (not broken or rules[broken].status == SILENT)
            mock.faults.clear()
    assert rules.keys() <= {broken for broken, _ in cases}


def test_an_older_claude_takes_a_budget_and_wants_the_thinking_of_the_turn_in_progress():
    with OlderAnthropic(lambda body: REPLY) as mock:
        body = conversation(mock, 0) | {"max_tokens": 4000, "thinking": {"type": "enabled", "budget_tokens": 1024}}
        messages_turn(mock, body)
        assert post(mock, changed(body, {"system": "Build well."})).is_success
        for changes in ({"thinking.type": "adaptive"}, {"max_tokens": 1024}, {"messages.1.content.0": GONE}):
            assert post(mock, changed(body, changes)).status_code == 400
    assert [fault.rule for fault in mock.faults] == ["thinking_budget", "thinking_budget", "turn_begins_with_thinking"]


def test_gemma_takes_users_and_assistants_in_turn_and_nothing_else():
    user, assistant = said("user", "Hello."), said("assistant", "Hello.")
    with Vllm(lambda body: "Hello.", template=templates.GEMMA) as mock:
        for history in ([user, assistant, user], [said("system", "Build."), user], [user, user]):
            post(mock, {"messages": history})
    assert [(fault.request, fault.rule) for fault in mock.faults] == [(1, "no_system_role"), (2, "roles_alternate")]


def test_a_paid_provider_wants_its_key():
    with Gemini(lambda body: "Hello.") as mock:
        assert post(mock, {}, authorization="Bearer another").json()[0]["error"]["code"] == 401


def test_a_reply_stops_at_the_limit_that_was_set():
    with Anthropic(lambda body: Say("word " * 100)) as mock:
        stream = events(post(mock, conversation(mock, 0) | {"max_tokens": 10}))
    assert stream[-2]["delta"]["stop_reason"] == "max_tokens"
    assert "".join(event.get("delta", {}).get("text", "") for event in stream) == "word " * 8


def test_thinking_that_was_removed_cannot_be_put_back_unless_the_server_may_drop_blocks():
    with Anthropic(lambda body: REPLY) as mock:
        whole = conversation(mock, 1)
        stripped = changed(whole, {"messages.1.content.0": GONE})
        messages_turn(mock, stripped)
        restored = changed(stripped, {"messages.1": whole["messages"][1]})
        assert "messages.3.content.0: Invalid `signature`" in post(mock, restored).text
        restored["thinking"] = {"type": "adaptive", "block_binding": {"prefix_mismatch_behavior": "drop_block"}}
        assert post(mock, restored, **{"anthropic-beta": BINDING_BETA}).is_success


@pytest.mark.parametrize(
    ("changes", "seconds", "read"),
    [
        ({"messages.0.content.+": text("More.")}, 290, "all"),
        ({"messages.+": said("user", [text("More.")] * 19)}, 0, "all"),
        ({"messages.+": said("user", [text("More.")] * 20)}, 0, "system"),
        ({"messages.0.content.0.text": "Another task."}, 0, "system"),
        ({"messages.0.content.+": image()}, 0, "system"),
        ({"output_config": {"effort": "low"}}, 0, "system"),
        ({"tool_choice": {"type": "none"}}, 0, "system"),
        ({"cache_control": GONE}, 0, "system"),
        ({"tools.0.name": "write"}, 0, "nothing"),
        ({}, 301, "nothing"),
    ],
)
def test_the_cache_is_read_as_far_as_the_prompt_is_the_same(changes, seconds, read):
    with Anthropic(lambda body: "Hello.") as mock:
        body = conversation(mock, 0) | {"cache_control": MARKER}
        body["system"] = [text("rule " * 4000, cache_control=MARKER)]
        body["messages"] = [said("user", [text("task " * 4000)])]
        mock.cache.clock = iter([0, seconds]).__next__
        post(mock, body)
        usage = events(post(mock, changed(body, changes)))[0]["message"]["usage"]
    assert round(usage["cache_read_input_tokens"], -3) == {"all": 10_000, "system": 5000, "nothing": 0}[read]


def test_a_short_prompt_is_not_cached():
    with Anthropic(lambda body: "Hello.") as mock:
        body = conversation(mock, 0) | {"cache_control": MARKER}
        post(mock, body)
        post(mock, body)
    assert [(bill.read, bill.written) for bill in mock.cache.bills] == [(0, 0), (0, 0)]
