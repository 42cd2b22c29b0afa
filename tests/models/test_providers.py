"""What a provider's row decides: where its key goes, what it costs, and how sampling is worded."""

import pytest

from playproof.errors import UsageError
from playproof.models.connect import open_model
from playproof.models.endpoint import locate
from tests.model_server import ModelServer, Raw, Say, chunk
from tests.models.samples import ask, refusal


def test_a_user_adds_a_provider_with_one_table(own_config, monkeypatch):
    monkeypatch.setenv("ACME_KEY", "secret")
    with ModelServer([Say("hi", input_tokens=3000, cached_tokens=1000, output_tokens=500)]) as server:
        (own_config / "providers.toml").write_text(
            f'[acme]\nurl = "{server.url}"\nkey_variable = "ACME_KEY"\nrefused = ["seed"]\n'
            "prices.scripted = { input = 2, cached_input = 1, output = 10 }\n"
        )
        with open_model("acme/scripted") as model:
            assert model.complete(ask(seed=1)).usage.cost == pytest.approx(0.01)
    (request,) = server.requests
    assert (request.headers["authorization"], "seed" in request.body, model.priced) == ("Bearer secret", False, True)
    assert locate("acme/scripted", "http://127.0.0.1:9/v1").key is None


def test_a_table_changes_only_the_keys_that_it_names_in_a_shipped_provider(own_config):
    (own_config / "providers.toml").write_text('[vllm]\nurl = "http://gpu:9000"\n')
    endpoint = locate("vllm/m")
    assert (endpoint.url, endpoint.provider.budget_fields) == ("http://gpu:9000/v1", ("thinking_token_budget",))


@pytest.mark.parametrize(
    ("text", "mend"),
    [
        ('[acme]\nurll = "http://a"', "Did you mean 'url'"),
        ('url = "http://a"', "outside any table"),
        ('[acme]\nwire = "grpc"', "chat/completions"),
        ('[acme]\nurl = "acme.example"', "Write it like http://"),
        ("[acme]", "--base-url"),
    ],
)
def test_a_bad_table_gets_its_mend(own_config, text, mend):
    (own_config / "providers.toml").write_text(text)
    with pytest.raises(UsageError, match=mend):
        locate("acme/m")


def test_a_gateway_that_wants_the_key_is_told_how_to_get_it(connect, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "secret")
    with pytest.raises(UsageError, match="set OPENAI_BASE_URL"):
        connect([refusal(401, "No key")], "openai/gpt-5")[0].complete(ask())


def test_any_other_server_needs_an_address_and_is_never_taken_to_be_free(connect):
    with pytest.raises(UsageError, match="--base-url"):
        locate("compatible/m")
    model, _ = connect(["hi"], "compatible/scripted")
    assert (model.priced, model.complete(ask()).usage.cost) == (False, None)


@pytest.mark.parametrize(
    ("host", "free"),
    [("127.0.0.1", True), ("192.168.1.4", True), ("gpu", True), ("gpu.local", True), ("api.example.com", False)],
)
def test_a_self_hosted_provider_is_free_only_on_a_private_network(host, free):
    assert locate("vllm/m", f"http://{host}:8000").free is free


def test_a_cost_that_the_server_states_is_believed_even_of_a_local_one(connect):
    usage = {"usage": {"prompt_tokens": 500, "completion_tokens": 5, "cost": 0.25}}
    model, _ = connect([Raw.events([chunk("stop", content="hi"), usage])], "vllm/scripted")
    assert model.complete(ask()).usage.cost == 0.25


def test_geminis_thinking_is_counted_though_only_its_total_holds_it(connect):
    usage = {"usage": {"prompt_tokens": 500, "completion_tokens": 5, "total_tokens": 1505}}
    model, _ = connect([Raw.events([chunk("stop", content="hi"), usage])], "gemini/gemini-2.5-pro")
    usage = model.complete(ask()).usage
    assert (usage.output_tokens, usage.cost > 0) == (1005, True)


@pytest.mark.parametrize(("name", "marked"), [("~anthropic/claude-opus-latest", True), ("qwen/qwen3", False)])
def test_every_claude_on_openrouter_gets_a_cache_marker(connect, name, marked):
    model, server = connect(["hi"], f"openrouter/{name}")
    model.complete(ask())
    assert ("cache_control" in server.requests[0].body) is marked


def test_ollama_is_sent_the_models_own_sampling_where_we_have_none(connect):
    shown = {"parameters": 'stop                           "<end>"\ntemperature                    0.6'}
    model, server = connect(["hi", "hi"], "ollama/scripted", pages={"/api/show": shown})
    model.complete(ask())
    model.complete(ask(temperature=0))
    assert [(sent.body["temperature"], sent.body["top_p"]) for sent in server.requests] == [(0.6, 0.9), (0, 0.9)]


@pytest.mark.parametrize(
    ("provider", "effort", "fields"),
    [
        ("llamacpp", "none", {"reasoning_budget_tokens": 0}),
        ("vllm", "high", {"thinking_token_budget": 8192}),
        ("ollama", "max", {"reasoning_effort": "max"}),
        ("gemini", "max", {"reasoning_effort": "high"}),
        ("compatible", "low", {"reasoning_effort": "low"}),
        ("openrouter", "xhigh", {"reasoning": {"effort": "xhigh"}}),
        ("openai", "minimal", {"reasoning": {"effort": "minimal"}}),
        ("anthropic", "medium", {"thinking": {"type": "enabled", "budget_tokens": 4096}}),
    ],
)
def test_each_server_gets_the_effort_in_its_own_words(connect, provider, effort, fields):
    model, server = connect(["hi"], f"{provider}/scripted")
    model.complete(ask(effort=effort))
    assert server.requests[0].body.items() >= fields.items()


def test_the_least_effort_that_claude_has_is_low_and_not_none(connect):
    entry = {"id": "m", "capabilities": {"thinking": {"types": {"adaptive": {"supported": True}}}}}
    model, server = connect(["hi"], "anthropic/m", pages={"/v1/models/m": entry})
    model.complete(ask(effort="minimal"))
    assert server.requests[0].body["output_config"] == {"effort": "low"}
