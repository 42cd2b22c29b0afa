"""A limit of cost covers every model that a build or a marathon pays for."""

import json

import pytest

from playproof.build.cost import CostMeter
from playproof.config.settings import Settings
from playproof.marathon.spending import Spend
from playproof.marathon.stopping import StopRules
from playproof.models.chat import AssistantMessage, Reply, Stop, Usage
from playproof.models.recording import ModelReplied
from playproof.runs.writer import start_run
from tests.building import GOOD_PAGE, rover_held_to
from tests.checking import playproof
from tests.judging import role_of
from tests.model_server import MODEL, ModelServer
from tests.paid_model import PAID, UNPRICED, charged, paid_server

DRAFTED = json.dumps({"game": True, "requirements": [{"id": "eat", "text": "The snake eats."}]})


@pytest.fixture(autouse=True)
def made_up_keys(monkeypatch):
    for name in ("OPENROUTER_API_KEY", "OPENAI_API_KEY"):
        monkeypatch.setenv(name, "made-up")


def test_the_totals_and_the_cap_count_the_drafter_and_the_decider(tmp_path):
    def model(request):
        return charged(1, DRAFTED if role_of(request) == "drafter" else "Now I will begin:")

    with paid_server(model) as server, paid_server(lambda _: charged(1, '{"mid_step": 1}')) as decider:
        words = ["--model", PAID, "--base-url", server.url, "--decider", PAID, "--decider-url", decider.url]
        done = playproof(tmp_path, "build", "snake", "--rules", "proofs,finished", "--max-cost", 3, *words, "--json")
    result = json.loads(done.stdout)
    figures = result["statistics"]
    assert (result["status"], figures["cost"], figures["calls"], figures["input_tokens"]) == ("cost_limit", 3, 3, 27000)
    assert {role: share["cost"] for role, share in figures["by_role"].items()} == dict.fromkeys(
        ["drafting", "building", "deciding"], 1
    )


@pytest.mark.parametrize("command", [["build"], ["marathon", "start"]])
@pytest.mark.parametrize("role", ["judge", "decider"])
def test_a_cap_is_refused_when_any_model_has_no_price(tmp_path, command, role):
    with ModelServer() as server, paid_server() as unpriced:
        other = {
            "judge": ["--judge", f"{UNPRICED}@{unpriced.url}"] if command == ["build"] else ["--judge", UNPRICED],
            "decider": ["--decider", UNPRICED, "--decider-url", unpriced.url],
        }[role]
        if role == "judge" and command != ["build"]:
            other += ["--judge-url", unpriced.url]
        model = ["--model", f"llamacpp/{MODEL}", "--base-url", server.url]
        done = playproof(tmp_path, *command, "snake", "--max-cost", 3, *model, *other)
    assert (done.returncode, server.requests, unpriced.requests) == (2, [], []), done.stderr
    assert "No price is known" in done.stderr and not (tmp_path / "runs").exists()


def test_a_judge_is_asked_nothing_once_the_cap_is_reached(tmp_path):
    with paid_server(lambda _: charged(2, f"```html\n{GOOD_PAGE}```")) as server:
        words = ["--model", PAID, "--base-url", server.url, "--judge", f"{PAID}@{server.url}", "--max-cost", 2]
        done = playproof(tmp_path, "build", *rover_held_to("platformer"), "--one-shot", *words)
    assert (done.returncode, len(server.requests)) == (0, 1), done.stderr
    assert "The build is incomplete" in done.stdout and "Past its limit of cost" in done.stdout


def test_the_agent_leaves_enough_for_its_proofs_to_be_confirmed(tmp_path):
    with start_run(tmp_path, "build", "test", Settings()) as run:
        meter = CostMeter(run, 10)
        for channel, cost in [("agent", 2), ("confirm/a#1", 1), ("confirm/a#2", 1.5), ("confirm/b#3", 1), ("agent", 3)]:
            usage = Usage(input_tokens=1, output_tokens=1, cost=cost)
            reply = Reply(message=AssistantMessage(text=""), stop=Stop.END, usage=usage, seconds=1, served_model=MODEL)
            run.log(ModelReplied(channel=channel, reply=reply))
        assert (meter.held_back(), meter.limit_reached()) == (5.5, False)
        assert CostMeter(run, 8.5).limit_reached()


def test_a_marathon_stops_within_a_round_that_reaches_its_cap(tmp_path):
    with paid_server(lambda _: charged(2, DRAFTED)) as server:
        words = ["snake", "--model", PAID, "--base-url", server.url, "--max-cost", 2, "--json"]
        result = json.loads(playproof(tmp_path, "marathon", "start", *words).stdout)
        assert (result["stopped"]["rule"], result["spent"]["cost"], result["rounds"]) == ("cost", 2, [])
        result = json.loads(playproof(tmp_path, "marathon", "resume", "--max-cost", 4, "--json").stdout)
    assert (result["stopped"]["rule"], result["spent"]["cost"], len(result["rounds"])) == ("cost", 4, 1)


def test_a_marathon_keeps_back_its_final_panel_and_a_reply_with_no_price_lifts_no_cap():
    rounds = [Spend(cost=None, known_cost=3, verifying_cost=2)]
    assert StopRules(max_cost=7.5).reached([0], rounds[0], rounds).rule == "cost"
    assert StopRules(max_cost=8).reached([0], rounds[0], rounds) is None
