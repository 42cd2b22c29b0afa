from itertools import pairwise

import pytest

from playproof.agent.events import Compacted
from playproof.agent.rules import Rule
from playproof.errors import HarnessError
from playproof.runs import inbox
from playproof.runs.folder import Run
from tests.building import DONE, call, run_build, shell, write
from tests.model_server import Call, Say, overflow

NOTES = call("todo", items="[ ] tame the wolf", test_plan="walk to the sea")


def noisy(n):
    return shell(f"seq {n}000 {n}300")


def leave_a_message(folder, text):
    inbox.leave(Run.open(next((folder / "runs").iterdir())), text)


def test_the_turn_limit_still_runs_the_last_reply(tmp_path):
    built = run_build(tmp_path, lambda request: write(f"{request.number}.txt", "x"), turns=3)
    assert (built.handed.outcome, len(built.requests)) == ("turn_limit", 3)
    assert (built.workspace / "2.txt").exists()


@pytest.mark.parametrize("slow", [Say("Thinking", stall=60), shell("sleep 60")])
def test_the_time_limit_cuts_into_a_slow_reply_or_command(tmp_path, slow):
    built = run_build(tmp_path, lambda _: slow, minutes=0.02)
    assert built.handed.outcome == "time_limit"
    assert built.run.last_entry().seconds < 30


def test_the_cost_limit_ends_the_run(tmp_path):
    dear = Say(calls=[Call("shell", {"command": "true"})], output_tokens=100_000)
    built = run_build(tmp_path, lambda _: dear, model="anthropic/claude-sonnet-4-5", cost=2)
    assert (built.handed.outcome, len(built.requests)) == ("cost_limit", 2)


@pytest.mark.parametrize("reply", [Say(reasoning="I will design it all", cut_off=True), Say(reasoning="Hm.")])
def test_a_reply_with_only_thinking_is_never_taken_as_finished(tmp_path, reply):
    built = run_build(tmp_path, lambda _: reply)
    assert (built.handed.outcome, len(built.told("nudge"))) == ("stuck", 5)


def test_history_only_grows_between_compactions_which_keep_what_matters(tmp_path):
    def model(request):
        if request.number == 1:
            leave_a_message(tmp_path, "Make the sky green.")
        return NOTES if request.number == 0 else noisy(request.number) if request.number < 30 else DONE

    built = run_build(tmp_path, model, *(set(Rule) - {Rule.PROOFS}), window=8192, turns=31)
    rewritten = [
        after for before, after in pairwise(built.requests) if after.messages[: len(before.messages)] != before.messages
    ]
    assert len(rewritten) == len(built.run.events(Compacted)) >= 2
    assert max(len(request.raw) // 4 for request in built.requests) < 0.8 * 8192
    for request in rewritten:
        for kept in ("Make a game.", "tame the wolf", "walk to the sea", "Make the sky green."):
            assert kept in request.messages[1]["content"]
        assert request.messages[2]["role"] == "assistant"


def test_the_servers_count_beats_our_estimate(tmp_path):
    def model(request):
        return Say(calls=noisy(request.number + 1).calls, input_tokens=len(request.raw))

    built = run_build(tmp_path, model, window=20_000, turns=16)
    assert built.run.events(Compacted)
    assert max(len(request.raw) for request in built.requests) < 20_000


def test_an_overflow_is_compacted_and_never_sent_again(tmp_path):
    built = run_build(tmp_path, [*map(noisy, range(1, 9)), overflow(6010, 4096)])
    refused, retried = built.requests[-2:]
    assert len(retried.raw) < len(refused.raw) / 2
    assert built.handed.outcome == "finished"


def test_a_context_too_small_for_the_task_is_our_fault_and_no_score(tmp_path):
    with pytest.raises(HarnessError, match="cannot hold the task"):
        run_build(tmp_path, lambda _: overflow(1500, 1024))
    assert not Run.open(next((tmp_path / "runs").iterdir())).scores()


def test_a_message_that_arrives_as_the_model_finishes_is_still_heard_once(tmp_path):
    def model(request):
        if request.number == 0:
            leave_a_message(tmp_path, "Add a moon.")
        return DONE

    built = run_build(tmp_path, model)
    assert [request.last_text for request in built.requests[1:]] == ["Add a moon."]
    assert built.run.scores()[0].era.facts["steered"]
