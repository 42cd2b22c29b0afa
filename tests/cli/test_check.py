"""`check` and `demo`, as a user runs them."""

import json
import signal
import subprocess
import time
from xml.etree import ElementTree

import psutil
import pytest

from playproof.browser.server import serve_folder
from playproof.checks.reference import write_game
from playproof.runs.folder import Run
from tests.checking import COMMAND, hear_ctrl_c, playproof, variant, write_page

QUICK = ("--suite", "basic", "--skip", "controls,smooth,no_errors", "--no-awkward")


def test_the_demo_scores_the_sound_game_100_and_sees_past_the_test_hook(tmp_path):
    done = playproof(tmp_path, "demo", "--json")
    sound, broken = json.loads(done.stdout)["checks"]
    assert (done.returncode, sound["score"], sound["advisories"], len(sound["checks"])) == (0, 100, [], 14)
    assert {"run", "score", "score_max", "input", "fingerprint", "checks", "advisories"} <= sound.keys()
    assert [each["id"] for each in broken["checks"] if each["status"] == "fail"] == ["look"]
    assert broken["self_reported"]["failed"] == 0
    assert [each["id"] for each in broken["advisories"]] == ["hook_disagrees"]
    owl, mended = json.loads(done.stdout)["searched"]
    [crash] = [each for each in owl["checks"] if each["status"] == "fail"]
    assert (crash["id"], "gather (game.js:" in crash["detail"], bool(crash["clip"])) == ("no_errors", True, True)
    assert [each["status"] for each in mended["scenarios"]] == ["pass"]
    played = json.loads(done.stdout)["play"]
    assert played["completed"]
    listed = json.loads(playproof(tmp_path, "runs", "--json").stdout)
    assert [(row["run"], row["score"]) for row in listed if row["run"] != mended["run"]] == [
        (it["run"], it["score"]) for it in (owl, sound, broken, played)
    ]
    assert all((Run.open(tmp_path / "runs" / row["id"]).path / "report.html").is_file() for row in listed)


def test_ci_can_ask_for_a_score_or_for_nothing_worse_than_before(tmp_path):
    good = variant(tmp_path / "un jeu café", "catcher")
    dead = write_page(tmp_path / "dead", "<button>Start \x1b[2J</button>")
    with serve_folder(good) as port:
        both = playproof(tmp_path, "check", f"http://127.0.0.1:{port}/", dead, *QUICK, "--json", "--junit", "out.xml")
    first, second = json.loads(both.stdout)
    assert (both.returncode, first["score"], second["score"]) == (1, 100, 33.3)
    assert "\x1b" not in both.stderr
    assert [suite.get("failures") for suite in ElementTree.parse(tmp_path / "out.xml").getroot()] == ["0", "1"]
    assert playproof(tmp_path, "check", dead, *QUICK, "--baseline", first["run"]).returncode == 1
    assert (
        playproof(tmp_path, "check", good, dead, *QUICK, "--baseline", second["run"], "--min-score", "30").returncode
        == 0
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nowhere"], "does not exist"),
        (["game", "--skip", "jmup"], "Did you mean 'jump'"),
        (["game", "--suite", "big"], "Input should be 'voxel'"),
        (["game", "--scenario", "game"], "holds no .scenario file"),
        (["game", "--allow-host", "*"], "not a host"),
        (["game", "--suite", "basic", "--explore", "1"], "gameplay suite"),
        (["game", "--baseline", "game"], "is not a run"),
    ],
)
def test_bad_input_exits_2_with_one_message_and_no_run(tmp_path, arguments, cause):
    write_page(tmp_path / "game", "")
    done = playproof(tmp_path, "check", *arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert cause in done.stderr
    assert not (tmp_path / "runs").exists()


def test_a_browser_that_will_not_start_exits_3_with_no_score(tmp_path):
    (tmp_path / "playproof.toml").write_text('chromium = "false"')
    playproof(tmp_path, "trust", "playproof.toml")
    done = playproof(tmp_path, "check", write_page(tmp_path / "game", ""))
    assert (done.returncode, "did not start" in done.stderr, "Traceback" in done.stderr) == (3, True, False)
    assert Run.open(next((tmp_path / "runs").iterdir())).scores() == []
    bare = {"npm_config_registry": "http://127.0.0.1:9", "PATH": "/usr/bin:/bin", "PLAYPROOF_CHROMIUM": "false"}
    doctor = playproof(tmp_path, "doctor", "--json", env=bare)
    parts = {part["id"]: part["status"] for part in json.loads(doctor.stdout)["parts"]}
    assert (doctor.returncode, parts["browser"], parts["libraries"], parts["sandbox"]) == (
        3,
        "missing",
        "warning",
        "ok",
    )


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize(
    ("victim", "how", "code", "status"),
    [
        ("command", signal.SIGINT, 130, "interrupted"),
        ("command", signal.SIGKILL, -9, "interrupted"),
        ("page", signal.SIGKILL, 3, "fault"),
    ],
)
def test_a_check_that_is_stopped_leaves_a_run_that_opens_no_score_and_no_process(tmp_path, victim, how, code, status):
    with subprocess.Popen(
        [*COMMAND, "check", write_game(tmp_path / "game")],
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        preexec_fn=hear_ctrl_c,
    ) as command:
        next(line for line in command.stderr if b"starts" in line)
        family = psutil.Process(command.pid).children(recursive=True)
        pages = [process for process in family if "--type=renderer" in " ".join(process.cmdline())]
        for process in [command] if victim == "command" else pages:
            process.send_signal(how)
        command.stderr.read()
    deadline = time.monotonic() + 20
    while any(map(is_alive, family)) and time.monotonic() < deadline:
        time.sleep(0.1)
    run = Run.open(next((tmp_path / "runs").iterdir()))
    assert (command.returncode, run.ending().status, run.scores()) == (code, status, [])
    assert len(family) > 4
    assert not any(map(is_alive, family))
