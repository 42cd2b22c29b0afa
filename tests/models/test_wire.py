import base64

import pytest

from playproof.models.chat import AssistantMessage, Image, Request, Stop, UserMessage
from tests.model_server import Call, Raw, Say, chunk
from tests.models.samples import FORMATS, PNG, after, ask, captured, refusal

LIST = Call("bash", {"command": "ls é"})


@pytest.mark.parametrize("spec", FORMATS)
def test_a_streamed_reply_arrives_whole(connect, spec):
    say = Say("On it.", [LIST, Call("write_file", {})], "Hm.", input_tokens=900, cached_tokens=800, output_tokens=50)
    model, server = connect([say], spec)
    reply = model.complete(ask())
    assert (reply.message.text, reply.message.reasoning, reply.stop, reply.notes) == ("On it.", "Hm.", Stop.TOOLS, ())
    assert [(call.name, call.arguments) for call in reply.message.calls] == [
        ("bash", LIST.arguments),
        ("write_file", {}),
    ]
    assert (reply.usage.input_tokens, reply.usage.cached_tokens, reply.usage.output_tokens) == (900, 800, 50)
    assert (reply.served_model, reply.usage.estimated) == ("scripted", False)
    assert 0 < reply.first_token_seconds <= reply.seconds
    assert server.requests[0].body["stream"] is True
    assert server.requests[0].tools == ["bash", "write_file"]


@pytest.mark.parametrize(
    ("name", "spec", "call", "usage"),
    [
        ("stream_tool_call", FORMATS[0], "write_file", (292, 0, 39)),
        ("tool_call_cached_usage", FORMATS[0], "bash", (291, 277, 31)),
        ("anthropic_stream_tool_use", FORMATS[2], "write_file", (292, 291, 41)),
        ("anthropic_tool_use", FORMATS[2], "write_file", (292, 277, 39)),
    ],
)
def test_cached_tokens_count_as_input_in_every_format(connect, name, spec, call, usage):
    reply = connect([captured(name)], spec)[0].complete(ask())
    assert [(made.name, bool(made.arguments)) for made in reply.message.calls] == [(call, True)]
    assert (reply.usage.input_tokens, reply.usage.cached_tokens, reply.usage.output_tokens) == usage


def test_a_reply_at_its_limit_is_cut_off_though_the_server_says_completed(connect):
    reply = connect([captured("responses_api")], FORMATS[1])[0].complete(ask(tools=(), max_tokens=4))
    assert (reply.message.text, reply.stop) == ("Hello! How are", Stop.LENGTH)


@pytest.mark.parametrize(
    ("spec", "cost"),
    [
        ("llamacpp/scripted", 0),
        ("openai/gpt-5", (2000 * 1.25 + 8000 * 0.125 + 1000 * 10) / 1e6),
        ("anthropic/claude-sonnet-4-5", (2000 * 3 + 8000 * 0.3 + 1000 * 15) / 1e6),
        ("openai/unheard-of", None),
    ],
)
def test_cached_tokens_are_charged_at_their_own_price(connect, spec, cost):
    model, _ = connect([Say("hi", input_tokens=10_000, cached_tokens=8000, output_tokens=1000)], spec)
    assert model.complete(ask()).usage.cost == pytest.approx(cost)
    assert model.priced == (cost is not None)


def test_writing_to_anthropics_cache_is_counted_and_charged(connect):
    usage = {"input_tokens": 10, "cache_creation_input_tokens": 1000, "output_tokens": 1}
    whole = {"type": "message", "content": [{"type": "text", "text": "hi"}], "stop_reason": "end_turn", "usage": usage}
    model, server = connect([Raw.json(200, whole)], FORMATS[2])
    usage = model.complete(ask()).usage
    assert (usage.input_tokens, usage.cost) == (1010, pytest.approx((10 * 3 + 1000 * 3.75 + 15) / 1e6))
    body = server.requests[0].body
    assert body["cache_control"] == body["system"][0]["cache_control"] == {"type": "ephemeral"}


def test_openrouter_gets_its_signed_reasoning_back_and_states_its_own_cost(connect):
    pieces = [{"text": "Let "}, {"text": "me."}, {"signature": "s"}]
    events = [chunk(reasoning_details=[{"type": "reasoning.text", **piece}]) for piece in pieces]
    events += [chunk("stop", content="hi"), {"usage": {"prompt_tokens": 500, "completion_tokens": 5, "cost": 0.25}}]
    model, server = connect([Raw.events(events), "bye"], "openrouter/anthropic/claude-sonnet-4.5")
    reply = model.complete(ask())
    model.complete(after(ask(), reply))
    assert reply.usage.cost == 0.25
    assert server.requests[1].body["cache_control"] == {"type": "ephemeral"}
    assert server.requests[1].messages[2]["reasoning_details"] == [
        {"type": "reasoning.text", "text": "Let me.", "signature": "s"}
    ]


