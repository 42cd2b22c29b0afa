import time

import pytest

from playproof.errors import HarnessError
from playproof.models.chat import ContextOverflowError, Image, Stop
from tests.model_server import Call, Raw, Say, chunk
from tests.models.samples import FORMATS, PNG, after, ask, captured, refusal

LONG = "let x = 1; " * 4000
VLLM_OVERFLOW = "This model's maximum context length is 4096 tokens. However, your request has 6010 input tokens."
PROMPTED_CALL = '<tool_call>{"name": "bash", "arguments": {"command": "ls"}}</tool_call>'


@pytest.mark.parametrize(
    ("script", "spec", "sizes"),
    [
        (captured("stream_context_overflow"), FORMATS[0], (6010, 4096)),
        (captured("anthropic_context_overflow"), FORMATS[2], (6010, 4096)),
        (refusal(400, VLLM_OVERFLOW), "vllm/scripted", (6010, 4096)),
        (refusal(400, "prompt is too long: 6010 tokens > 4096 maximum"), FORMATS[2], (6010, 4096)),
        (Raw.events([{"error": {"message": VLLM_OVERFLOW}}]), FORMATS[0], (6010, 4096)),
        (Raw.events([{"type": "error", "error": {"message": "prompt is too long"}}]), FORMATS[2], (None, None)),
        (
            Raw.events([{"type": "response.failed", "response": {"error": {"code": "context_length_exceeded"}}}]),
            FORMATS[1],
            (None, None),
        ),
        (Raw.events([]), FORMATS[0], (None, None)),
    ],
)
def test_an_overflow_is_never_sent_again(connect, script, spec, sizes):
    model, server = connect([script, "too late"], spec, context=8192)
    with pytest.raises(ContextOverflowError) as raised:
        model.complete(ask(LONG))
    assert (raised.value.prompt_tokens, raised.value.context_tokens, len(server.requests)) == (*sizes, 1)
    assert sizes[1] in (None, model.context_tokens)


@pytest.mark.parametrize(("tokens", "cut"), [(2048, True), (11_000, False)])
def test_a_silently_cut_prompt_names_the_setting_to_raise(connect, tokens, cut):
    reply = connect([Say("hi", input_tokens=tokens)], "ollama/scripted")[0].complete(ask(LONG))
    assert (reply.prompt_cut, "OLLAMA_CONTEXT_LENGTH" in " ".join(reply.notes)) == (cut, cut)


@pytest.mark.parametrize(
    "script", [Raw.events([chunk("stop", content=LONG)]), Say(LONG, input_tokens=0, output_tokens=0)]
)
def test_missing_usage_is_estimated_and_marked(connect, script):
    usage = connect([script])[0].complete(ask(LONG)).usage
    assert usage.estimated
    assert 9000 < usage.output_tokens < usage.input_tokens < 16_000


@pytest.mark.parametrize(
    ("first", "options"),
    [
        ([captured("tools_ignored_stock_template")], {"spec": "vllm/scripted"}),
        ([refusal(400, "gemma:2b does not support tools")], {"spec": "ollama/scripted"}),
        ([], {"pages": {"/props": {"chat_template_caps": {"supports_tools": False}}}}),
    ],
)
def test_a_server_that_ignores_tools_gets_them_in_the_prompt(connect, first, options):
    model, server = connect([*first, PROMPTED_CALL, "Done."], **options)
    reply = model.complete(ask())
    later = model.complete(after(ask(), reply))
    assert [call.name for call in reply.message.calls] == ["bash"]
    assert (len(reply.notes), "described in the prompt" in reply.notes[0], later.notes) == (1, True, ())
    system, _, call, result = server.requests[-1].messages
    assert server.requests[-1].tools == []
    assert "write_file" in system["content"]
    assert call == {"role": "assistant", "content": PROMPTED_CALL}
    assert result == {"role": "user", "content": "<tool_response>\nok\n</tool_response>"}


def test_a_model_that_merely_calls_nothing_keeps_its_tools(connect):
    model, server = connect(["No need.", "Still none."], "vllm/scripted")
    model.complete(after(ask(), model.complete(ask())))
    assert [len(request.tools) for request in server.requests] == [2, 2]


def test_images_that_a_server_refuses_are_dropped_and_said_to_be(connect, tmp_path):
    (tmp_path / "shot.png").write_bytes(PNG)
    model, server = connect([captured("image_unsupported"), "Blind."])
    reply = model.complete(ask(images=(Image(path=str(tmp_path / "shot.png")),)))
    assert [b"base64" in request.raw for request in server.requests] == [True, False]
    assert "cannot see" in server.requests[1].last_text
    assert "takes no images" in reply.notes[0]
    assert not model.sees


