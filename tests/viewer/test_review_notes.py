"""What a person's notes do to a marathon's ledger. The stored marathon scores 37.5, and 56.2 after round 1."""

import json

import pytest

from playproof.marathon.events import RoundOutcome
from playproof.marathon.ledger import Ledger
from playproof.marathon.note_taking import leave_note
from playproof.marathon.notes import Note
from playproof.marathon.reviews import owed_reviews
from tests.checking import playproof
from tests.model_server import ModelServer
from tests.stored import unpack
from tests.viewer.examples import add_round


@pytest.fixture
def marathon(tmp_path):
    return unpack(tmp_path / "runs")["marathon"]


def column(marathon, name):
    return [getattr(row, name) for row in Ledger.read(marathon).rows]


def test_an_adjustment_is_charged_to_the_round_that_was_played_and_is_no_gain(marathon):
    add_round(marathon)
    leave_note(marathon, Note(round=1, adjust=9))
    assert column(marathon, "score") == [37.5, 65.2, 65.2]
    assert (column(marathon, "gain"), column(marathon, "plateau")) == ([None, 18.7, 0], [0, 0, 1])
    leave_note(marathon, Note(round=2, adjust=5))
    assert (column(marathon, "adjustment"), column(marathon, "plateau")) == ([0, 9, 5], [0, 0, 1])


def test_a_feature_that_a_person_holds_down_earns_the_model_nothing(marathon):
    add_round(marathon, win=4)
    leave_note(marathon, Note(round=2, finding="It never wins.", feature="win"))
    leave_note(marathon, Note(round=0, finding="Ugly.", adjust=-7))
    leave_note(marathon, Note(round=1, close=(2,)))
    assert column(marathon, "score") == [30.5, 56.2, 56.2]
    assert (column(marathon, "gain"), column(marathon, "plateau")) == ([None, 18.7, 0], [0, 0, 1])


def test_a_note_is_about_the_build_that_stands_and_signs_off_the_rounds_that_went_back_to_it(marathon):
    add_round(marathon, RoundOutcome.ROLLED_BACK)
    add_round(marathon, RoundOutcome.ROLLED_BACK)
    assert [each.round for each in owed_reviews(Ledger.read(marathon))] == [1, 3]
    leave_note(marathon, Note(adjust=-6, sign_off=True))
    assert column(marathon, "score") == [37.5, 50.2, 50.2, 50.2]
    assert owed_reviews(Ledger.read(marathon)) == []


def test_the_ledger_shows_who_changed_what_and_keeps_it_apart_from_the_models_gain(marathon, tmp_path):
    said = playproof(tmp_path, "marathon", "note", "--adjust", 9, "--sign-off", "--by", "Ada").stdout
    report = (marathon.path / "report.html").read_text()
    assert all("Ada adjusted the score by +9; signed off the review." in text for text in (said, report))
    assert "gained by the model</dt><dd>+18.7<" in report
    assert "changed by people</dt><dd>+9<" in report
    line = json.loads(playproof(tmp_path, "marathon", "status", "--json").stdout)["rounds"][1]
    assert (line["gain"], line["adjustment"]) == (18.7, 9)


def test_an_adjustment_does_not_put_off_the_plateau(marathon, tmp_path):
    add_round(marathon)
    leave_note(marathon, Note(adjust=9))
    with ModelServer() as server:
        flags = ["--rounds", 9, "--plateau-rounds", 1, "--base-url", server.url, "--json"]
        assert json.loads(playproof(tmp_path, "marathon", "resume", *flags).stdout)["stopped"]["rule"] == "plateau"
