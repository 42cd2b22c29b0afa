import csv
import json

import pytest

from playproof.check.kept_game import kept_game
from playproof.errors import UsageError
from playproof.kinds import write_report
from playproof.runs.folder import Run
from tests.building import DONE
from tests.checking import playproof
from tests.model_server import ModelServer
from tests.stored import MARKUP, unpack


@pytest.fixture
def runs(tmp_path):
    return unpack(tmp_path / "runs")


def test_every_kind_opens_and_reports(runs):
    assert [run.scores()[-1].text for run in runs.values() if run.scores()] == [
        *("100", "100", "100", "37.5", "56.2 waypoint", "0")
    ]
    for run in runs.values():
        page = write_report(run).read_text()
        assert (run.id in page, MARKUP in page) == (True, False)


@pytest.mark.parametrize("name", ["build", "judge", "marathon", "play", "half a build", "half an episode"])
def test_every_kind_resumes(tmp_path, runs, name):
    with ModelServer([DONE]) as server:
        done = playproof(tmp_path, "resume", runs[name].id, "--base-url", server.url, "--json")
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["score"] == runs[name].scores()[-1].value
    assert len(server.requests) == name.startswith("half")


def test_a_newer_format_is_refused(runs):
    header = runs["check"].path / "run.json"
    header.write_text(header.read_text().replace('"format": 1', '"format": 2'))
    with pytest.raises(UsageError, match=r"format 2\. Upgrade Playproof"):
        Run.open(header.parent)


def test_verify_confirms_a_bundle(tmp_path, runs):
    named = [runs[name].id for name in ("build", "judge", "marathon", "play", "half a build")]
    assert playproof(tmp_path, "export", "bundle", *named).returncode == 0
    (elsewhere := tmp_path / "elsewhere").mkdir()
    done = playproof(elsewhere, "verify", tmp_path / "runs.zip", "--json")
    assert (done.returncode, [each["holds"] for each in json.loads(done.stdout)]) == (0, [True] * 4 + [None])


def test_verify_catches_an_edited_score_and_an_edited_game(tmp_path, runs):
    for name in ("one-shot", "judge", "marathon", "play"):
        scores = runs[name].path / "scores.jsonl"
        lines = [json.loads(line) | {"value": 99} for line in scores.read_text().splitlines()]
        scores.write_text("".join(json.dumps(line) + "\n" for line in lines))
    # A verdict that moves under another scorer proves nothing, so the check is first brought up to date.
    assert playproof(tmp_path, "rescore", runs["check"].id).returncode == 0
    (kept_game(runs["check"]).folder / "game.js").write_text("throw Error('broken')")
    done = playproof(tmp_path, "verify", *(run.id for name, run in runs.items() if "build" not in name), "--json")
    assert (done.returncode, [each["holds"] for each in json.loads(done.stdout)]) == (1, [False] * 5 + [None])


def test_rescore_keeps_the_old_score_and_shows_what_moved(tmp_path, runs):
    run = runs["check"]
    (run.path / "game/game.js").write_text("throw Error('broken')")
    [result] = json.loads(playproof(tmp_path, "rescore", run.id, "--json").stdout)
    assert [score.value for score in run.scores()] == [100, result["after"]]
    assert "starts was pass, and is now fail" in result["moved"]


def test_exports_keep_text_as_text_and_skip_a_damaged_run(tmp_path, runs):
    (runs["check"].path / "run.json").write_text("{")
    for form in ("csv", "markdown", "atif", "bundle"):
        done = playproof(tmp_path, "export", form)
        assert (done.returncode, runs["check"].id in done.stderr) == (0, True)
    rows = list(csv.DictReader((tmp_path / "leaderboard.csv").read_text("utf-8-sig").splitlines()))
    assert {row["label"] for row in rows} == {"", f"'{MARKUP}"}
    assert MARKUP not in (tmp_path / "leaderboard.md").read_text()
    steps = json.loads((tmp_path / f"trajectories/{runs['build'].id}.json").read_text())["steps"]
    assert steps[3]["tool_calls"][0]["function_name"] == "prove"
    assert "Accepted" in steps[3]["observation"]["results"][0]["content"]
    assert playproof(tmp_path, "export", "csv").returncode == 2


def test_an_episode_stopped_before_its_first_decision_has_no_trajectory(tmp_path, runs):
    log = runs["half an episode"].path / "events.jsonl"
    log.write_text(log.read_text().splitlines(keepends=True)[0])
    assert playproof(tmp_path, "export", "atif", runs["play"].id, runs["half an episode"].id).returncode == 0
    assert [file.stem for file in (tmp_path / "trajectories").iterdir()] == [runs["play"].id]
