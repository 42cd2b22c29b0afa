"""`build`, `resume` and `tell`, as a user runs them."""

import json
import os
import signal
import socket
import subprocess
import threading
from pathlib import Path

import pytest

from benchmarks.kill_resume import soak
from playproof.runs.folder import Run
from tests import checking
from tests.building import DONE, GOOD_PAGE, ROVER_TASK, shell, survivors, then_done, write
from tests.checking import COMMAND, hear_ctrl_c
from tests.model_server import ModelServer, Raw, Say


def playproof(folder, *words, **environment):
    done = checking.playproof(folder, *words, env=os.environ | environment if environment else None)
    return done.returncode, json.loads(done.stdout) if done.stdout and "--json" in words else done.stdout, done.stderr


def using(server):
    return "--model", "llamacpp/any", "--base-url", server.url, "--json"


def only_run(folder):
    [path] = (folder / "runs").iterdir()
    return Run.open(path)


def test_a_one_shot_in_several_files_is_kept_as_it_came_and_scored(tmp_path):
    markup, _, script = GOOD_PAGE.partition("<script>")
    reply = (
        f"```html\n{markup}<script src='js/main.js'></script>\n```\n**js/main.js**\n```js{script.split('</')[0]}```\n"
    )
    with ModelServer([reply]) as server:
        code, result, _ = playproof(tmp_path, "build", "--task", ROVER_TASK, "--one-shot", *using(server))
    assert (code, result["status"], result["score"] > 80) == (0, "finished", True)
    assert [request.tools for request in server.requests] == [[]]
    assert Path(result["run"], "reply.md").read_text() == reply
    assert Path(result["workspace"], "js/main.js").exists() and Path(result["report"]).exists()


@pytest.mark.parametrize(
    ("reply", "status"),
    [(Say(f"```html\n{GOOD_PAGE}```", cut_off=True), "cut_off"), ("I would rather not.", "no_page")],
)
def test_a_one_shot_that_is_cut_off_or_has_no_page_scores_0(tmp_path, reply, status):
    with ModelServer([reply]) as server:
        code, result, _ = playproof(tmp_path, "build", "--task", "minecraft", "--one-shot", *using(server))
    assert (code, result["status"], result["score"]) == (0, status, 0)


@pytest.mark.parametrize(
    ("words", "environment", "code", "message"),
    [
        ([], {}, 2, "Say what to build"),
        (["--task", "minecraf"], {}, 2, "Did you mean 'minecraft'"),
        (["x", "--without", "gaet"], {}, 2, "Did you mean 'gate'"),
        (["x", "--minutes", "0"], {}, 2, "'minutes' cannot be 0"),
        (["x", "--workdir", "absent"], {}, 2, "is not a folder"),
        (["x", "--model", "lamacpp/x"], {}, 2, "llamacpp"),
        (["x"], {"PATH": "/absent"}, 3, "--unconfined"),
        (["x", "--one-shot"], {"PLAYPROOF_CHROMIUM": "/bin/false"}, 3, "Chromium"),
    ],
)
def test_what_is_wrong_is_said_before_a_token_is_spent(tmp_path, words, environment, code, message):
    with ModelServer() as server:
        found, out, errors = playproof(tmp_path, "build", *using(server), *words, **environment)
    assert (found, out, server.requests) == (code, "", [])
    assert message in errors and "Traceback" not in errors
    assert not (tmp_path / "runs").exists()


def test_a_server_that_is_down_is_our_fault_and_no_score(tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{closed.getsockname()[1]}/v1"
        code, _, errors = playproof(tmp_path, "build", "x", "--model", "llamacpp/any", "--base-url", address)
    assert code == 3 and address.removesuffix("/v1") in errors
    assert not (tmp_path / "runs").exists()


def test_a_server_that_fails_part_way_leaves_no_score_and_a_run_to_resume_elsewhere(tmp_path):
    with ModelServer([write("a.txt", "x"), Raw.json(400, {"error": {"message": "out of memory"}})]) as server:
        code, _, errors = playproof(tmp_path, "build", "x", "--rules", "none", *using(server))
    run = only_run(tmp_path)
    assert (code, run.ending().status, run.scores()) == (3, "fault", [])
    assert "out of memory" in errors
    with ModelServer([DONE]) as other:
        assert playproof(tmp_path, "resume", run.id, "--base-url", other.url, "--json")[1]["status"] == "finished"
    assert other.requests[0].raw == server.requests[-1].raw


def test_ctrl_c_leaves_a_run_with_a_report_and_no_process(tmp_path):
    busy = threading.Event()

    def model(request):
        if request.number == 0:
            return shell("sleep 300", background=True)
        busy.set()
        return shell("sleep 300")

    with ModelServer(model) as server:
        command = [*COMMAND, "build", "x", "--without", "proofs", *using(server)]
        process = subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True, preexec_fn=hear_ctrl_c)
        assert busy.wait(120)
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate()
    run = only_run(tmp_path)
    assert (process.returncode, run.ending().status) == (130, "interrupted")
    assert (run.path / "report.html").exists() and "Traceback" not in errors
    assert f"playproof resume {run.id}" in errors.splitlines()[-1]
    assert not survivors(tmp_path)


def test_a_finished_run_goes_on_only_for_a_larger_budget_or_a_message(tmp_path):
    with ModelServer(then_done([write(f"{n}.txt", "") for n in range(3)])) as server:
        _, first, _ = playproof(tmp_path, "build", "x", "--rules", "none", "--max-turns", "2", *using(server))
        assert (first["status"], playproof(tmp_path, "resume", first["run"], "--json")[1]) == ("turn_limit", first)

        assert playproof(tmp_path, "tell", first["run"], "Add a moon.")[0] == 0
        _, second, _ = playproof(tmp_path, "resume", first["run"], "--max-turns", "9", "--json")
    assert (second["status"], len(server.requests)) == ("finished", 4)
    assert server.requests[2].last_text == "Add a moon."
    assert [score.era.facts["limits"]["turns"] for score in only_run(tmp_path).scores()] == [2, 9]


def test_a_run_that_is_killed_again_and_again_loses_nothing_and_repeats_nothing(tmp_path):
    assert soak(tmp_path, kills=4)["kills"] >= 3
