from contextlib import ExitStack, closing

import pytest

from playproof.decisions.deciders import open_decider
from playproof.decisions.log import FAILURES_BEFORE_REST, REST_DECISIONS, DecisionMade, Decisions
from playproof.decisions.questions import FINISHED, RECOVERY, THINKING, Recovery, ReplyEnding, ThinkingLevel
from playproof.decisions.situation import Situation
from playproof.errors import HarnessError, UsageError
from playproof.models.recording import rebuild_requests
from playproof.runs.writer import start_run
from tests.model_server import ModelServer, Raw, Say

# The rules call this mid-step, so a decider that says "finished" can be told from them.
ANNOUNCES = Situation(reply="Now I'll write the mesher.")


def verdict(question, wrap=False, **probabilities):
    reply = {
        "model": "kev",
        "answers": {question: {"type": "choice", "probabilities": probabilities, "confidence": 0.1}},
    }
    return Raw.json(200, {"result": reply} if wrap else reply)


AWAKE = verdict("thinking", low=1)


@pytest.fixture
def deciding(tmp_path):
    with ExitStack() as stack:

        def deciding(spec, script=(), seconds=10):
            server = stack.enter_context(ModelServer(script))
            decider = stack.enter_context(closing(open_decider(spec, server.url)))
            run = stack.enter_context(start_run(tmp_path, "build", "test", Situation()))
            return Decisions(decider, run, seconds), server, run.run

        yield deciding


def test_a_fixed_level_fixes_only_the_thinking(deciding):
    decisions, _, _ = deciding("fixed:minimal")
    assert (decisions.ask(THINKING, ANNOUNCES).tokens, decisions.ask(FINISHED, ANNOUNCES)) == (
        512,
        ReplyEnding.MID_STEP,
    )
    assert deciding("rules")[0].ask(THINKING, ANNOUNCES) is ThinkingLevel.HIGH


@pytest.mark.parametrize(
    ("reply", "probabilities"),
    [
        ('```json\n{"finished": 60, "mid_step": 20, "other": 20}\n```', {"finished": 0.75, "mid_step": 0.25}),
        ("Finished.", {"finished": 1, "mid_step": 0}),
        ('{"answer": "finished"}', {"finished": 1, "mid_step": 0}),
    ],
)
def test_a_chat_model_decides_and_its_request_is_kept(deciding, reply, probabilities):
    decisions, server, run = deciding("llamacpp/small", [reply])
    assert decisions.ask(FINISHED, ANNOUNCES) is ReplyEnding.FINISHED
    (made,) = run.events(DecisionMade)
    assert (made.probabilities, made.decider, made.fallback) == (probabilities, "llamacpp/small", None)
    assert ANNOUNCES.reply in server.requests[0].last_text
    assert list(rebuild_requests(run)) == [server.requests[0].raw]


@pytest.mark.parametrize("wrap", [False, True])
def test_a_decision_server_decides(deciding, monkeypatch, wrap):
    monkeypatch.setenv("DECISION_SERVER_API_KEY", "key")
    decisions, server, run = deciding("server:kev", [AWAKE, verdict("finished", wrap, finished=0.7, mid_step=0.3)])
    assert decisions.ask(FINISHED, ANNOUNCES) is ReplyEnding.FINISHED
    sent, (made,) = server.requests[1], run.events(DecisionMade)
    assert (sent.path, sent.headers["authorization"], sent.body["model"]) == ("/v1/systemone", "Bearer key", "kev")
    assert sent.body["questions"]["finished"]["criteria"] == FINISHED.criteria
    assert (made.state, made.probabilities) == (sent.body["state"], {"finished": 0.7, "mid_step": 0.3})
    assert made.seconds > 0


def test_an_option_that_is_not_open_is_never_chosen(deciding):
    decisions, server, _ = deciding("server:kev", [AWAKE, *[verdict("recovery", roll_back=0.9, stop=0.1)] * 2])
    assert decisions.ask(RECOVERY, Situation()) is Recovery.STOP
    assert "roll_back" not in server.requests[1].body["questions"]["recovery"]["criteria"]
    assert decisions.ask(RECOVERY, Situation(can_roll_back=True)) is Recovery.ROLL_BACK


@pytest.mark.parametrize(
    ("spec", "script"),
    [
        ("llamacpp/small", [Say("finished", delay=60)]),
        ("llamacpp/small", ["Either finished or mid-step."]),
        ("llamacpp/small", [Raw.json(401, {})]),
        ("server:kev", [AWAKE, Say(delay=60)]),
        ("server:kev", [AWAKE, Raw.json(500, [])]),
        ("server:kev", [AWAKE, verdict("finished", finished="high", mid_step=float("nan"))]),
    ],
)
def test_a_slow_or_failed_decider_leaves_it_to_the_rules(deciding, spec, script):
    decisions, _, run = deciding(spec, script, seconds=0.5)
    assert decisions.ask(FINISHED, ANNOUNCES) is ReplyEnding.MID_STEP
    (made,) = run.events(DecisionMade)
    assert (made.decider, made.fallback in made.summary()) == ("rules", True)
    assert made.seconds < 10


def test_a_decider_that_keeps_failing_is_rested_and_then_tried_again(deciding):
    decisions, _, _ = deciding("llamacpp/small", ["?"] * FAILURES_BEFORE_REST + ["finished"])
    answers = [decisions.ask(FINISHED, ANNOUNCES) for _ in range(FAILURES_BEFORE_REST + REST_DECISIONS + 1)]
    assert answers.index(ReplyEnding.FINISHED) == FAILURES_BEFORE_REST + REST_DECISIONS


@pytest.mark.parametrize(
    ("spec", "mend"),
    [
        ("rulez", "Use rules"),
        ("fixed:hihg", "Did you mean 'high'"),
        ("server:kev", "--decider-url"),
        ("x/y", "provider"),
    ],
)
def test_a_bad_decider_gets_its_mend(spec, mend):
    with pytest.raises(UsageError, match=mend):
        open_decider(spec)


def test_a_decision_server_that_does_not_work_fails_before_the_run(deciding):
    with pytest.raises(HarnessError, match="answered 404"):
        deciding("server:kev", [Raw.json(404, {})])
