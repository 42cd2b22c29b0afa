from playproof.agent.events import AgentStopped, Recovered, StopReason
from playproof.agent.tools import shell as shell_tools
from tests.building import call, run_build, shell
from tests.model_server import Call, Say

RULES = ("guard", "progress", "recovery")
QUIET_JOB = shell("until [ -e go ]; do sleep 0.02; done; echo built", background=True)
PATIENCE = "The job has not finished yet, so I shall wait for it a little longer before going on."


def test_waiting_for_a_quiet_job_is_not_a_loop_however_it_is_done(tmp_path, monkeypatch):
    monkeypatch.setattr(shell_tools, "SHORTEST_QUIET_LOOK_SECONDS", 0.05, raising=False)
    look = Say(text=PATIENCE, calls=[Call("job", {"job": 1})])
    script = [QUIET_JOB, *[look] * 10, *[shell("sleep 0.01; ls")] * 4, *[look, shell("ls")] * 4]
    built = run_build(tmp_path, [*script, shell("touch go"), call("job", job=1, wait=20)], *RULES)
    assert built.run.events(Recovered) == []
    assert built.results[-1] == "built"


def test_waiting_for_ever_is_still_a_loop_and_the_model_is_told_first(tmp_path, monkeypatch):
    monkeypatch.setattr(shell_tools, "SHORTEST_QUIET_LOOK_SECONDS", 0.01)
    built = run_build(tmp_path, [QUIET_JOB, *[call("job", job=1)] * 50], *RULES)
    assert built.run.events(AgentStopped)[-1].reason is StopReason.STUCK
    assert "A server never ends" in built.results[31]
    assert built.run.events(Recovered)[0].turn == 34


def test_waits_do_not_hide_a_failure_that_keeps_coming_back(tmp_path):
    built = run_build(tmp_path, [QUIET_JOB, *[shell("sleep 0.01"), shell("echo no; false")] * 3], *RULES)
    assert "echo no" in built.run.events(Recovered)[0].signals[0]


def test_starting_the_same_server_again_and_again_is_still_a_loop(tmp_path, monkeypatch):
    monkeypatch.setattr(shell_tools, "FIRST_WORDS_SECONDS", 0.01)
    monkeypatch.setattr(shell_tools, "MOST_SHORT_WAITS", 2)
    built = run_build(tmp_path, [shell("sleep 99", background=True), shell("sleep 0.01")] * 6, *RULES)
    assert "alternated" in built.run.events(Recovered)[0].signals[0]
