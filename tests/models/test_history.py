"""What goes back to a server: all that it needs of its own replies, and nothing that a strict one refuses."""

import pytest

from playproof.models.chat import AssistantMessage, Image, ToolMessage, UserMessage
from tests.model_server import Call, Raw, Say, chunk
from tests.models.samples import FORMATS, PNG, after, ask, refusal

LS = Call("bash", {"command": "ls"})
STEP = Say(calls=[LS], reasoning="Hm.")
CLAUDE = FORMATS[2]


@pytest.fixture
def shot(tmp_path):
    (tmp_path / "shot.png").write_bytes(PNG)
    return (Image(path=str(tmp_path / "shot.png")),)


def go_on(model, request, turns, images=()):
    for _ in range(turns):
        request = after(request, model.complete(request), images)
    return request


def with_messages(request, *messages):
    return request.model_copy(update={"messages": messages})


def signatures(sent):
    blocks = [block for message in sent.messages for block in message["content"]]
    return [block["signature"] for block in blocks if block["type"] == "thinking"]


@pytest.mark.parametrize("change", ["cut", "system"])
def test_thinking_that_was_signed_for_another_history_stays_out_and_later_thinking_goes_back(connect, change):
    model, server = connect(lambda _: STEP, CLAUDE)
    request = go_on(model, ask(), 3)
    assert signatures(server.requests[-1]) == ["sealed-0", "sealed-1"]
    if change == "cut":
        request = with_messages(request, UserMessage(text="So far..."), *request.messages[-4:])
    else:
        request = request.model_copy(update={"system": "Build better."})
    go_on(model, request, 3)
    assert [signatures(sent) for sent in server.requests[3:]] == [[], ["sealed-3"], ["sealed-3", "sealed-4"]]


def test_thinking_that_the_server_rejects_is_left_out_from_then_on(connect):
    rejected = refusal(400, "messages.1.content.0: Invalid `signature` in `thinking` block")
    model, server = connect([STEP, rejected, STEP, STEP], CLAUDE)
    go_on(model, ask(), 3)
    assert [signatures(sent) for sent in server.requests] == [[], ["sealed-0"], [], ["sealed-2"]]


def test_a_claude_that_takes_only_a_budget_keeps_its_thinking_after_a_cut(connect):
    entry = {"id": "m", "capabilities": {"thinking": {"types": {"adaptive": {"supported": False}}}}}
    model, server = connect(lambda _: STEP, "anthropic/m", pages={"/v1/models/m": entry})
    request = go_on(model, ask(), 2)
    model.complete(with_messages(request, UserMessage(text="So far..."), *request.messages[-2:]))
    assert signatures(server.requests[-1]) == ["sealed-1"]


def test_a_failed_result_with_pictures_is_not_marked_as_an_error(connect, shot):
    model, server = connect([Say(calls=[LS, LS]), "ok"], CLAUDE)
    message = model.complete(ask()).message
    results = [
        ToolMessage(call_id=call.id, text="It failed.", failed=True, images=images)
        for call, images in zip(message.calls, (shot, ()), strict=True)
    ]
    model.complete(with_messages(ask(), *ask().messages, message, *results))
    sent = server.requests[1].messages[-1]["content"]
    assert [(block["is_error"], len(block["content"])) for block in sent] == [(False, 2), (True, 1)]


def test_each_message_goes_back_to_openai_with_its_phase(connect):
    output = [
        {"type": "message", "role": "assistant", "phase": phase, "content": [{"type": "output_text", "text": text}]}
        for phase, text in (("commentary", "Looking."), ("final_answer", "Done."))
    ]
    model, server = connect([Raw.json(200, {"object": "response", "output": output}), "ok"], FORMATS[1])
    go_on(model, ask(), 2)
    assert server.requests[1].messages[1:3] == output


def test_gemini_gets_its_signature_back_and_a_stand_in_for_a_call_that_had_none(connect):
    signature = {"google": {"thought_signature": "signed"}}
    call = {"id": "a", "function": {"name": "bash", "arguments": "{}"}, "extra_content": signature}
    model, server = connect([Raw.events([chunk("stop", tool_calls=[call])]), STEP, "ok"], "gemini/m")
    go_on(model, ask(), 3)
    calls = [call for message in server.requests[2].messages for call in message.get("tool_calls", ())]
    assert [call["extra_content"]["google"]["thought_signature"] for call in calls] == [
        "signed",
        "skip_thought_signature_validator",
    ]


@pytest.mark.parametrize("spec", FORMATS)
def test_an_empty_reply_never_goes_back_empty(connect, spec):
    model, server = connect([Say(), "ok"], spec)
    go_on(model, ask(), 2)
    (reply,) = [item for item in server.requests[1].messages if item["role"] == "assistant"]
    assert "(nothing)" in str(reply["content"])


def test_a_garbled_tool_name_goes_back_in_a_form_that_servers_take(connect):
    model, server = connect([Say(calls=[Call("bash<|channel|>", {})]), "ok"])
    go_on(model, ask(), 2)
    assert server.requests[1].messages[2]["tool_calls"][0]["function"]["name"] == "bash__channel__"


@pytest.mark.parametrize(
    ("complaint", "roles"),
    [
        ("This model only supports single tool-calls at once!", ["system", "user", "assistant", "user"]),
        ("System role not supported", ["user", "assistant", "tool", "tool"]),
    ],
)
def test_a_template_that_refuses_the_history_gets_one_that_it_takes(connect, complaint, roles):
    model, server = connect([Say(calls=[LS, LS]), refusal(500, complaint), "ok"])
    go_on(model, ask(), 2)
    assert [message["role"] for message in server.requests[2].messages] == roles
    assert "Build." in server.requests[2].messages[0]["content"]


@pytest.mark.parametrize(
    "complaint",
    ["At most 4 image(s) may be provided in one request.", "Too many images in request: 5 provided, maximum of 4."],
)
def test_a_cap_on_images_costs_the_oldest_ones(connect, shot, complaint):
    def route(request):
        return refusal(400, complaint) if request.raw.count(b"data:image") > 4 else STEP

    model, server = connect(route, "openrouter/a/m")
    go_on(model, ask(), 9, shot)
    assert [sent.raw.count(b"data:image") for sent in server.requests] == [0, 1, 2, 3, 4, 5, 3, 4, 3, 4]
    assert "data:image" in str(server.requests[-1].messages[-1])
    assert model.sees


def test_content_in_parts_is_read_with_its_reasoning_apart(connect):
    thought = {"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]}
    events = [chunk(content=[thought]), chunk(content=[{"type": "text", "text": "Se"}]), chunk("stop", content="ven")]
    assert connect([Raw.events(events)])[0].complete(ask()).message == AssistantMessage(text="Seven", reasoning="Hm.")
