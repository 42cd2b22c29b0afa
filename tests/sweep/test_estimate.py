import json
import shlex
import subprocess
import threading
from unittest.mock import patch

import pytest

from playproof.config.settings import Settings
from playproof.models.endpoint import locate
from playproof.models.prices import cost_of
from playproof.runs.folder import Run
from playproof.sweep import working
from playproof.sweep.families import family_of
from tests.checking import COMMAND, playproof
from tests.model_server import MODEL, ModelServer
from tests.paid_model import UNPRICED
from tests.stored import unpack
from tests.sweeping import EPISODES, plan, swept, write

CLAUDE = "anthropic/claude-sonnet-4-5"
BUILDS = 'task = "platformer"\nagent = "one-shot"\n'


@pytest.fixture(autouse=True)
def keys(monkeypatch):
    """A dry run asks no server."""
    for provider in ("ANTHROPIC", "OPENAI"):
        monkeypatch.setenv(f"{provider}_API_KEY", "unused")


def test_paid_builds_with_no_cap_are_not_said_to_cost_nothing(tmp_path):
    text = f'{BUILDS}seeds = 75\nmodel = "{CLAUDE}"'
    printed = playproof(tmp_path, "sweep", write(tmp_path, text).name, "--dry-run").stdout.splitlines()
    assert printed[-2] == "It is likely to cost about $22.73, going by a guess at its tokens."
    assert printed[-1].startswith("Its cost has no limit.")
    unpriced = swept(tmp_path, text.replace(CLAUDE, UNPRICED), "--dry-run")
    assert (unpriced["unpriced"], unpriced["cost"], unpriced["jobs"][0]["likely"]["cost"]) == (75, None, None)
    assert "likely to stop" in swept(tmp_path, f"{text}\ntotal_cost = 5", "--dry-run")["warnings"][0]


def test_the_forecast_goes_by_earlier_runs(tmp_path):
    earlier = unpack(tmp_path / "runs")["one-shot"]
    log, text = earlier.path / "events.jsonl", f'{BUILDS}seeds = 1\nmodel = "{CLAUDE}"'
    entries = [json.loads(line) for line in log.read_text().splitlines()]
    [reply] = [entry["data"]["reply"] for entry in entries if entry["type"] == "model.replied"]
    reply["usage"] |= {"input_tokens": 500, "cached_tokens": 0, "output_tokens": 7000, "cost": 3}
    log.write_text("".join(json.dumps(entry) + "\n" for entry in entries))
    assert swept(tmp_path, text, "--dry-run")["jobs"][0]["likely"] == {
        "cost": cost_of(locate(CLAUDE), read=500, written=7000),
        "basis": "other models' earlier runs",
    }
    header = earlier.path / "run.json"
    header.write_text(header.read_text().replace(str(earlier.header.settings["model"]), CLAUDE))
    assert swept(tmp_path, text, "--dry-run")["jobs"][0]["likely"] == {"cost": 3, "basis": "this model's earlier runs"}


def test_a_panel_is_priced_and_seated_and_a_judge_of_an_entrants_family_is_named(tmp_path):
    panel = ("openai/gpt-5", "anthropic/claude-haiku-4-5")
    text = f'{BUILDS}seeds = 1\nmodel = "{CLAUDE}"\n[judge]\nmodel = "vllm/qwen"\npanel = {list(panel)}'
    estimate = swept(tmp_path, text, "--dry-run")
    [warning] = estimate["warnings"]
    assert f"claude-haiku-4-5 is of one family (Claude) with the entrant {CLAUDE}" in warning
    assert (estimate["jobs"][0]["judge"]["cost"] > 0, estimate["without_judge"]) == (True, True)
    with patch.object(working, "start_judge") as started:
        working._judge(unpack(tmp_path / "runs")["build"].path, plan(tmp_path, text).file.judge, None, Settings(), None)
    assert started.call_args.args[0].panel == panel


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("openai/o3", "openrouter/openai/gpt-oss-120b", True),
        ("gemini/gemini-3-pro", "llamacpp/gemma-3-27b", True),
        ("vllm/Qwen/Qwen3-Coder", "ollama/qwen2.5:7b", True),
        ("vllm/kimi-k2", "openrouter/moonshotai/Kimi-K2.5", True),
        ("llamacpp/qwen", "llamacpp/llama-3", False),
    ],
)
def test_a_family_goes_by_the_model_and_not_by_its_server(one, other, same):
    assert (family_of(one) == family_of(other)) is same


def test_ctrl_c_prints_a_command_that_goes_on(tmp_path):
    asked, stopped = threading.Event(), threading.Event()

    def answer(request):
        asked.set()
        stopped.wait(60)
        return "ACTION: wait 0.1"

    with ModelServer(answer) as server:
        write(tmp_path, f'{EPISODES}seeds = 1\nmodel = "vllm/{MODEL}"\nbase_url = "{server.url}"')
        command = [*COMMAND, "sweep", "grid.toml", "--runs", "my runs"]
        with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
            assert asked.wait(60)
            process.terminate()  # It acts as Ctrl-C does, which a background job ignores.
            told = process.communicate()[1].splitlines()[-1]
        stopped.set()
        assert told.startswith("Stopped. 0 of 1 jobs are done. To go on, run: playproof sweep")
        assert playproof(tmp_path, *shlex.split(told.partition("run: playproof")[2])).returncode == 0
    [run] = map(Run.open, tmp_path.glob("my runs/2*"))
    assert len(run.scores()) == 1
