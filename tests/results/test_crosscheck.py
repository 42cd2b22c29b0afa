import json
import shutil

import pytest

from playproof.check.kept_game import kept_game
from playproof.check.results import SCORER_VERSION
from playproof.config.settings import Settings
from playproof.results import verify
from playproof.results.crosscheck import disagreements
from playproof.results.reading import read_results
from playproof.results.reproving import failed_proofs
from playproof.runs.folder import Run
from tests.checking import playproof
from tests.stored import unpack


@pytest.fixture
def runs(tmp_path):
    return unpack(tmp_path / "runs")


def edit(file, change):
    """Changes each record of a log, or a header. A change that gives False drops the record."""
    text = file.read_text()
    records = [json.loads(part) for part in (text.splitlines() if file.suffix == ".jsonl" else [text])]
    file.write_text("".join(json.dumps(record) + "\n" for record in records if change(record) is not False))
    return Run.open(file.parent)


def setting(*path, to):
    def change(record):
        for name in path[:-1]:
            record = record[name]
        record[path[-1]] = to

    return change


def as_a_model(score):
    score["entrant"]["facts"] |= {"player": "model", "model": "gpt-9"}
    score["entrant"]["name"] = "gpt-9 (2i)"


def test_a_scripted_players_run_cannot_be_passed_off_as_a_models(tmp_path):
    played = playproof(tmp_path, "play", "e1m1", "--player", "reference", "--decisions", 2, "--json")
    original = tmp_path / json.loads(played.stdout)["run"]
    forged = shutil.copytree(original, original.with_name("forged"))
    edit(forged / "scores.jsonl", as_a_model)
    edit(forged / "scores.jsonl", setting("seed", to=7))
    done = playproof(tmp_path, "verify", "forged")
    assert (done.returncode, "has seed 7, and its header has 0" in done.stdout) == (1, True)
    board = read_results(tmp_path / "runs").board()
    assert [row.entrant.name for row in board.tables[0].rows] == ["reference (2i)"]
    assert board.problems[0].startswith("forged is not counted")

    run = edit(forged / "run.json", lambda header: header["settings"].update(seed=7, player="model", model="a/gpt-9"))
    assert disagreements(run) == ["its log holds 2 decisions, and not a request to a model and a reply for each"]


def test_honest_runs_of_every_kind_agree_with_themselves(runs):
    assert {name: disagreements(run) for name, run in runs.items()} == {name: [] for name in runs}


@pytest.mark.parametrize(
    ("name", "change", "told"),
    [
        ("play", setting("entrant", "name", to="gpt-9"), "is named 'gpt-9'"),
        ("play", as_a_model, "has model 'gpt-9', and its log has 'scripted'"),
        ("play", setting("era", "facts", "difficulty", to="hard"), "difficulty 'hard'"),
        ("play", setting("era", "facts", "season", to=1), "not played on the season's own e1m1"),
        ("play", setting("case", to="e1m2"), "case 'e1m2'"),
        ("build", setting("entrant", "facts", "agent", to="one-shot"), "agent 'one-shot'"),
        ("build", setting("era", "facts", "blind", to=True), "blind True"),
        ("build", setting("about", to="another"), "cannot grade another run"),
        ("one-shot", setting("requirements", to={"proved": 1, "total": 1}), "count of proved requirements"),
        ("check", setting("entrant", to={"name": "gpt-9", "facts": {"model": "gpt-9"}}), "header is for 'hopper'"),
        ("check", setting("era", "facts", "suite", to="voxel"), "under other conditions"),
        ("judge", setting("about", to="another"), "has run 'another'"),
        ("marathon", setting("entrant", "facts", "model", to="scripted-2"), "model 'scripted-2'"),
    ],
)
def test_a_score_must_agree_with_its_header_and_its_log(runs, name, change, told):
    assert told in "; ".join(disagreements(edit(runs[name].path / "scores.jsonl", change)))


def test_a_score_that_is_slipped_in_before_the_last_is_checked_too(runs):
    file = runs["build"].path / "scores.jsonl"
    extra = json.loads(file.read_text().splitlines()[-1]) | {"metric": "rubric"}
    file.write_text(json.dumps(extra) + "\n" + file.read_text())
    assert disagreements(runs["build"]) == ["its score has metric 'rubric', and its check has 'behaviour'"]


def test_an_episodes_actions_must_be_the_models_replies(runs):
    def reword(entry):
        if entry["type"] == "model.replied":
            entry["data"]["reply"]["message"]["text"] = "ACTION: wait 3"

    assert "the model's reply was not" in disagreements(edit(runs["play"].path / "events.jsonl", reword))[0]


def test_a_build_must_hold_its_models_work(runs):
    game = kept_game(runs["one-shot"])
    (game.folder / game.entry).write_text("<p>A better game, which a person wrote.")
    assert disagreements(runs["one-shot"]) == ["the game that was checked is not the one in the model's reply"]
    silent = edit(runs["build"].path / "events.jsonl", lambda entry: not entry["type"].startswith("model."))
    assert "its log holds no request to a model, with the reply" in disagreements(silent)


def test_a_builds_proofs_are_played_again(runs):
    def promote(entry):
        if entry["type"] == "requirements.settled":
            entry["data"]["requirements"][0]["status"] = "proved"

    [told] = failed_proofs(edit(runs["one-shot"].path / "events.jsonl", promote), Settings())
    assert told.startswith("it holds no proof of")
    build = edit(runs["build"].path / "scores.jsonl", setting("era", "facts", "scorer", to=SCORER_VERSION))
    assert failed_proofs(build, Settings()) == []
    [proof] = build.path.glob("scenarios/proof-*")
    proof.write_text('key: press x\nexpect text "Never shown"')
    assert "fails" in failed_proofs(build, Settings())[0]


def test_one_run_counts_once_under_any_name(tmp_path, runs):
    copy = shutil.copytree(runs["judge"].path, tmp_path / "runs/again")
    shutil.copytree(runs["check"].path, tmp_path / "runs/check-again")
    board = read_results(tmp_path / "runs").board()
    assert [row.score.n for table in board.tables if table.title == "Checking games" for row in table.rows] == [1]
    assert sum("is counted once" in problem for problem in board.problems) == 2
    redated = edit(copy / "run.json", setting("created", to="2027-01-01T00:00:00Z"))
    assert [each.holds for each in verify.verify_all([runs["judge"], redated], Settings())] == [True, False]


def test_a_grade_must_be_of_the_builds_own_game(runs):
    assert verify._judged_its_game(runs["judge"], runs["build"])
    (runs["judge"].path / "game/index.html").write_text("<p>A prettier game.")
    assert not verify._judged_its_game(runs["judge"], runs["build"])
