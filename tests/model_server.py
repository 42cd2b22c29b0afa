"""A scripted model server on loopback. It speaks Chat Completions, Responses and Messages over real HTTP."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

MODEL = "scripted"
DONE = {"status": "completed"}


@dataclass(frozen=True)
class Call:
    name: str
    arguments: dict | str
    """A string is sent as it is, so it may be broken JSON."""

    @property
    def json(self):
        return self.arguments if isinstance(self.arguments, str) else json.dumps(self.arguments)


@dataclass(frozen=True)
class Say:
    """A model's reply, streamed in whichever format was asked for."""

    text: str = ""
    calls: list[Call] | tuple = ()
    reasoning: str = ""
    cut_off: bool = False
    input_tokens: int | None = None
    cached_tokens: int = 0
    output_tokens: int | None = None
    delay: float = 0
    """Seconds before the first byte."""
    stall: float = 0
    """Seconds before the events that end the stream."""


@dataclass(frozen=True)
class Raw:
    """Bytes to replay."""

    status: int
    headers: dict
    body: bytes
    drop: bool = False
    """Hang up before the body is complete."""
    keep_alive: bytes = b""
    """Sent again and again after the body, for as long as the client listens."""

    @classmethod
    def json(cls, status, body, headers=None):
        return cls(status, {"content-type": "application/json", **(headers or {})}, json.dumps(body).encode())

    @classmethod
    def events(cls, events, drop=False):
        return cls(200, {"content-type": "text/event-stream"}, _sse(events), drop)

    @classmethod
    def file(cls, path):
        """A captured reply: a status line, headers, an empty line and the body."""
        head, _, body = path.read_bytes().partition(b"\n\n")
        status, *lines = head.decode().splitlines()
        headers = {name: value.strip() for name, _, value in (line.partition(":") for line in lines)}
        return cls(int(status.split()[1]), {"content-type": headers["content-type"]}, body)


def overflow(prompt_tokens=6010, context=4096):
    """llama.cpp's refusal of a prompt that does not fit."""
    message = f"request ({prompt_tokens} tokens) exceeds the available context size ({context} tokens)"
    sizes = {"n_prompt_tokens": prompt_tokens, "n_ctx": context}
    return Raw.json(400, {"error": {"code": 400, "message": message, "type": "exceed_context_size_error", **sizes}})


@dataclass
class Received:
    number: int
    path: str
    headers: dict
    raw: bytes = field(repr=False)

    @cached_property
    def body(self):
        return json.loads(self.raw)

    @property
    def messages(self):
        return self.body.get("messages") or self.body["input"]

    @property
    def tools(self):
        return [tool.get("function", tool)["name"] for tool in self.body.get("tools", ())]

    @property
    def last_text(self):
        """The text of the last message or tool result."""
        return _text(self.messages[-1])


