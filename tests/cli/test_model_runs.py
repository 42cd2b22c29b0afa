"""What becomes of a whole run when its model refuses, its server fails, or it is resumed with other settings."""

import json

import pytest

from playproof.errors import HarnessError
from playproof.judge.request import ModelChoice
from playproof.models.chat import Sampling
from playproof.runs.folder import Run
from tests import checking
from tests.building import run_build, shell
from tests.model_server import ModelServer, Raw, Say, chunk
from tests.models.samples import refusal
from tests.playing import DEPOT

REFUSED = Raw.events([chunk("content_filter")])
WAIT = "ACTION: wait 1"
EPISODE = ("play", DEPOT, "--no-monsters", "--no-tools", "--decisions", "2")


def playproof(folder, *arguments):
    return checking.playproof(folder, *arguments, "--json")


def only_run(folder):
    (path,) = (path.parent for path in folder.glob("runs/*/run.json"))
    return Run.open(path)


@pytest.mark.parametrize("one_shot", [True, False])
def test_a_server_that_never_answers_is_no_score_and_costs_the_build_no_time(tmp_path, one_shot):
    with pytest.raises(HarnessError, match="nothing was scored"):
        run_build(tmp_path, lambda _: Say(delay=60), minutes=0.08, one_shot=one_shot)
    run = only_run(tmp_path)
    *_, asked, ended = run.entries()
    assert (run.scores(), run.ending().status, ended.seconds - asked.seconds < 1) == ([], "fault", True)


def test_a_server_that_falls_silent_for_the_rest_of_the_time_is_no_score(tmp_path):
    with pytest.raises(HarnessError, match="nothing was scored"):
        run_build(tmp_path, [shell("true"), Say(delay=60)], minutes=0.12)
    assert only_run(tmp_path).scores() == []


@pytest.mark.parametrize("one_shot", [True, False])
def test_a_refusal_ends_a_build_as_refused(tmp_path, one_shot):
    built = run_build(tmp_path, lambda _: REFUSED, one_shot=one_shot)
    assert (built.handed.outcome, len(built.requests)) == ("refused", 1)


def test_a_call_that_the_server_could_not_parse_is_explained_to_the_model(tmp_path):
    built = run_build(tmp_path, [refusal(500, "error parsing tool call: raw='{'")], model="ollama/scripted")
    assert "could not read your tool call" in built.requests[1].last_text


@pytest.mark.parametrize(("model", "levels"), [("llamacpp/any", 2), ("openai/gpt-5", 1), ("anthropic/m", 1)])
def test_the_thinking_level_changes_only_where_the_prompt_cache_outlives_that(tmp_path, model, levels):
    built = run_build(tmp_path, [shell("true"), shell("echo")], "thinking", model=model)
    fields = ("reasoning_budget_tokens", "reasoning", "thinking")
    assert len({str([sent.body.get(field) for field in fields]) for sent in built.requests}) == levels


def test_an_effort_outranks_the_decider_and_is_a_fact_of_the_entrant(tmp_path):
    built = run_build(tmp_path, [shell("true")], "thinking", sampling=Sampling(effort="medium"))
    assert [sent.body["reasoning_budget_tokens"] for sent in built.requests] == [4096, 4096]
    entrant = built.run.scores()[-1].entrant
    assert (entrant.facts["sampling"], "effort medium" in entrant.name) == ({"effort": "medium"}, True)


def test_sampling_that_the_server_refused_is_not_recorded_as_used(tmp_path):
    script = [refusal(400, "Unsupported parameter: 'temperature'")]
    built = run_build(tmp_path, script, sampling=Sampling(temperature=0.2, top_p=0.5))
    assert built.run.scores()[-1].entrant.facts["sampling"] == {"top_p": 0.5}


def test_a_build_does_not_start_in_the_context_that_ollama_gives_unasked(tmp_path):
    pages = {"/api/ps": {"models": [{"name": "scripted", "context_length": 4096}]}}
    with ModelServer(pages=pages) as server:
        done = playproof(tmp_path, "build", "A game", "--model", "ollama/scripted", "--base-url", server.url)
    assert (done.returncode, "OLLAMA_CONTEXT_LENGTH" in done.stderr, server.requests) == (2, True, [])


@pytest.mark.parametrize(
    ("flags", "mend"),
    [
        (("--one-shot", "--decider", "fixed:low"), "give --effort"),
        (("--effort", "low", "--decider", "fixed:high"), "Leave one out"),
        (("--effort", "hard"), "'medium'"),
    ],
)
def test_a_setting_of_thinking_that_would_be_ignored_is_refused(tmp_path, flags, mend):
    done = playproof(tmp_path, "build", "A game", "--model", "llamacpp/any", *flags)
    assert (done.returncode, mend in done.stderr) == (2, True), done.stderr


def test_a_refusal_ends_an_episode_as_refused_and_that_verifies(tmp_path):
    with ModelServer([WAIT, REFUSED]) as server:
        done = playproof(tmp_path, *EPISODE, "--model", "llamacpp/any", "--base-url", server.url, "--effort", "low")
    result = json.loads(done.stdout)
    assert (result["ending"], result["decisions"]) == ("refused", 1)
    assert server.requests[0].body["reasoning_budget_tokens"] == 2048
    verified = playproof(tmp_path, "verify", result["run"])
    assert (verified.returncode, [each["holds"] for each in json.loads(verified.stdout)]) == (0, [True])


def test_resume_takes_a_lower_max_tokens_to_get_past_a_402_and_records_it(tmp_path):
    def route(request):
        return WAIT if request.body.get("max_tokens", 32000) <= 900 else refusal(402, "You can only afford 900.")

    with ModelServer(route) as server:
        stopped = playproof(tmp_path, *EPISODE, "--model", "openrouter/a/m", "--base-url", server.url)
        assert (stopped.returncode, "--max-tokens" in stopped.stderr) == (3, True)
        resumed = playproof(tmp_path, "resume", only_run(tmp_path).id, "--max-tokens", "900")
    assert resumed.returncode == 0, resumed.stderr
    assert only_run(tmp_path).scores()[-1].entrant.facts["sampling"] == {"max_tokens": 900}


@pytest.mark.parametrize(
    ("builder_url", "judge", "judge_url", "moves"),
    [
        (None, "vllm/other", None, True),
        (None, "anthropic/claude", None, False),
        ("http://old", "vllm/other", "http://old", True),
        ("http://old", "vllm/other", "http://own", False),
        ("http://old", "vllm/other", None, False),
    ],
)
def test_a_new_address_moves_only_the_judges_that_shared_the_old_one(builder_url, judge, judge_url, moves):
    builder = ModelChoice(model="vllm/m", base_url=builder_url)
    moved = ModelChoice(model=judge, base_url=judge_url).moved_with(builder, "http://new")
    assert moved.base_url == ("http://new" if moves else judge_url)
