import json
from functools import partial

import pytest

from playproof.decisions.deciders import RuleDecider
from playproof.decisions.log import Decisions
from playproof.decisions.questions import FINISHED, THINKING
from playproof.decisions.situation import Situation
from playproof.runs.writer import start_run
from tests.checking import playproof
from tests.model_server import ModelServer

CASE = '[[case]]\nquestion = "finished"\nreply = "Onwards to the mesher."\nright = ["mid_step"]\n'


@pytest.fixture
def decisions(tmp_path):
    return partial(playproof, tmp_path, "decisions")


def test_export_pairs_each_decision_with_its_own_outcome(decisions, tmp_path):
    with (
        start_run(tmp_path / "runs", "marathon", "test", Situation()) as parent,
        parent.child("build", "test", Situation()) as run,
    ):
        log = Decisions(RuleDecider(), run)
        log.outcome(FINISHED, "nothing was asked yet")
        log.ask(FINISHED, Situation(reply="Let me look."))
        log.ask(FINISHED, Situation(reply="Done."))
        log.ask(THINKING, Situation())
        log.outcome(FINISHED, "the gate failed")
    lines = [json.loads(line) for line in decisions("export").stdout.splitlines()]
    labels = [(question["label"], line["meta"]["outcome"]) for line in lines for question in line["questions"].values()]
    assert labels == [("mid_step", None), ("finished", "the gate failed"), ("high", None)]
    assert "Done." in lines[1]["state"]
    assert json.loads(decisions("export", parent.run.id, "--json").stdout) == lines


def test_eval_sets_a_decider_beside_the_rules_and_does_not_let_them_answer_for_it(decisions, tmp_path):
    (tmp_path / "mine.toml").write_text(CASE * 3)
    with ModelServer(["mid_step", "finished", "No idea."]) as server:
        done = decisions(
            "eval", "--decider", "llamacpp/m", "--decider-url", server.url, "--cases", "mine.toml", "--json"
        )
    found = [(row["decider"], row["part"], row["right"], row["unanswered"]) for row in json.loads(done.stdout)]
    assert found == [("rules", "mine", 0, 0), ("llamacpp/m", "mine", 1, 1)]


def test_eval_reports_the_held_out_part_apart(decisions):
    printed = decisions("eval").stdout
    assert "rules on development: " in printed
    assert "rules on held-out: " in printed


@pytest.mark.parametrize(
    ("arguments", "text", "mend"),
    [
        (["export"], "", "No decisions are logged"),
        (["export", "nowhere"], "", "is not a run"),
        (["eval", "--cases", "mine.toml"], CASE.replace("mid_step", "midstep"), "Did you mean 'mid_step'"),
        (["eval", "--cases", "mine.toml"], CASE.replace('"finished"', '"finish"'), "Did you mean 'finished'"),
    ],
)
def test_bad_input_exits_2_with_its_mend(decisions, tmp_path, arguments, text, mend):
    (tmp_path / "mine.toml").write_text(text)
    done = decisions(*arguments)
    assert (done.returncode, mend in done.stderr, done.stdout) == (2, True, "")