@pytest.mark.parametrize(
    ("provider", "field", "message"),
    [
        ("vllm", "thinking_token_budget", "thinking_token_budget is set but reasoning_config is not configured."),
        ("ollama", "reasoning_effort", '"gemma" does not support thinking'),
        ("openai", "reasoning", "Unsupported parameter: 'reasoning.effort' is not supported with this model."),
    ],
)
def test_a_refused_thinking_budget_is_left_out_from_then_on(connect, provider, field, message):
    model, server = connect([refusal(400, message), "hi", "hi"], f"{provider}/scripted")
    assert field in model.complete(ask(thinking_tokens=512)).notes[0]
    model.complete(ask(thinking_tokens=512))
    assert [field in request.body for request in server.requests] == [True, False, False]


@pytest.mark.parametrize(
    ("failure", "spec"),
    [
        (captured("loading_503_chat"), FORMATS[0]),
        (Raw.events([chunk(content="Half a rep")], drop=True), FORMATS[0]),
        (Raw.events([chunk(content="Half a rep")]), FORMATS[0]),
        (Raw.events([]), FORMATS[0]),
        (Raw.events(["not json"]), FORMATS[0]),
        (Raw(502, {"content-type": "text/html"}, b"<h1>Bad Gateway</h1>"), FORMATS[1]),
        (Raw.events([{"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}]), FORMATS[2]),
        (Raw.events([{"type": "ping"}], drop=True), FORMATS[2]),
    ],
)
def test_a_passing_failure_is_tried_again(connect, failure, spec):
    model, server = connect([failure, "Whole."], spec)
    reply = model.complete(ask())
    assert (reply.message.text, reply.stop) == ("Whole.", Stop.END)
    assert "sent again" in reply.notes[0]
    assert server.requests[0].raw == server.requests[1].raw


def test_retry_after_is_honoured(connect):
    model, _ = connect([refusal(429, "Slow down", {"retry-after": "1"}), "hi"])
    assert model.complete(ask()).seconds >= 1


@pytest.mark.parametrize("failure", [refusal(400, "Bad template"), refusal(429, "Pay up", code="insufficient_quota")])
def test_a_lasting_failure_is_not_tried_again(connect, failure):
    model, server = connect([failure, "hi"])
    with pytest.raises(HarnessError, match=r"Bad template|Pay up"):
        model.complete(ask())
    assert len(server.requests) == 1


def test_waits_grow_until_the_timeout_ends_them(connect):
    model, server = connect(lambda _: captured("loading_503_chat"), timeout=1.5)
    with pytest.raises(HarnessError, match="Loading model"):
        model.complete(ask())
    assert 2 <= len(server.requests) <= 3


def test_a_slow_first_byte_is_waited_for_up_to_the_timeout(connect):
    assert connect([Say("Late.", delay=0.6)])[0].complete(ask()).message.text == "Late."
    with pytest.raises(HarnessError, match="--timeout"):
        connect(lambda _: Say("Late.", delay=60), timeout=0.2)[0].complete(ask())


@pytest.mark.parametrize("spec", FORMATS)
def test_the_deadline_keeps_what_had_arrived_and_runs_no_unfinished_call(connect, spec):
    model, _ = connect([Say("So far", [Call("bash", {"command": "rm -r bu"})], delay=0.4, stall=60)], spec)
    began = time.monotonic()
    reply = model.complete(ask(), seconds=1)
    assert time.monotonic() - began < 10
    assert (reply.stop, reply.message.text, reply.usage.estimated) == (Stop.DEADLINE, "So far", True)
    assert reply.message.calls[0].problem


def test_a_server_that_never_answered_is_a_fault_and_not_a_model_out_of_time(connect):
    model, _ = connect(lambda _: refusal(503, "Down", {"retry-after": "5"}))
    with pytest.raises(HarnessError, match="Down"):
        model.complete(ask(), seconds=1)


@pytest.mark.parametrize("spec", FORMATS)
def test_a_connection_that_has_streamed_is_not_used_again(connect, spec):
    model, _ = connect(["One.", "Two."], spec)
    assert [model.complete(ask()).notes for _ in range(2)] == [(), ()]


def test_a_whole_reply_without_a_finish_reason_is_not_asked_for_again(connect):
    script = Raw.events([chunk(content="Whole."), {"usage": {"prompt_tokens": 200, "completion_tokens": 2}}])
    assert connect([script])[0].complete(ask()).stop is Stop.END
