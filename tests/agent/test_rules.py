"""Each switch changes what happens, and leaving it off undoes that. Those that need play are tested with the gate."""

import pytest

from playproof.agent.events import Compacted, Recovered
from playproof.agent.rules import Rule, choose_rules
from playproof.decisions.log import DecisionMade
from playproof.errors import UsageError
from tests.building import DONE, call, run_build, shell, write

on_and_off = pytest.mark.parametrize("on", [True, False])


def switched(rule, on):
    return rule if on else "none"


def system(built):
    return built.requests[0].messages[0]["content"]


def test_switches_are_chosen_by_name():
    assert set(Rule) - set(choose_rules(["all"], ["gate", "plan"])) == {Rule.GATE, Rule.PLAN}
    with pytest.raises(UsageError, match="Did you mean 'stand-in'"):
        choose_rules(["all"], ["standin"])


def test_with_no_rules_the_loop_is_bare(tmp_path):
    built = run_build(tmp_path, [])
    assert built.requests[0].tools == ["shell", "job", "read", "write", "edit"]
    assert len(built.requests) == 1
    assert not built.run.events(DecisionMade)


@on_and_off
def test_plan_asks_for_a_test_plan_and_keeps_the_list(tmp_path, on):
    built = run_build(tmp_path, [call("todo", items=["[x] sky", "- [ ] sea"])], switched("plan", on))
    assert ("test plan" in system(built)) is on
    assert (built.results[0] == "1 of 2 items are open. You have given no test_plan yet.") is on


@on_and_off
def test_syntax_reports_a_broken_file_however_it_was_written(tmp_path, on):
    script = [write("a.js", "let a = ;"), shell("echo '{' > b.json"), write("a.js", "let a;")]
    results = run_build(tmp_path, script, switched("syntax", on)).results
    assert ["Syntax error" in result for result in results] == [on, on, False]


@on_and_off
def test_stand_in_is_in_the_brief_and_in_the_review(tmp_path, on):
    built = run_build(tmp_path, [], "review", switched("stand-in", on))
    assert ("stand-in proves nothing" in system(built)) is on
    assert ("a stub, a mock" in built.requests[1].last_text) is on


@on_and_off
def test_review_sends_the_model_back_once(tmp_path, on):
    built = run_build(tmp_path, [DONE, write("late.txt", "x")], switched("review", on))
    assert (built.workspace / "late.txt").exists() is on
    assert len(built.told("review")) == on


@on_and_off
def test_draft_first_says_so_while_nothing_runs(tmp_path, on):
    built = run_build(tmp_path, [write(f"{n}.js", "") for n in range(8)], switched("draft-first", on))
    assert ("Draft first" in system(built)) is on
    assert ("Nothing runs yet" in built.requests[-1].last_text) is on


@on_and_off
def test_time_left_is_told_as_the_budget_runs_down(tmp_path, on):
    built = run_build(tmp_path, [write(f"{n}.js", "") for n in range(5)], switched("time-left", on), turns=5)
    assert ("5 turns" in built.requests[0].last_text) is on
    assert ("Start nothing new" in built.requests[-1].last_text) is on


@on_and_off
def test_guard_breaks_into_a_loop(tmp_path, on):
    built = run_build(tmp_path, [shell("ls")] * 3, switched("guard", on))
    assert ("The same call (shell ls)" in built.requests[-1].last_text) is on


@on_and_off
def test_thinking_puts_the_chosen_budget_on_each_request(tmp_path, on):
    built = run_build(tmp_path, [shell("ls")], switched("thinking", on), decider="fixed:low")
    assert [request.body.get("reasoning_budget_tokens") for request in built.requests] == [2048 if on else None] * 2


@on_and_off
def test_finished_nudges_a_model_that_announces_a_step_and_stops(tmp_path, on):
    built = run_build(tmp_path, ["Now let me write the renderer:", write("a.js", "")], switched("finished", on))
    assert (built.workspace / "a.js").exists() is on


@on_and_off
def test_progress_notices_one_failure_met_by_different_calls(tmp_path, on):
    script = [shell(f"echo no such block; exit 1 # try {n}") for n in range(5)]
    assert bool(run_build(tmp_path, script, switched("progress", on)).told("recovery")) is on


@on_and_off
def test_recovery_climbs_to_a_fresh_context_and_then_stops(tmp_path, on):
    built = run_build(tmp_path, lambda _: shell("ls"), "guard", switched("recovery", on), turns=20)
    tried = {recovered.how for recovered in built.run.events(Recovered)}
    assert tried == ({"reorient", "fresh_context", "stop"} if on else {"reorient"})
    assert bool(built.run.events(Compacted)) is on
    assert built.handed.outcome == ("stuck" if on else "turn_limit")


@pytest.mark.parametrize(
    ("rule", "minutes", "rounds"), [("another-round", 60, 1), ("none", 60, 0), ("another-round", 1, 0)]
)
def test_another_round_is_played_only_with_time_for_it(tmp_path, rule, minutes, rounds):
    built = run_build(tmp_path, [write("a.js", "")], rule, minutes=minutes)
    assert len(built.told("round")) == rounds
    assert built.handed.outcome == "finished"
