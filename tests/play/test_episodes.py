import json
import subprocess
import time
from pathlib import Path

import cv2
import gymnasium
import omg
import psutil
import pytest
from gymnasium.utils.env_checker import check_env

from playproof.play.doom.level.wads import stock_iwad
from playproof.play.events import Decided
from playproof.play.kind import replay, write_video
from playproof.runs.folder import Run
from tests.checking import COMMAND, playproof
from tests.model_server import MODEL, Call, ModelServer, Raw, Say
from tests.playing import DEPOT


def play(folder, *arguments, **options):
    done = playproof(folder, "play", *arguments, "--json", **options)
    assert done.returncode == 0, done.stderr
    result = json.loads(done.stdout)
    return result, Run.open(Path(result["run"]))


def with_model(server):
    return "--model", f"vllm/{MODEL}", "--base-url", server.url


def test_an_episode_with_monsters_replays_exactly_and_films(tmp_path):
    _, run = play(tmp_path, "e1m1", "--player", "explorer", "--decisions", 4, "--seed", 3)
    assert (replay(run).decisions, replay(run).difference) == (4, None)
    video = cv2.VideoCapture(str(write_video(run, tmp_path / "episode.mp4")))
    assert video.get(cv2.CAP_PROP_FRAME_COUNT) > run.events(Decided)[-1].step.state.tic / 2
    report = (run.path / "report.html").read_text()
    assert 'class="walls"' in report
    assert "The budget of 4 ran out" in report
    assert sorted(path.name for path in tmp_path.iterdir()) == ["episode.mp4", "runs"]


def test_a_replay_finds_an_action_that_was_changed(tmp_path):
    _, run = play(tmp_path, "e1m1", "--player", "human", "--decisions", 1, input="wait 1\n")
    log = run.path / "events.jsonl"
    log.write_text(log.read_text().replace('"seconds":1.0}', '"seconds":2.0}'))
    assert "After decision 1" in replay(Run.open(run.path)).difference


def test_a_bad_action_gets_a_helpful_line_and_costs_one_decision(tmp_path):
    replies = [Say(calls=[Call("go", {"target": "w999"})]), Say("I wonder."), Say(calls=[Call("go", {"target": "w1"})])]
    with ModelServer(replies) as server:
        result, run = play(tmp_path, "e1m1", "--decisions", 3, "--no-monsters", *with_model(server))
    assert "w999 is not an id that you know" in server.requests[1].last_text
    assert "Your reply held no action" in server.requests[2].last_text
    assert [it.step.outcome for it in run.events(Decided)] == ["malformed", "malformed", "arrived"]
    assert result["ending"] == "out_of_decisions"


def test_history_is_bounded_notes_are_kept_and_a_picture_is_sent_only_when_asked_for(tmp_path):
    replies = ["NOTES: the door is east\nACTION: wait 0.1", *["**ACTION:** wait 0.1"] * 29]
    with ModelServer(replies) as server:
        play(tmp_path, "e1m1", "--decisions", 30, "--no-monsters", "--no-tools", *with_model(server))
    assert max(len(request.messages) for request in server.requests) <= 24
    assert "Your notes: the door is east" in json.dumps(server.requests[-1].messages)
    assert b"image_url" not in server.requests[0].raw
    with ModelServer(replies) as server:
        play(tmp_path, "e1m1", "--decisions", 1, "--observation", "2i,+picture", *with_model(server))
    assert b"data:image/jpeg" in server.requests[-1].raw


def test_a_dead_server_is_our_fault_and_the_run_resumes_where_it_was(tmp_path):
    with ModelServer(["ACTION: go w1", Raw.json(400, {"error": {"message": "gone"}})]) as server:
        done = playproof(tmp_path, "play", "e1m1", "--decisions", 2, "--no-tools", *with_model(server))
    (folder,) = (tmp_path / "runs").glob("2*")
    assert (done.returncode, Run.open(folder).ending().status, Run.open(folder).scores()) == (3, "fault", [])
    with ModelServer(["ACTION: wait 1"]) as server:
        resumed = playproof(tmp_path, "resume", folder, "--base-url", server.url)
    assert resumed.returncode == 0, resumed.stderr
    assert [str(it.step.action) for it in Run.open(folder).events(Decided)] == ["go w1", "wait 1"]
    assert len(server.requests) == 1


def test_a_killed_run_leaves_no_engine_and_no_files(tmp_path):
    command = [*COMMAND, "play", "e1m1", "--player", "human"]
    with subprocess.Popen(command, cwd=tmp_path, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as process:
        while not list(tmp_path.glob("runs/*/events.jsonl")) and process.poll() is None:
            time.sleep(0.1)
        children = psutil.Process(process.pid).children(recursive=True)
        (engine,) = [child for child in children if child.name() == "vizdoom"]
        folder = Path(engine.cwd())
        instance = (folder / "instance").read_text().strip()
        process.kill()
    alive = psutil.wait_procs(children, timeout=10)[1]
    assert [child for child in alive if child.status() != psutil.STATUS_ZOMBIE] == []
    assert (folder.exists(), list(Path("/dev/shm").glob(f"*{instance}"))) == (False, [])


def test_a_users_wad_is_played(tmp_path):
    own = omg.WAD()
    own.maps["MAP05"] = omg.WAD(str(stock_iwad("map01"))).maps["MAP01"]
    own.to_file(str(tmp_path / "my maps.wad"))
    result, _ = play(tmp_path, "map05", "--wad", "my maps.wad", "--player", "reference", "--no-monsters")
    assert (result["score"], result["decisions"]) == (100, 1)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["e9m9"], "dam-road, bunker"),
        (["e1m1", "--observation", "2i,+sonar"], "door_times"),
        (["map01", "--wad", "cut.wad"], "cut short"),
        (["--season", "4"], "Choose from: 1"),
    ],
)
def test_bad_input_is_exit_2_with_the_cause(tmp_path, arguments, words):
    with stock_iwad("map01").open("rb") as wad:
        (tmp_path / "cut.wad").write_bytes(wad.read(5000))
    done = playproof(tmp_path, "play", *arguments, "--player", "random")
    assert (done.returncode, words in done.stderr, (tmp_path / "runs").exists()) == (2, True, False)


def test_a_season_prints_its_table(tmp_path):
    done = playproof(tmp_path, "play", "--season", 1, "--player", "random", "--decisions", 1)
    assert done.returncode == 0, done.stderr
    assert [line.split()[0] for line in done.stdout.splitlines()[-3:]] == ["rail-yard", "relay-station", "season"]


def test_gymnasiums_checker_passes_and_the_rewards_add_up_to_the_score():
    with gymnasium.make("playproof.gym:Playproof-v0", level=DEPOT, decisions=2, render_mode="ansi") as env:
        check_env(env.unwrapped)
        env.reset(seed=0)
        rewards = [env.step(command)[1] for command in ("use p1", "go w2")]
        assert rewards == [0, 12]
