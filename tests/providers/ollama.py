"""Ollama's /v1, and the pages of its own that describe a model. The sources are files of github.com/ollama/ollama."""

import json

from tests.providers.chat import calls
from tests.providers.mock import SILENT, rule
from tests.providers.self_hosted import SelfHosted
from tests.providers.templates import QWEN

# What the model's own file sets.
SAMPLING = {"temperature": 0.6, "top_k": 20, "top_p": 0.95}
TRAINED_CONTEXT = 262_144
EFFORTS = ("none", "minimal", "low", "medium", "high", "xhigh", "ultra", "max")


@rule("openai/openai.go")
def well_formed_messages(mock, request):
    for message in request.messages:
        if message.get("content") is None and not calls(message):
            yield "invalid message content type: <nil>"
        for call in calls(message):
            try:
                json.loads(call["function"]["arguments"])
            except ValueError:
                yield "invalid tool call arguments"


@rule("openai/openai.go")
def effort_levels(mock, request):
    if (effort := request.body.get("reasoning_effort")) not in (None, *EFFORTS):
        yield f'invalid reasoning value: "{effort}"'


@rule("server/routes.go")
def thinks_only_if_able(mock, request):
    if request.body.get("reasoning_effort") not in (None, "none") and not mock.thinks:
        yield f'"{mock.name}" does not support thinking'


@rule("openai/openai.go", SILENT)
def sampling_is_the_models(mock, request):
    if not {"temperature", "top_p"} <= request.body.keys():
        yield "The temperature and top_p were set to 1.0, in place of the model's own."


@rule("server/prompt.go", SILENT)
def history_is_not_cut(mock, request):
    if (size := mock.prompt_tokens(request.body)) > mock.context:
        yield f"The oldest messages were dropped, to fit {size} tokens into {mock.context}."


class Ollama(SelfHosted):
    """`context` is what OLLAMA_CONTEXT_LENGTH sets. No request to /v1 can change it."""

    provider, template = "ollama", QWEN
    reasoning_field = "reasoning"
    own_rules = (well_formed_messages, effort_levels, thinks_only_if_able, sampling_is_the_models, history_is_not_cut)

    def __init__(self, model, *, thinks=True, **options):
        super().__init__(model, **options)
        self.name += ":latest"
        self.thinks = thinks
        self._loaded = []

    def page(self, request):
        match request.path:
            case "/api/ps":
                return {"models": self._loaded}
            case "/api/generate":
                self._loaded = [{"name": self.name, "model": self.name, "context_length": self.context}]
                return {"model": self.name, "done": True, "done_reason": "load"}
            case "/api/show":
                able = ["completion", "vision", "tools"]
                if self.thinks:
                    able.append("thinking")
                facts = {"general.architecture": "qwen35", "qwen35.context_length": TRAINED_CONTEXT}
                parameters = "\n".join(f"{name:<30} {value}" for name, value in SAMPLING.items())
                return {"capabilities": able, "model_info": facts, "parameters": parameters}
        return super().page(request)

    def template_error(self, message):
        return self.error(500, message)
