import json
from pathlib import Path

from playproof.judge.panel import merge
from playproof.judge.results import Seat
from playproof.judge.rubric import choose_rubric
from playproof.runs.folder import Run
from tests.checking import playproof
from tests.flat import PROOFS, write_flat_game
from tests.judging import role_of, scripted_judge
from tests.model_server import MODEL, ModelServer

RUBRIC = Path(__file__).parents[1] / "marathon/rubric.toml"


def judge(folder, server, *arguments):
    model = ["--model", f"vllm/{MODEL}", "--base-url", server.url]
    return playproof(folder, "judge", *arguments, *model, "--seeds", 1, "--label", "secret-builder", "--json")


def test_an_unusable_reply_is_our_fault_and_the_resumed_run_credits_only_what_play_showed(tmp_path):
    game = write_flat_game(tmp_path / "game", "platformer")
    shown = {"run": PROOFS["platformer"]["run"]}
    with ModelServer(scripted_judge(shown, panel=lambda _: "About 7 out of 10.")) as server:
        failed = judge(tmp_path, server, game, "--rubric", RUBRIC)
    [run] = map(Run.open, tmp_path.glob("runs/2*"))
    assert (failed.returncode, run.scores(), [role_of(it) for it in server.requests].count("panel")) == (3, [], 3)
    assert not any(b"secret-builder" in request.raw for request in server.requests)

    with ModelServer(scripted_judge(mark=4)) as server:
        result = json.loads(playproof(tmp_path, "resume", run.id, "--base-url", server.url, "--json").stdout)
    assert [role_of(request) for request in server.requests] == ["panel"] * 5
    assert (result["marks"], result["score"], result["visual"]) == ({"run": 4, "art": 4}, 50, 6.25)
    assert "hold right" in (run.path / "scenarios/run.scenario").read_text()

    graded = json.loads(playproof(tmp_path, "grade", run.id, "--score", 20, "--json").stdout)
    assert (graded["score"], graded["judged"]["rubric"]) == (20, 50)


def test_a_judge_that_always_prefers_the_first_gives_a_tie(tmp_path):
    one, other = (write_flat_game(tmp_path / name, name) for name in ("platformer", "falling-blocks"))
    with ModelServer(scripted_judge()) as server:
        done = judge(tmp_path, server, one, "--against", other, "--suite", "basic")
    assert (json.loads(done.stdout)["winner"], len(server.requests)) == ("tie", 2)
    assert server.requests[0].raw != server.requests[1].raw


def test_the_views_show_the_moments_that_the_explorer_reached(tmp_path):
    with ModelServer(scripted_judge()) as server:
        done = judge(tmp_path, server, write_flat_game(tmp_path / "game", "platformer"), "--rubric", "none")
    assert json.loads(done.stdout)["visual"] == 6.25, done.stderr
    assert all("View on losing" in request.last_text for request in server.requests)


def test_the_median_goes_down_on_a_tie():
    seats = [Seat(name="", model="", marks={"a": mark}, reasons={}, score=0) for mark in (4, 1, 3, 2)]
    assert merge(seats) == {"a": 2}


def test_the_minecraft_rubric_has_its_checklist_and_adds_up():
    rubric = choose_rubric("minecraft")
    assert len(rubric.features) >= 56
    assert (rubric.score(dict.fromkeys(rubric.features, 4)), rubric.score({})) == (100, 0)