@pytest.fixture
def second_request(connect, tmp_path):
    """The messages sent after a reply with reasoning and two calls, whose results hold images."""
    (tmp_path / "shot.png").write_bytes(PNG)

    def send(spec):
        model, server = connect([Say("On it.", [LIST, LIST], "Hm."), "Done."], spec)
        model.complete(after(ask(), model.complete(ask()), (Image(path=str(tmp_path / "shot.png")),)))
        return server.requests[1].messages

    return send


ENCODED = base64.b64encode(PNG).decode()


def test_chat_completions_shows_images_only_after_every_result(second_request):
    messages = second_request(FORMATS[0])
    assert [message["role"] for message in messages] == [
        "system",
        "user",
        "assistant",
        "tool",
        "tool",
        "assistant",
        "user",
    ]
    assert messages[-1]["content"][1]["image_url"]["url"] == f"data:image/png;base64,{ENCODED}"


def test_responses_gets_its_encrypted_reasoning_back(second_request):
    items = second_request(FORMATS[1])[1:]
    assert [item["type"] for item in items] == [
        "reasoning",
        "message",
        *["function_call"] * 2,
        *["function_call_output"] * 2,
    ]
    assert items[0]["encrypted_content"] == "sealed-0"
    assert (items[3]["call_id"], items[5]["output"][0]["type"]) == (items[5]["call_id"], "input_image")


def test_messages_gets_its_signed_thinking_back_and_all_results_in_one_message(second_request):
    _, reply, results = second_request(FORMATS[2])
    assert reply["content"][0] == {"type": "thinking", "thinking": "Hm.", "signature": "sealed-0"}
    assert [block["type"] for block in reply["content"][1:]] == ["text", "tool_use", "tool_use"]
    assert [block["content"][0]["source"]["data"] for block in results["content"]] == [ENCODED] * 2


def test_there_is_one_system_message_and_the_user_speaks_first_and_never_twice(connect):
    model, server = connect(["hi", "hi"])
    history = (AssistantMessage(text="So far..."), UserMessage(text="One."), UserMessage(text="Two."))
    model.complete(Request(system="Build.", messages=history))
    model.complete(Request(system="Build.", messages=()))
    roles = [[message["role"] for message in request.messages] for request in server.requests]
    assert roles == [["system", "user", "assistant", "user"], ["system", "user"]]
    assert server.requests[0].last_text == "One.\n\nTwo."


def test_an_empty_reply_does_not_go_back_to_anthropic_as_a_blank_block(connect):
    model, server = connect([Say(), "hi"], FORMATS[2])
    model.complete(after(ask(), model.complete(ask())))
    assert server.requests[1].messages[1]["content"][0]["text"].strip()


@pytest.mark.parametrize(
    ("provider", "tokens", "fields"),
    [
        ("llamacpp", 512, {"reasoning_budget_tokens": 512, "thinking_budget_tokens": 512}),
        ("vllm", 2048, {"thinking_token_budget": 2048}),
        ("ollama", 512, {"reasoning_effort": "low"}),
        ("lmstudio", 4096, {"reasoning_effort": "medium"}),
        ("openrouter", 4096, {"reasoning": {"max_tokens": 4096}}),
        ("openai", 16384, {"reasoning": {"effort": "high"}}),
        ("anthropic", 512, {"thinking": {"type": "enabled", "budget_tokens": 1024}}),
        ("anthropic", 16384, {"thinking": {"type": "enabled", "budget_tokens": 10_000}, "max_tokens": 20_000}),
    ],
)
def test_each_server_gets_the_thinking_budget_in_its_own_words(connect, provider, tokens, fields):
    model, server = connect(["hi"], f"{provider}/scripted")
    model.complete(ask(thinking_tokens=tokens, max_tokens=20_000))
    assert server.requests[0].body.items() >= fields.items()
    assert (server.requests[0].path == "/v1/responses") == (provider == "openai")


ADAPTIVE = {"thinking": {"type": "adaptive"}, "output_config": {"effort": "medium"}}


def test_a_claude_that_lists_adaptive_thinking_is_sent_no_budget(connect):
    entry = {
        "id": "m",
        "max_tokens": 128_000,
        "capabilities": {"thinking": {"types": {"adaptive": {"supported": True}}}},
    }
    model, server = connect(["hi"], "anthropic/m", pages={"/v1/models": {"data": [entry]}})
    model.complete(ask(thinking_tokens=4096))
    assert server.requests[0].body.items() >= (ADAPTIVE | {"max_tokens": 128_000}).items()


def test_a_claude_that_refuses_a_budget_gets_adaptive_thinking(connect):
    no_budget = refusal(400, '"thinking.type.enabled" is not supported for this model. Use "thinking.type.adaptive".')
    no_temperature = refusal(400, "`temperature` may only be set to 1 when thinking is enabled.")
    model, server = connect([no_budget, no_temperature, "hi"], FORMATS[2])
    reply = model.complete(ask(thinking_tokens=4096, temperature=0.5))
    assert server.requests[2].body.items() >= ADAPTIVE.items()
    assert "temperature" not in server.requests[2].body
    assert reply.notes == ("The server refused 'temperature', so it is no longer sent.",)
