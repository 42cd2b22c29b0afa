"""A server's failure is named for what it is, is tried again only if it may pass, and is never the model's reply."""

import json
import time
from dataclasses import replace

import pytest

from playproof.errors import HarnessError, UsageError
from playproof.models.chat import ContextOverflowError, Stop
from tests.model_server import Call, Raw, Say, chunk
from tests.models.samples import FORMATS, after, ask, refusal

OPENROUTER = "openrouter/a/m"


def google(message, quota):
    details = [{"violations": [{"quotaId": quota}]}]
    return Raw.json(429, [{"error": {"code": 429, "message": message, "details": details}}])


@pytest.mark.parametrize(
    ("spec", "beat"),
    [
        (OPENROUTER, b": OPENROUTER PROCESSING\n\n"),
        (FORMATS[2], b'event: ping\ndata: {"type": "ping"}\n\n'),
        (FORMATS[0], f"data: {json.dumps(chunk(content=''))}\n\n".encode()),
    ],
)
def test_keep_alives_do_not_defeat_the_timeout(connect, spec, beat):
    model, server = connect(lambda _: replace(Raw.events([]), keep_alive=beat), spec, timeout=0.4)
    with pytest.raises(HarnessError, match="--timeout"):
        model.complete(ask(), seconds=20)
    assert len(server.requests) == 1


def test_a_slow_reply_that_keeps_growing_outlasts_the_timeout(connect):
    word = f"data: {json.dumps(chunk(content='more '))}\n\n".encode()
    model, _ = connect([replace(Raw.events([]), keep_alive=word)], timeout=1)
    reply = model.complete(ask(), seconds=2)
    assert (reply.stop, reply.message.text[:10]) == (Stop.DEADLINE, "more more ")


USAGE = {"usage": {"prompt_tokens": 200, "completion_tokens": 2}}


@pytest.mark.parametrize(
    ("spec", "failure"),
    [
        *(
            (FORMATS[0], Raw.events([chunk(content="Half"), chunk(finish), USAGE, "[DONE]"]))
            for finish in ("abort", "error", "insufficient_system_resource")
        ),
        (OPENROUTER, Raw.events([{"choices": [{"delta": {}, "error": {"code": 502, "message": "Lost"}}]}])),
        (OPENROUTER, Raw.events([{"error": {"code": 400, "message": "The upstream is overloaded"}}])),
        (OPENROUTER, refusal(502, "Failed to parse JSON from the upstream")),
        (OPENROUTER, refusal(402, "Too much is in flight", {"retry-after": "0"})),
        (FORMATS[1], Raw.events([{"type": "error", "code": "server_is_overloaded", "message": "Later"}])),
        (FORMATS[1], Raw.json(200, {"object": "response", "status": "cancelled", "output": []})),
        ("gemini/m", google("You exceeded your current quota, check your billing details.", "RequestsPerMinute")),
    ],
)
def test_a_reply_that_the_server_gave_up_on_is_asked_for_again(connect, spec, failure):
    assert connect([failure, "Whole."], spec)[0].complete(ask()).message.text == "Whole."