class ModelServer:
    """Answers from a list of replies, or from a function of the request. A reply is a str, a Say or a Raw.

    `pages` maps other paths, such as /props, to JSON or to a Raw, or to a list of Raws to give in turn.
    """

    def __init__(self, script=(), *, context=131072, keep=True, pages=None):
        self.requests = []
        self.lookups = []
        self._script = script if callable(script) else _in_turn(script)
        self._keep = keep
        self._numbers = count()
        self.closing = threading.Event()
        self._pages = {
            "/v1/models": {"data": [{"id": MODEL, "max_model_len": context}]},
            "/props": {
                "default_generation_settings": {"n_ctx": context},
                "chat_template_caps": {"supports_tools": True},
            },
            **(pages or {}),
        }
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        self.url = f"http://127.0.0.1:{self._http.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._http.shutdown()
        self._http.server_close()

    def answer(self, path, headers, raw):
        if path.partition("?")[0] not in _FORMATS and not path.endswith("/systemone"):
            self.lookups.append(request := Received(len(self.lookups), path, headers, raw))
            page = self._pages.get(path.partition("?")[0], Raw.json(404, {"error": {"message": "File Not Found"}}))
            page = page.pop(0) if isinstance(page, list) else page
            return request, page if isinstance(page, Raw) else Raw.json(200, page)
        request = Received(next(self._numbers), path, headers, raw)
        if self._keep:
            self.requests.append(request)
        reply = self._script(request)
        return request, Say(reply) if isinstance(reply, str) else reply


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    has_streamed = False

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def do_POST(self):
        server = self.server.owner
        raw = self.rfile.read(int(self.headers.get("content-length", 0)))
        # llama-server offers to keep a connection alive after a stream, and then hangs up on the next request.
        if server.closing.is_set() or self.has_streamed:
            self.close_connection = True
            return
        request, reply = server.answer(self.path, {name.lower(): value for name, value in self.headers.items()}, raw)
        if isinstance(reply, Raw) and reply.keep_alive:
            self._begin(reply.status, reply.headers, 10**9)
            self.wfile.write(reply.body)
            while not server.closing.wait(0.05):
                self.wfile.write(reply.keep_alive)
            self.close_connection = True
            return
        if isinstance(reply, Raw):
            self._begin(reply.status, reply.headers, len(reply.body) + reply.drop)
            self.wfile.write(reply.body)
            self.close_connection = reply.drop
            return
        if server.closing.wait(reply.delay):
            self.close_connection = True
            return
        written = reply.text + reply.reasoning + "".join(call.json for call in reply.calls)
        tokens_in = len(raw) // 4 if reply.input_tokens is None else reply.input_tokens
        tokens_out = len(written) // 4 + 1 if reply.output_tokens is None else reply.output_tokens
        path = self.path.partition("?")[0]
        if path in _WHOLE and b'"stream":true' not in raw and not request.body.get("stream"):
            whole = json.dumps(_WHOLE[path](reply, request.number, tokens_in, tokens_out)).encode()
            self._begin(200, {"content-type": "application/json"}, len(whole))
            self.wfile.write(whole)
            return
        content, ending = map(_sse, _FORMATS[path](reply, request.number, tokens_in, tokens_out))
        self._begin(200, {"content-type": "text/event-stream"}, len(content) + len(ending))
        self.wfile.write(content)
        server.closing.wait(reply.stall)
        self.wfile.write(ending)
        self.has_streamed = True

    do_GET = do_POST

    def _begin(self, status, headers, length):
        self.send_response(status)
        for name, value in {**headers, "content-length": length}.items():
            self.send_header(name, str(value))
        self.end_headers()

    def log_message(self, *_):
        pass


def _in_turn(replies):
    remaining = iter(replies)
    return lambda _: next(remaining, Raw.json(400, {"error": {"message": "The script has run out."}}))


def _text(value):
    if isinstance(value, list):
        return "\n".join(filter(None, map(_text, value)))
    if isinstance(value, dict):
        return _text(value.get("content") or value.get("output") or value.get("text"))
    return value or ""


def _sse(events):
    def frame(event):
        if isinstance(event, str):
            return f"data: {event}\n\n"
        name = f"event: {event['type']}\n" if "type" in event else ""
        return f"{name}data: {json.dumps(event)}\n\n"

    return "".join(map(frame, events)).encode()


