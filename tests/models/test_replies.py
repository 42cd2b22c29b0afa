import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playproof.models.chat import AssistantMessage, Stop, ToolCall
from playproof.models.replies import finish_message
from playproof.models.text_calls import as_text
from playproof.models.wire.format import Draft
from tests.model_server import Call, Raw, Say, chunk
from tests.models.samples import FORMATS, after, ask, captured

LS = {"command": "ls"}
JSON_CALL = '<tool_call>{"name": "bash", "arguments": {"command": "ls"}}</tool_call>'


def piece(name=None, arguments="", **more):
    return {"index": 0, "function": {"name": name, "arguments": arguments}, **more}


def streamed(*pieces):
    return Raw.events([*(chunk(tool_calls=[one]) for one in pieces), chunk("tool_calls")])


def made(reply):
    return [(call.name, call.arguments) for call in reply.message.calls]


def test_arguments_given_as_an_object_go_back_as_a_string(connect):
    model, server = connect([streamed(piece("bash", LS, id="a")), "ok"])
    reply = model.complete(ask())
    model.complete(after(ask(), reply))
    assert made(reply) == [("bash", LS)]
    assert server.requests[1].messages[2]["tool_calls"][0]["function"]["arguments"] == '{"command": "ls"}'


def test_a_missing_or_reused_id_becomes_a_unique_one_and_a_nameless_call_is_dropped(connect):
    script = streamed(piece("bash", LS), piece("bash", LS, index=1, id="call_0"), piece(index=2))
    model, _ = connect([script, script])
    first = model.complete(ask())
    calls = first.message.calls + model.complete(after(ask(), first)).message.calls
    assert len(calls) == len({call.id for call in calls if call.id}) == 4


@pytest.mark.parametrize("ids", [("a", "b"), (None, None), ("a", "a")])
def test_two_calls_with_index_zero_stay_two(connect, ids):
    script = streamed(piece("bash", '{"command": ', id=ids[0]), piece(None, '"ls"}'), piece("bash", "{}", id=ids[1]))
    assert made(connect([script])[0].complete(ask())) == [("bash", LS), ("bash", {})]


def test_a_name_repeated_in_every_piece_is_still_one_call(connect):
    pieces = [piece("bash", part, id="a") for part in ('{"command": "{}', '"}', "")]
    assert made(connect([streamed(*pieces)])[0].complete(ask())) == [("bash", {"command": "{}"})]


@pytest.mark.parametrize(
    ("text", "arguments"),
    [
        (JSON_CALL, LS),
        ('<tool_call>[{"name": "bash", "arguments": {"command": "ls"}}]</tool_call>', LS),
        ('<tool_call>\n{"name": "bash", "arguments": "{\\"command\\": \\"ls\\"}"}', LS),
        (
            '<tool_call>{"name": "bash", "arguments": {"command": "a\nb </tool_call>"}}</tool_call>',
            {"command": "a\nb </tool_call>"},
        ),
        ("<function=bash><parameter=command>ls</parameter></function>", LS),
        (
            "<tool_call>\n<function=bash>\n<parameter=command>\n42\n</parameter>\n"
            "<parameter=seconds>\n5\n</parameter>\n</function>\n</tool_call>",
            {"command": "42", "seconds": 5},
        ),
    ],
)
def test_a_call_left_as_text_is_recovered_and_noted(connect, text, arguments):
    reply = connect([f"Looking.\n{text}"])[0].complete(ask())
    assert (made(reply), reply.message.text, reply.stop) == ([("bash", arguments)], "Looking.", Stop.TOOLS)
    assert reply.notes == ("A tool call was recovered from the reply's text.",)


@pytest.mark.parametrize(
    "say",
    [
        Say(JSON_CALL.replace("bash", "unknown")),
        Say(f"I would write `{JSON_CALL}` for that."),
        Say("The tag <function=bash> starts a call, and so does <tool_call>."),
        Say("Nothing to do.", reasoning=f"I could say {JSON_CALL}"),
    ],
)
def test_a_mention_of_a_call_runs_nothing(connect, say):
    reply = connect([say])[0].complete(ask())
    assert (reply.message.calls, reply.message.text, reply.stop) == ((), say.text, Stop.END)


@pytest.mark.parametrize(
    ("reasoning", "calls", "stop"),
    [
        (f"Look first. {JSON_CALL}\n", [("bash", LS)], Stop.TOOLS),
        (f"Maybe {JSON_CALL} but no, that is wrong.", [], Stop.EMPTY),
        ("I shall now write the game.", [], Stop.EMPTY),
    ],
)
def test_a_reply_that_is_all_reasoning_is_never_finished(connect, reasoning, calls, stop):
    reply = connect([Say(reasoning=reasoning)])[0].complete(ask())
    assert (made(reply), reply.stop) == (calls, stop)


