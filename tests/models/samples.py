"""Requests and captured replies that the tests of models share."""

from pathlib import Path

from playproof.models.chat import Request, Sampling, ToolMessage, ToolSpec, UserMessage
from tests.model_server import Raw

FORMATS = ["llamacpp/scripted", "openai/gpt-5", "anthropic/claude-sonnet-4-5"]
PNG = b"\x89PNG\r\n\x1a\nnot much of a picture"


def _tool(name, **properties):
    schema = {"type": "object", "properties": {key: {"type": kind} for key, kind in properties.items()}}
    return ToolSpec(name=name, description=f"The {name} tool. It works in the project's folder.", parameters=schema)


TOOLS = (_tool("bash", command="string", seconds="integer"), _tool("write_file", path="string", content="string"))


def ask(text="Write hi to hello.txt.", images=(), tools=TOOLS, **sampling):
    message = UserMessage(text=text, images=images)
    return Request(system="Build.", messages=(message,), tools=tools, sampling=Sampling(**sampling))


def after(request, reply, images=()):
    """The next request of the conversation."""
    answers = [ToolMessage(call_id=call.id, text=call.problem or "ok", images=images) for call in reply.message.calls]
    messages = (*request.messages, reply.message, *(answers or [UserMessage(text="Go on.")]))
    return request.model_copy(update={"messages": messages})


def captured(name):
    """Bytes that a real llama-server sent."""
    return Raw.file(Path(__file__).parent / "wire" / f"{name}.http")


def refusal(status, message, headers=None, **more):
    return Raw.json(status, {"error": {"message": message, **more}}, headers)
