"""Ollama on a machine with a small GPU, by its own /api/chat and by /v1. Sources are in github.com/ollama/ollama."""

import json

from tests.model_server import Raw, overflow
from tests.providers.chat import calls
from tests.providers.mock import SILENT, halves, reply_tokens, rule
from tests.providers.self_hosted import SelfHosted
from tests.providers.templates import QWEN

NATIVE = "/api/chat"
# From docs/context-length.mdx, for less than 24 GiB of video memory.
DEFAULT_CONTEXT = 4096
# What the model's own file sets.
SAMPLING = {"temperature": 0.6, "top_k": 20, "top_p": 0.95}


@rule("api/types.go")
def native_types(mock, request):
    if request.path != NATIVE:
        return
    for message in request.messages:
        if isinstance(message.get("content"), list):
            yield "json: cannot unmarshal array into Go struct field ChatRequest.messages.content of type string"
        if any(image.startswith("data:") for image in message.get("images") or ()):
            yield "illegal base64 data at input byte 4"
        if any(isinstance(call["function"]["arguments"], str) for call in calls(message)):
            yield "json: cannot unmarshal string into the arguments of a tool call"


@rule("api/types.go")
def think_levels(mock, request):
    if (think := request.body.get("think")) not in (None, True, False, "low", "medium", "high", "max"):
        yield f'invalid think value: "{think}" (must be "high", "medium", "low", "max", true, or false)'


@rule("server/routes.go")
def thinks_only_if_able(mock, request):
    if request.body.get("think") and not mock.thinks:
        yield f'"{mock.name}" does not support thinking'


@rule("openai/openai.go", SILENT)
def sampling_is_the_models(mock, request):
    if request.path != NATIVE and not {"temperature", "top_p"} <= request.body.keys():
        yield "/v1 sets the temperature and top_p to 1.0, in place of the model's own."


@rule("server/prompt.go", SILENT)
def history_is_not_cut(mock, request):
    if mock.cuts(request) and (size := mock.prompt_tokens(request.body)) >= mock.window(request):
        yield f"The oldest messages were dropped, to fit {size} tokens into {mock.window(request)}."


@rule("llm/llama_server.go, which passes on llama-server's refusal")
def context_size(mock, request):
    if not mock.cuts(request) and (size := mock.prompt_tokens(request.body)) >= mock.window(request):
        yield overflow(size, mock.window(request)).body.decode()


class Ollama(SelfHosted):
    """`context` is what the model was trained for. A request gets as much of it as it asks for."""

    provider, template = "ollama", QWEN
    paths = (NATIVE, "/v1/chat/completions")
    reasoning_field = "reasoning"
    own_rules = (
        native_types,
        think_levels,
        thinks_only_if_able,
        sampling_is_the_models,
        history_is_not_cut,
        context_size,
    )

    def __init__(self, model, *, thinks=True, default_context=DEFAULT_CONTEXT, **options):
        """`default_context` is what OLLAMA_CONTEXT_LENGTH sets."""
        super().__init__(model, **options)
        self.name += ":latest"
        self.thinks, self.default_context = thinks, default_context
        self._loaded = []

    def window(self, request):
        options = (request.body.get("options") or {}) if request.path.startswith("/api") else {}
        return min(self.context, options.get("num_ctx") or self.default_context)

    def cuts(self, request):
        return request.path != NATIVE or request.body.get("truncate", True)

    def longest_reply(self, body):
        return max(0, (body.get("options") or {}).get("num_predict", 0)) or super().longest_reply(body)

    def answer(self, path, headers, raw):
        # With no messages, a request only loads the model.
        if path == NATIVE and not json.loads(raw).get("messages"):
            path = "/api/generate"
        return super().answer(path, headers, raw)

    def page(self, request):
        named = {"name": self.name, "model": self.name}
        match request.path:
            case "/api/tags":
                return {"models": [named]}
            case "/api/ps":
                return {"models": self._loaded}
            case "/api/generate":
                self._load(request)
                return {"model": self.name, "done": True, "done_reason": "load"}
            case "/api/show":
                able = ["completion", "vision", "tools"]
                if self.thinks:
                    able.append("thinking")
                facts = {"general.architecture": "qwen35", "qwen35.context_length": self.context}
                parameters = "\n".join(f"{name:<30} {value}" for name, value in SAMPLING.items())
                return {"capabilities": able, "model_info": facts, "parameters": parameters}
        return super().page(request)

    def error(self, status, message):
        return Raw.json(status, {"error": message})

    def template_error(self, message):
        return self.error(500, message)

    def stream(self, request, say):
        self._load(request)
        if request.path != NATIVE:
            return super().stream(request, say)
        parts = [{"thinking": half} for half in halves(say.reasoning)] + [
            {"content": half} for half in halves(say.text)
        ]
        lines = [self._line(part) for part in parts]
        for index, call in enumerate(say.calls):
            try:
                function = {"index": index, "name": call.name, "arguments": json.loads(call.json)}
            except ValueError as error:
                # From harmony/harmonyparser.go. Before the first line it is a status, and after it a line.
                failure = f"error parsing tool call: raw='{call.json}', err={error}"
                return _lines([*lines, {"error": failure}]) if lines else self.error(500, failure)
            lines.append(self._line({"tool_calls": [{"id": self.new_id("call_", 8), "function": function}]}))
        counts = {
            "prompt_eval_count": min(self.prompt_tokens(request.body), self.window(request)),
            "eval_count": reply_tokens(say),
        }
        ending = {"done": True, "done_reason": "length" if say.cut_off else "stop"}
        return _lines([*lines, self._line({}) | ending | counts])

    def _line(self, part):
        return {"model": self.name, "message": {"role": "assistant", "content": "", **part}, "done": False}

    def _load(self, request):
        self._loaded = [{"name": self.name, "model": self.name, "context_length": self.window(request)}]


def _lines(values):
    body = "".join(f"{json.dumps(value)}\n" for value in values)
    return Raw(200, {"content-type": "application/x-ndjson"}, body.encode())