def test_an_overload_inside_a_stream_is_waited_out_like_any_other(connect, monkeypatch):
    monkeypatch.setattr("playproof.models.failures.FIRST_WAIT_SECONDS", 0)
    overload = Raw.events([{"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}])
    assert connect([*[overload] * 12, "Whole."], FORMATS[2])[0].complete(ask()).message.text == "Whole."


@pytest.mark.parametrize(
    ("spec", "failure"),
    [
        (FORMATS[1], refusal(429, "You exceeded your quota", type="insufficient_quota")),
        (FORMATS[1], Raw.events([{"type": "error", "error": {"code": "insufficient_quota", "message": "Pay"}}])),
        (FORMATS[2], refusal(400, "Your credit balance is too low")),
        (FORMATS[2], refusal(429, "No more", details={"error_code": "enforced_spend_limit_reached"})),
        (OPENROUTER, refusal(429, "Rate limit exceeded: free-models-per-day")),
        ("gemini/m", google("You exceeded your current quota.", "GenerateRequestsPerDayPerProject")),
    ],
)
def test_a_spent_quota_is_named_and_not_tried_again(connect, spec, failure):
    model, server = connect(lambda _: failure, spec, timeout=1)
    with pytest.raises(HarnessError, match="credit or quota is spent") as raised:
        model.complete(ask())
    assert (len(server.requests), "running" in str(raised.value)) == (1, False)


def test_a_402_says_how_to_get_past_it(connect):
    model, _ = connect([refusal(402, "This request requires more credits, or fewer max_tokens.")], OPENROUTER)
    with pytest.raises(HarnessError, match=r"credit or quota is spent.*lower --max-tokens"):
        model.complete(ask())


def routed(message):
    return refusal(400, "Provider returned error", metadata={"raw": json.dumps({"error": {"message": message}})})


def test_the_error_behind_openrouter_is_shown_and_acted_on(connect):
    script = [routed("prompt is too long: 9000 tokens > 8192 maximum"), routed("The schema is not valid")]
    model, _ = connect(script, OPENROUTER)
    with pytest.raises(ContextOverflowError, match="prompt is too long"):
        model.complete(ask())
    with pytest.raises(HarnessError, match="The schema is not valid"):
        model.complete(ask())


@pytest.mark.parametrize(
    "message",
    [
        "This model's maximum context length is 8192 tokens. However, you requested 8000 output tokens.",
        "max_tokens: 8100 > 4096, which is the maximum allowed number of output tokens",
    ],
)
def test_a_max_tokens_that_cannot_fit_is_named(connect, message):
    model, _ = connect([refusal(400, message)], "vllm/scripted", context=8192)
    with pytest.raises(UsageError, match="--max-tokens"):
        model.complete(ask(max_tokens=8100))


@pytest.mark.parametrize(
    "failure",
    [
        Raw.json(500, {"error": {"message": "error parsing tool call: raw='{\"a', err=unexpected end of JSON input"}}),
        Raw.events([chunk(reasoning="Hm."), {"error": "XML syntax error on line 3"}]),
        Raw.events([chunk("function_call_filter: MALFORMED_FUNCTION_CALL")]),
    ],
)
def test_a_call_that_the_server_cannot_parse_is_the_models_mistake_and_is_not_sent_again(connect, failure):
    model, server = connect(lambda _: failure, "ollama/scripted", timeout=1)
    assert (model.complete(ask()).stop, len(server.requests)) == (Stop.MALFORMED, 1)


@pytest.mark.parametrize(("written", "runs"), [(1096, False), (1095, False), (900, True)])
def test_a_call_that_a_full_context_ended_is_not_run_whatever_the_server_calls_it(connect, written, runs):
    mended = Say(calls=[Call("write_file", {"content": "function half("})], input_tokens=3000, output_tokens=written)
    reply = connect([mended], context=4096)[0].complete(ask())
    assert (reply.message.calls[0].problem is None, reply.stop) == (runs, Stop.TOOLS if runs else Stop.LENGTH)


CALLED = {"type": "tool_use", "id": "a", "name": "bash", "input": {"command": "rm -r"}}
DECLINED = {"type": "message", "content": [{"type": "refusal", "refusal": "No."}]}
FILTERED = {"status": "incomplete", "incomplete_details": {"reason": "content_filter"}}


@pytest.mark.parametrize(
    ("spec", "script"),
    [
        (FORMATS[2], Raw.json(200, {"type": "message", "content": [CALLED], "stop_reason": "refusal"})),
        (FORMATS[1], Raw.json(200, {"object": "response", "status": "completed", "output": [DECLINED]})),
        (FORMATS[1], Raw.json(200, {"object": "response", **FILTERED})),
        (OPENROUTER, Raw.events([chunk("content_filter", content="I was about to")])),
    ],
)
def test_a_refusal_is_its_own_ending_and_runs_nothing(connect, spec, script):
    reply = connect([script], spec)[0].complete(ask())
    assert (reply.stop, reply.message.calls) == (Stop.REFUSED, ())


def test_time_spent_waiting_on_a_busy_server_is_not_taken_from_the_model(connect):
    model, _ = connect(["One.", refusal(503, "Busy", {"retry-after": "1"}), "Two."])
    began = time.monotonic()
    reply = model.complete(after(ask(), model.complete(ask())), seconds=0.9)
    assert (reply.stop, reply.message.text, time.monotonic() - began > 1) == (Stop.END, "Two.", True)
