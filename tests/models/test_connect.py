import socket

import pytest

from playproof.config.providers import load_providers
from playproof.errors import HarnessError, UsageError
from playproof.models.connect import open_model
from playproof.models.endpoint import locate
from tests.model_server import ModelServer, Raw
from tests.models.samples import ask, captured, refusal

PROVIDERS = load_providers()
PAID = ["anthropic", "openai", "gemini", "openrouter"]
HOSTED_BY_PEOPLE = ["llamacpp", "vllm", "ollama", "lmstudio", "compatible"]


@pytest.mark.parametrize(
    ("spec", "url", "mend"),
    [
        ("qwen", None, "provider/name"),
        ("ollama/", None, "provider/name"),
        ("antropic/claude", None, "Did you mean 'anthropic'"),
        ("openai/gpt-5", None, "Set OPENAI_API_KEY"),
        ("anthropic/claude", "https://api.anthropic.com", "Set ANTHROPIC_API_KEY"),
        ("openrouter/a/b", None, "Set OPENROUTER_API_KEY"),
        ("vllm/m", "localhost:8000", "Write it like http://"),
        ("vllm/m", "http://localhost:port", "Write it like http://"),
        ("vllm/m", "http://me:hunter2@localhost/v1", "may not hold a password"),
        ("vllm/m", "http://localhost/v1?key=hunter2", "may not hold a password"),
    ],
)
def test_a_bad_name_or_address_gets_its_mend(spec, url, mend):
    with pytest.raises(UsageError, match=mend) as raised:
        locate(spec, url)
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize("path", ["", "/", "/v1", "/v1/", "/v1/chat/completions"])
def test_an_address_works_however_much_of_it_is_given(path):
    endpoint = locate("vllm/Qwen/Qwen3:8b", f"http://gpu:8000{path}")
    assert (endpoint.url, endpoint.model) == ("http://gpu:8000/v1", "Qwen/Qwen3:8b")


@pytest.mark.parametrize("name", PAID + HOSTED_BY_PEOPLE)
def test_a_base_url_gets_no_key_but_that_of_a_server_which_people_host_themselves(name, connect, monkeypatch):
    for each in PAID + HOSTED_BY_PEOPLE:
        monkeypatch.setenv(PROVIDERS[each].key_variable, f"secret-{each}")
    monkeypatch.setenv("OPENAI_ORG_ID", "secret-organisation")
    for variable in ("OPENAI_CUSTOM_HEADERS", "ANTHROPIC_CUSTOM_HEADERS"):
        monkeypatch.setenv(variable, "Authorization: secret-custom\nX-Gateway: secret-gateway")
    model, server = connect(["hi"], f"{name}/scripted")
    model.complete(ask())
    paid = name in PAID
    for request in server.lookups + server.requests:
        secrets = [value for value in request.headers.values() if "secret" in value]
        assert [value.removeprefix("Bearer ") for value in secrets] == ([] if paid else [f"secret-{name}"])


@pytest.mark.parametrize(("name", "header"), [("openai", "authorization"), ("anthropic", "x-api-key")])
def test_the_key_goes_to_the_address_that_the_user_paired_with_it(name, header, monkeypatch):
    with ModelServer([refusal(401, "Incorrect key: sk-1234")]) as server:
        monkeypatch.setenv(PROVIDERS[name].key_variable, "sk-1234\n")
        monkeypatch.setenv(PROVIDERS[name].url_variable, server.url.removesuffix("/v1"))
        with open_model(f"{name}/m") as model, pytest.raises(UsageError, match=r"\[key\]. Set \w+_API_KEY"):
            model.complete(ask())
    assert server.requests[0].headers[header].endswith("sk-1234")


def test_a_redirect_does_not_carry_the_request_elsewhere(connect):
    with ModelServer(["hi"]) as other:
        model, _ = connect([Raw(307, {"location": f"{other.url}/chat/completions"}, b"")])
        with pytest.raises(UsageError, match="--base-url"):
            model.complete(ask())
    assert other.requests == []


def test_a_server_that_is_down_fails_before_any_work():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(HarnessError, match="Check that it is running"):
            open_model("llamacpp/m", f"http://127.0.0.1:{deaf.getsockname()[1]}")


def test_a_web_page_is_not_taken_for_a_model_server(connect):
    with pytest.raises(UsageError, match="--base-url"):
        connect(pages={"/v1/models": Raw(200, {"content-type": "text/html"}, b"<html>")})


def test_a_misspelt_model_gets_the_nearest_one(connect):
    with pytest.raises(UsageError, match="Did you mean 'scripted'"):
        connect(spec="vllm/scriptd")


def test_a_server_that_is_loading_is_waited_for(connect):
    listing = Raw.json(200, {"data": [{"id": "real.gguf"}]})
    model, _ = connect(spec="llamacpp/any", pages={"/v1/models": [captured("loading_503_chat"), listing]})
    assert model.served_model == "real.gguf"


OLLAMA = {
    "/v1/models": {"data": [{"id": "m:latest"}]},
    "/api/show": {"capabilities": ["completion", "tools"]},
    "/api/ps": {"models": [{"name": "other", "context_length": 1}, {"name": "m:latest", "context_length": 4096}]},
}
OPENROUTER = {"id": "a/m", "context_length": 9000, "architecture": {"input_modalities": ["text"]}}


@pytest.mark.parametrize(
    ("spec", "pages", "context", "sees"),
    [
        (
            "llamacpp/m",
            {"/props": {"default_generation_settings": {"n_ctx": 8192}, "modalities": {"vision": False}}},
            8192,
            False,
        ),
        ("vllm/m", {"/v1/models": {"data": [{"id": "m", "max_model_len": 7000}]}}, 7000, True),
        ("ollama/m", OLLAMA, 4096, False),
        ("lmstudio/scripted", {"/api/v0/models/scripted": {"type": "vlm", "loaded_context_length": 5000}}, 5000, True),
        ("openrouter/a/m", {"/v1/models": {"data": [OPENROUTER]}}, 9000, False),
        ("anthropic/m", {"/v1/models": {"data": [{"id": "m", "max_input_tokens": 6000}]}}, 6000, True),
        ("anthropic/m", {"/v1/models": {"data": [{"id": "x.gguf", "owned_by": "llamacpp"}]}}, 131072, True),
        ("openai/gpt-5", {}, 400_000, True),
    ],
)
def test_the_context_size_is_read_and_not_guessed(connect, spec, pages, context, sees):
    model, server = connect(spec=spec, pages=pages)
    assert (model.context_tokens, model.sees, server.requests) == (context, sees, [])


def test_a_gateway_to_anthropic_is_addressed_as_its_sdk_would():
    assert locate("anthropic/m", "https://gateway.example/claude").url == "https://gateway.example/claude/v1"