def _halves(text):
    return filter(None, (text[: len(text) // 2], text[len(text) // 2 :]))


def chunk(finish=None, **delta):
    """One event of a Chat Completions stream."""
    return {"model": MODEL, "choices": [{"index": 0, "delta": delta, "finish_reason": finish}]}


def _chat_completions(say, number, tokens_in, tokens_out):
    events = [chunk(role="assistant", content=None)]
    events += [chunk(reasoning_content=part) for part in _halves(say.reasoning)]
    events += [chunk(content=part) for part in _halves(say.text)]
    for index, call in enumerate(say.calls):
        events.append(
            chunk(tool_calls=[{"index": index, "id": f"call_{number}_{index}", "function": {"name": call.name}}])
        )
        events += [chunk(tool_calls=[{"index": index, "function": {"arguments": part}}]) for part in _halves(call.json)]
    usage = {
        "prompt_tokens": tokens_in,
        "completion_tokens": tokens_out,
        "prompt_tokens_details": {"cached_tokens": say.cached_tokens},
    }
    finish = "length" if say.cut_off else "tool_calls" if say.calls else "stop"
    return events, [chunk(finish), {"model": MODEL, "choices": [], "usage": usage}, "[DONE]"]


def _responses(say, number, tokens_in, tokens_out):
    items = []
    if say.reasoning:
        summary = [{"type": "summary_text", "text": say.reasoning}]
        item = {"type": "reasoning", "id": f"rs_{number}", "summary": summary, "encrypted_content": f"sealed-{number}"}
        items.append((item, "reasoning_summary_text", say.reasoning))
    if say.text:
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": say.text}]}
        items.append((item, "output_text", say.text))
    for index, call in enumerate(say.calls):
        item = {"type": "function_call", "call_id": f"call_{number}_{index}", "name": call.name, "arguments": call.json}
        items.append((item, "function_call_arguments", call.json))
    begun = {"id": f"resp_{number}", "object": "response", "created_at": 0, "model": MODEL}
    events = [{"type": "response.created", "response": begun}]
    for index, (item, kind, text) in enumerate(items):
        place = {"output_index": index, "item_id": item.setdefault("id", f"item_{number}_{index}")}
        empty = {name: type(value)() for name, value in item.items() if name in ("summary", "content", "arguments")}
        events.append({"type": "response.output_item.added", "output_index": index, "item": item | empty})
        events += [{"type": f"response.{kind}.delta", **place, "delta": part} for part in _halves(text)]
        events.append({"type": "response.output_item.done", "output_index": index, "item": item | DONE})
    status = "incomplete" if say.cut_off else "completed"
    response = {
        **begun,
        "status": status,
        "incomplete_details": {"reason": "max_output_tokens"} if say.cut_off else None,
        "output": [item for item, _, _ in items],
        "usage": {
            "input_tokens": tokens_in,
            "output_tokens": tokens_out,
            "total_tokens": tokens_in + tokens_out,
            "input_tokens_details": {"cached_tokens": say.cached_tokens},
        },
    }
    return events, [{"type": f"response.{status}", "response": response}]


def _messages(say, number, tokens_in, tokens_out):
    blocks = []
    if say.reasoning:
        deltas = [{"type": "thinking_delta", "thinking": part} for part in _halves(say.reasoning)]
        deltas.append({"type": "signature_delta", "signature": f"sealed-{number}"})
        blocks.append(({"type": "thinking", "thinking": ""}, deltas))
    if say.text:
        blocks.append(
            ({"type": "text", "text": ""}, [{"type": "text_delta", "text": part} for part in _halves(say.text)])
        )
    for index, call in enumerate(say.calls):
        deltas = [{"type": "input_json_delta", "partial_json": part} for part in _halves(call.json)]
        blocks.append(({"type": "tool_use", "id": f"call_{number}_{index}", "name": call.name, "input": {}}, deltas))
    usage = {"input_tokens": tokens_in - say.cached_tokens, "cache_read_input_tokens": say.cached_tokens}
    begun = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": MODEL}
    events = [{"type": "message_start", "message": {**begun, "content": [], "usage": usage}}]
    for index, (block, deltas) in enumerate(blocks):
        events.append({"type": "content_block_start", "index": index, "content_block": block})
        events += [{"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas]
        events.append({"type": "content_block_stop", "index": index})
    stop = "max_tokens" if say.cut_off else "tool_use" if say.calls else "end_turn"
    ending = {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": {"output_tokens": tokens_out}}
    return events, [ending, {"type": "message_stop"}]


def _whole_chat_completion(say, number, tokens_in, tokens_out):
    _, (finish, last, _) = _chat_completions(say, number, tokens_in, tokens_out)
    calls = [
        {"id": f"call_{number}_{index}", "type": "function", "function": {"name": call.name, "arguments": call.json}}
        for index, call in enumerate(say.calls)
    ]
    message = {"role": "assistant", "content": say.text, "tool_calls": calls or None}
    choice = {"index": 0, "message": message, "finish_reason": finish["choices"][0]["finish_reason"]}
    return last | {"id": f"chat_{number}", "object": "chat.completion", "created": 0, "choices": [choice]}


def _whole_message(say, number, tokens_in, tokens_out):
    (start, *_), (ending, _) = _messages(say, number, tokens_in, tokens_out)
    blocks = [{"type": "text", "text": say.text}] if say.text else []
    blocks += [
        {"type": "tool_use", "id": f"call_{number}_{index}", "name": call.name, "input": call.arguments}
        for index, call in enumerate(say.calls)
    ]
    message = start["message"]
    return message | ending["delta"] | {"content": blocks, "usage": message["usage"] | ending["usage"]}


_WHOLE = {"/v1/chat/completions": _whole_chat_completion, "/v1/messages": _whole_message}
_FORMATS = {"/v1/chat/completions": _chat_completions, "/v1/responses": _responses, "/v1/messages": _messages}
