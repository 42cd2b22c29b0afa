"""llama-server, vLLM, LM Studio and any other server of Chat Completions, each with a strict chat template."""

import json

from tests.model_server import Raw, overflow
from tests.providers.chat import ChatMock, calls
from tests.providers.mock import pictures, rule
from tests.providers.templates import DEEPSEEK, MISTRAL, MISTRAL_LIBRARY, QWEN, Template

CAPTURED = "a reply captured from llama-server, build 9222"
LM_STUDIO_REPORTS = "github.com/lmstudio-ai/lmstudio-bug-tracker/issues"


class SelfHosted(ChatMock):
    template: Template
    own_rules = ()

    def __init__(self, model, *, template=None, **options):
        super().__init__(model, **options)
        self.template = template or self.template
        self.name = self.template.model
        self.rules = (*self.own_rules, *self.template.rules)

    def refuse(self, broken, message, request):
        if broken in self.template.rules:
            return self.template_error(message)
        return self.error(broken.status, message)

    def template_error(self, message):
        return self.error(400, message)


@rule(CAPTURED, 500)
def arguments_are_json(mock, request):
    for call in (call for message in request.messages for call in calls(message)):
        try:
            json.loads(call["function"]["arguments"])
        except ValueError as error:
            yield f"Failed to parse tool call arguments as JSON: {error}"


class LlamaCpp(SelfHosted):
    @rule(CAPTURED)
    def context_size(self, request):
        if (size := self.prompt_tokens(request.body)) >= self.context:
            yield f"request ({size} tokens) exceeds the available context size ({self.context} tokens)"

    provider, template = "llamacpp", MISTRAL
    own_rules = (arguments_are_json, context_size)

    def entry(self):
        return super().entry() | {"owned_by": "llamacpp"}

    def page(self, request):
        if request.path != "/props":
            return super().page(request)
        return {
            "default_generation_settings": {"n_ctx": self.context},
            "chat_template_caps": {"supports_tools": self.template.takes_tools},
            "modalities": {"vision": True},
        }

    def refuse(self, broken, message, request):
        if broken is self.context_size:
            return overflow(self.prompt_tokens(request.body), self.context)
        return super().refuse(broken, message, request)

    def error(self, status, message):
        kind = "server_error" if status == 500 else "invalid_request_error"
        return Raw.json(status, {"error": {"code": status, "message": message, "type": kind}})

    def template_error(self, message):
        return self.error(500, f"Jinja Exception: {message}")


@rule("github.com/vllm-project/vllm/issues/17092")
def picture_cap(mock, request):
    if len(pictures(request.messages)) > mock.most_pictures:
        yield f"At most {mock.most_pictures} image(s) may be provided in one request."


class Vllm(SelfHosted):
    @rule("github.com/vllm-project/vllm/issues/42474")
    def context_size(self, request):
        size, asked = self.prompt_tokens(request.body), self.longest_reply(request.body) or 0
        if size + asked > self.context:
            yield (
                f"This model's maximum context length is {self.context} tokens. However, you requested {asked} output "
                f"tokens and your prompt contains at least {size} input tokens, for a total of at least {size + asked} "
                "tokens."
            )

    provider, template = "vllm", MISTRAL_LIBRARY
    reasoning_field = "reasoning"
    own_rules = (picture_cap, context_size)

    def __init__(self, model, *, most_pictures=5, **options):
        super().__init__(model, **options)
        self.most_pictures = most_pictures

    def entry(self):
        return super().entry() | {"owned_by": "vllm", "max_model_len": self.context}

    def error(self, status, message):
        return Raw.json(status, {"object": "error", "message": message, "type": "BadRequestError", "code": status})

    def call_id(self):
        return self.new_id(length=9) if self.template is MISTRAL_LIBRARY else self.new_id("chatcmpl-tool-")


class LmStudio(SelfHosted):
    """Its pages follow github.com/lmstudio-ai/docs, 1_developer/2_rest."""

    @rule(f"{LM_STUDIO_REPORTS}/546")
    def context_size(self, request):
        if (size := self.prompt_tokens(request.body)) > self.context:
            yield (
                f"Trying to keep the first {size} tokens when context the overflows. However, the model is loaded with "
                f"context length of only {self.context} tokens, which is not enough. Try to load the model with a "
                "larger context length, or provide a shorter input"
            )

    provider, template = "lmstudio", QWEN
    own_rules = (context_size,)

    def page(self, request):
        largest = {"max_context_length": 262144}
        if request.path == f"/api/v0/models/{self.name}":
            return self.entry() | largest | {"type": "vlm", "state": "loaded", "loaded_context_length": self.context}
        if request.path == "/api/v1/models":
            loaded = [{"id": self.name, "config": {"context_length": self.context}}]
            able = {"vision": True, "trained_for_tool_use": self.template.takes_tools}
            return {
                "models": [
                    {"type": "llm", "key": self.name, "loaded_instances": loaded, "capabilities": able} | largest
                ]
            }
        return super().page(request)

    def error(self, status, message):
        return Raw.json(status, {"error": message})

    def template_error(self, message):
        return self.error(400, f'Error rendering prompt with jinja template: "{message}".')


class Compatible(SelfHosted):
    """A server that says nothing of itself but the name of its model."""

    @rule("github.com/vllm-project/vllm/issues/20409")
    def context_size(self, request):
        size, asked = self.prompt_tokens(request.body), self.longest_reply(request.body) or 0
        if size + asked > self.context:
            yield (
                f"This model's maximum context length is {self.context} tokens. However, you requested {size + asked} "
                f"tokens ({size} in the messages, {asked} in the completion)."
            )

    provider, template = "compatible", DEEPSEEK
    own_rules = (context_size,)
