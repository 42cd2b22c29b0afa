"""A game that runs, and is not the one that was asked for, never looks like a success."""

import csv
import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.building import DONE, GOOD_PAGE, ROVER_TASK, rover_held_to, then_done, write
from tests.checking import playproof
from tests.flat import QUICK_PROOFS, write_flat_game
from tests.judging import role_of, scripted_judge
from tests.model_server import MODEL, ModelServer
from tests.stored import unpack


def using(server):
    return "--model", f"vllm/{MODEL}", "--base-url", server.url


def rows(file):
    return list(csv.DictReader(file.read_text("utf-8-sig").splitlines()))


def test_the_wrong_game_is_incomplete_however_often_it_is_called_finished(tmp_path):
    with ModelServer(then_done([write("index.html", GOOD_PAGE)])) as server:
        done = playproof(tmp_path, "build", *rover_held_to("tower-defence"), "--rules", "gate,proofs", *using(server))
    assert (done.returncode, len(server.requests)) == (0, 4), done.stderr
    assert done.stdout.splitlines()[0] == "0 of 6 requirements proved. The build is incomplete."
    [run] = (tmp_path / "runs").iterdir()
    result = json.loads(playproof(tmp_path, "resume", run, "--json").stdout)
    assert (result["status"], result["proved"]) == ("incomplete", {"proved": 0, "unconfirmed": 0, "total": 6})
    assert json.loads((run / "scores.jsonl").read_text())["requirements"] == result["proved"]
    assert result["score"] > 80


def test_a_judge_writes_the_proofs_for_a_one_shot(tmp_path):
    files = write_flat_game(tmp_path / "game", "platformer").iterdir()
    reply = "".join(f"**{file.name}**\n```{file.suffix[1:]}\n{file.read_text()}\n```\n" for file in files)
    (tmp_path / "list.md").write_text("- run: It runs.")
    with ModelServer(scripted_judge(QUICK_PROOFS, builder=lambda _: reply)) as server:
        words = ["--task", ROVER_TASK, "--one-shot", "--requirements", "list.md"]
        words += ["--judge", f"vllm/{MODEL}@{server.url}"]
        result = json.loads(playproof(tmp_path, "build", *words, *using(server), "--json").stdout)
    assert (result["status"], result["proved"]["proved"]) == ("finished", 1)
    figures = result["statistics"]
    assert (figures["turns"], figures["calls"]) == (1, len(server.requests))
    assert list(figures["by_role"]) == ["building", "judging"]


def test_a_build_whose_requirements_cannot_be_drafted_stops_and_can_be_resumed(tmp_path):
    with ModelServer(lambda request: DONE) as server:
        done = playproof(tmp_path, "build", "a snake game", "--rules", "proofs", *using(server))
    assert (done.returncode, {role_of(request) for request in server.requests}) == (3, {"drafter"})
    assert "could not be drafted" in done.stderr and "--requirements FILE" in done.stderr
    drafted = json.dumps({"game": True, "requirements": [{"id": "eat", "text": "The snake eats."}]})
    with ModelServer([drafted, DONE]) as server:
        [run] = (tmp_path / "runs").iterdir()
        result = json.loads(playproof(tmp_path, "resume", run, "--base-url", server.url, "--json").stdout)
    assert (result["status"], result["proved"]["total"]) == ("incomplete", 1)
    assert {role: share["calls"] for role, share in result["statistics"]["by_role"].items()} == {
        "drafting": 4,
        "building": 1,
    }


def test_a_check_with_a_requirement_unproved_is_incomplete_in_lists_and_in_junit(tmp_path):
    (tmp_path / "index.html").write_text(GOOD_PAGE)
    (tmp_path / "list.md").write_text("- build: Clicking builds a tower.")
    with ModelServer(scripted_judge()) as server:
        words = ["--suite", "basic", "--requirements", "list.md", "--junit", "out.xml", "--no-awkward"]
        assert playproof(tmp_path, "check", "index.html", *words, *using(server)).returncode == 1
    first = ElementTree.parse(tmp_path / "out.xml").find("*/testcase")
    assert (first.get("name"), first[0].tag) == ("build", "failure")
    [row] = json.loads(playproof(tmp_path, "runs", "--json").stdout)
    assert (row["status"], row["requirements"]["total"]) == ("incomplete", 1)
    assert "<b>0 of 1</b>" in Path(row["run"], "report.html").read_text()


@pytest.fixture
def stored(tmp_path):
    """The one-shot of format 1 scored 100 and proved nothing. The other build proved its one requirement."""
    return unpack(tmp_path / "runs")


def test_the_terminal_and_the_report_lead_with_what_was_proved(tmp_path, stored):
    said = playproof(tmp_path, "resume", stored["one-shot"].id).stdout
    assert said.startswith("0 of 1 requirements proved. The build is incomplete.") and "--judge MODEL" in said
    page = (stored["one-shot"].path / "report.html").read_text()
    assert page.index("<b>0 of 1</b>") < page.index(">incomplete<") < page.index("100 out of 100")
    assert "<b>100</b>" not in page and "0 of 1 requirements proved" in page.partition("</title>")[0]
    assert playproof(tmp_path, "resume", stored["build"].id).stdout.startswith(
        "1 of 1 requirements proved. The build is finished."
    )
    listed = {row["id"]: row for row in json.loads(playproof(tmp_path, "runs", "--json").stdout)}
    assert [listed[stored[name].id]["status"] for name in ("one-shot", "build")] == ["incomplete", "finished"]
    assert "0 of 1 proved" in playproof(tmp_path, "runs").stdout


def test_every_export_leads_with_what_was_proved(tmp_path, stored):
    one_shot = stored["one-shot"].id
    for form in ("scores", "csv", "json", "markdown", "atif", "site"):
        assert playproof(tmp_path, "export", form, one_shot, "--out", form).returncode == 0

    [score] = rows(tmp_path / "scores")
    assert list(score.values())[:5] == [one_shot, "0", "1", "0", "incomplete"]
    assert [(row["requirements_proved"], row["metric"], row["mean"]) for row in rows(tmp_path / "csv")] == [
        ("0", "requirements", "0.0"),
        ("0", "behaviour", "100.0"),
    ]
    tables = json.loads((tmp_path / "json").read_text())["tables"]
    assert [(table["metric"], table["rows"][0]["incomplete"]) for table in tables] == [
        ("requirements", 1),
        ("behaviour", 1),
    ]
    assert tables[0]["rows"][0]["score_max"] == 100  # Nobody was asked for a proof.
    assert (tmp_path / "markdown").read_text().count("| 0 of 1 | 1 run |") == 2
    extra = json.loads((tmp_path / f"atif/{one_shot}.json").read_text())["extra"]
    assert (extra["status"], extra["proved"]["proved"]) == ("incomplete", 0)
    for page in ("index.html", "gallery.html", "runs.html", f"runs/{one_shot}/report.html"):
        text = (tmp_path / "site" / page).read_text()
        assert "0 of 1" in text and "incomplete" in text, page