@pytest.mark.parametrize(
    ("script", "sent_back"),
    [
        (captured("stream_reasoning"), {"reasoning_content": "Three plus four makes seven.", "content": "7"}),
        (
            Raw.events([chunk(reasoning="Three plus four makes seven."), chunk("stop", content="7")]),
            {"reasoning": "Three plus four makes seven.", "content": "7"},
        ),
        (
            "<think>Three plus four makes seven.</think>7",
            {"content": "<think>\nThree plus four makes seven.\n</think>\n\n7"},
        ),
        (
            "Three plus four makes seven.\n</think>\n7",
            {"content": "<think>\nThree plus four makes seven.\n</think>\n\n7"},
        ),
    ],
)
def test_reasoning_goes_back_in_the_field_it_came_in(connect, script, sent_back):
    model, server = connect([script, "ok"])
    reply = model.complete(ask())
    model.complete(after(ask(), reply))
    assert (reply.message.reasoning, reply.message.text) == ("Three plus four makes seven.", "7")
    assert server.requests[1].messages[2] == {"role": "assistant", **sent_back}


def test_a_page_that_holds_such_tags_is_kept_as_it_came(connect):
    page = f"\n```html\n<p></think> {JSON_CALL}</p>\n```\n"
    assert connect([page])[0].complete(ask(tools=())).message.text == page


HALF = Say(calls=[Call("write_file", '{"path": "poem.txt", "content": "The sea is vast')], cut_off=True)


@pytest.mark.parametrize(
    ("script", "spec"),
    [
        (captured("stream_length_in_tool_call"), FORMATS[0]),
        (captured("length_in_tool_call"), FORMATS[0]),
        (captured("anthropic_length_in_tool_use"), FORMATS[2]),
        (HALF, FORMATS[1]),
        (Say('<tool_call>{"name": "write_file", "arguments": {"content": "The sea is vast', cut_off=True), FORMATS[0]),
        (Say("<function=write_file><parameter=content>The sea is vast", cut_off=True), FORMATS[0]),
    ],
)
def test_a_call_that_is_cut_off_is_not_run_and_stays_out_of_the_history(connect, script, spec):
    model, server = connect([script, "ok"], spec)
    reply = model.complete(ask())
    model.complete(after(ask(), reply))
    assert (made(reply), reply.stop) == ([("write_file", {})], Stop.LENGTH)
    assert "Split the work" in server.requests[1].last_text
    assert b"The sea" not in server.requests[1].raw


def test_whole_calls_before_a_cut_off_one_still_run(connect):
    reply = connect([Say(calls=[Call("bash", LS), *HALF.calls], cut_off=True)])[0].complete(ask())
    assert [call.problem is None for call in reply.message.calls] == [True, False]


def test_a_reply_cut_off_before_the_tools_name_is_not_finished(connect):
    reply = connect([captured("length_before_tool_name")])[0].complete(ask())
    assert (reply.message.calls, reply.stop) == ((), Stop.LENGTH)


@pytest.mark.parametrize("arguments", ["{'command': 'ls'}", "[1]", '{"seconds": NaN}'])
def test_arguments_that_are_not_a_json_object_are_a_problem_for_the_model(connect, arguments):
    (call,) = connect([Say(calls=[Call("bash", arguments)])])[0].complete(ask()).message.calls
    assert call.arguments == {}
    assert "Send it again" in call.problem


def test_half_an_emoji_can_still_be_stored(connect):
    reply = connect([Say("a\ud83d", [Call("bash", '{"command": "\\ud83d"}')])])[0].complete(ask())
    assert json.loads(reply.model_dump_json())["message"]["calls"][0]["arguments"] == {"command": "\ufffd"}


TRICKY = st.lists(
    st.sampled_from([JSON_CALL, "</tool_call>", "</think>", "<function=bash>", '"', "\\", "`", "\n", "é"])
)


@settings(derandomize=True, deadline=None, database=None)
@given(TRICKY.map("".join))
def test_a_prompted_call_survives_whatever_its_arguments_hold(content):
    call = ToolCall(id="a", name="write_file", arguments={"content": content})
    written = as_text(AssistantMessage(text="Writing.", calls=(call,))).text
    message, _ = finish_message(Draft(text=written), ask(), ())
    assert (message.text, [found.arguments for found in message.calls]) == ("Writing.", [call.arguments])
