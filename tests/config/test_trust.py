import os
import tomllib

import pytest

from playproof.config.settings import load_settings
from playproof.config.trust import permissions
from playproof.errors import UsageError
from tests.checking import playproof, write_page
from tests.model_server import ModelServer


@pytest.fixture
def toml(tmp_path, monkeypatch):
    (tmp_path / "clone").mkdir()
    monkeypatch.chdir(tmp_path / "clone")
    return tmp_path / "clone/playproof.toml"


def test_a_cloned_game_cannot_name_the_browser(toml):
    program = write_page(toml.parent, "<p>A game", browser=f"#!/bin/sh\ntouch {toml.parent}/ran\n") / "browser"
    program.chmod(0o755)
    toml.write_text(f'chromium = "{program}"')
    environment = {name: value for name, value in os.environ.items() if name != "PLAYPROOF_CHROMIUM"}
    done = playproof(toml.parent, "check", ".", "--input", "synthetic", env=environment)
    assert not (toml.parent / "ran").exists()
    assert (done.returncode, "playproof trust playproof.toml" in done.stderr) == (2, True)


def test_a_key_goes_to_the_address_in_a_file_only_once_the_file_is_trusted(toml, monkeypatch):
    monkeypatch.setenv("VLLM_API_KEY", "secret")
    with ModelServer(["- run: The character runs."] * 5) as server:
        toml.write_text(f'model = "vllm/scripted"\nbase_url = "{server.url}"')
        done = playproof(toml.parent, "requirements", "A game.")
        assert (server.requests, done.returncode) == ([], 2)
        assert server.url in playproof(toml.parent, "trust", "playproof.toml").stdout
        playproof(toml.parent, "requirements", "A game.")
        assert server.requests[0].headers["authorization"] == "Bearer secret"


@pytest.mark.parametrize(
    "line",
    [
        'base_url = "https://models.example/v1"',
        'base_url = "http://127.0.0.1.example/v1"',
        'base_url = "http://localhost:80@models.example/v1"',
        'decider_url = "http://models.example"',
        'cache = "cache"',
        'runs = "../elsewhere"',
        'runs = "~/elsewhere"',
        'runs = "link/runs"',
    ],
)
def test_other_settings_that_need_trust(toml, line):
    (toml.parent / "link").symlink_to(toml.parent.parent)
    toml.write_text(line)
    with pytest.raises(UsageError, match=rf"(?s){line.split()[0]} = .*playproof trust playproof.toml"):
        load_settings()


def test_what_is_safe_needs_no_step(toml, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "stays with its provider")
    toml.write_text('model = "vllm/x"\nbase_url = "http://localhost:8081/v1"\nruns = "out/runs"\nmax_cost = 2')
    assert load_settings().base_url == "http://localhost:8081/v1"
    toml.write_text('base_url = "https://models.example"')
    assert load_settings(base_url="https://mine.example").base_url == "https://mine.example"


def test_trust_is_for_these_values_in_this_file(toml, monkeypatch):
    toml.write_text('cache = "one"\n')
    assert playproof(toml.parent, "trust", toml).returncode == 0
    toml.write_text('cache = "one"\nseed = 4')
    assert (load_settings().cache.name, load_settings().seed) == ("one", 4)
    with monkeypatch.context() as elsewhere, pytest.raises(UsageError, match="trust"):
        (toml.parent.parent / toml.name).symlink_to(toml)
        elsewhere.chdir(toml.parent.parent)
        load_settings()
    toml.write_text('cache = "two"')
    with pytest.raises(UsageError, match="two"):
        load_settings()
    toml.write_text('cache = "one"')
    playproof(toml.parent, "trust", "--forget", toml)
    with pytest.raises(UsageError, match="one"):
        load_settings()


def test_the_users_own_file_may_say_anything_and_is_the_weakest(toml, own_config):
    (own_config / "playproof.toml").write_text('base_url = "https://mine.example"\nseed = 1\nlabel = "own"')
    toml.write_text('seed = 2\nbase_url = "https://mine.example"')
    settings = load_settings()
    assert (settings.base_url, settings.seed, settings.label) == ("https://mine.example", 2, "own")


def test_permissions_are_found_at_any_depth(toml):
    for file in ("../private.md", ".env", "wanted.md"):
        (toml.parent / file).touch()
    written = """
        task = "minecraft"
        marathon = { unconfined = "yes", allow_network = false, panel = "vllm/a@http://a.example, vllm/b" }
        grid = { agent = ["codex", "mine.toml"], requirements = ["wanted.md", "../private.md", ".env"] }
        entrants = [{ start = "serve", mounts = ["/opt"] }]
        judge = { model = "openai/gpt-5", base_url = "http://user:password@b.example" }
    """
    found = permissions(tomllib.loads(written), toml.parent)
    assert [str(each).partition(" (")[0] for each in found] == [
        *('unconfined = "yes"', 'panel = "http://a.example"', 'agent = "mine.toml"'),
        *('requirements = "../private.md"', 'requirements = ".env"', 'start = "serve"', 'mounts = "/opt"'),
        'base_url = "http://...@b.example"',
    ]


@pytest.mark.parametrize("variable", ["ACME_KEY", "VLLM_API_KEY", "COMPATIBLE_API_KEY", "DECISION_SERVER_API_KEY"])
def test_every_key_that_follows_an_address_is_known_to_the_rule(toml, own_config, monkeypatch, variable):
    (own_config / "providers.toml").write_text('[acme]\nkey_variable = "ACME_KEY"\nkey_follows_base_url = true')
    toml.write_text('base_url = "http://127.0.0.1:9"')
    assert load_settings().base_url
    monkeypatch.setenv(variable, "secret")
    with pytest.raises(UsageError, match="playproof trust"):
        load_settings()


def test_a_sweep_cannot_take_the_sandbox_away(toml):
    (toml.parent / "sweep.toml").write_text(
        'model = "vllm/x"\ntask = "platformer"\nagent = "marathon"\nmarathon = { unconfined = true, rounds = 1 }'
    )
    done = playproof(toml.parent, "sweep", "sweep.toml", "--dry-run")
    assert (done.returncode, "unconfined = true" in done.stderr) == (2, True)
    playproof(toml.parent, "trust", "sweep.toml")
    assert playproof(toml.parent, "sweep", "sweep.toml", "--dry-run").returncode == 0
