import json

import pytest

import playproof as library
from playproof.suites.table import ALL_CHECK_IDS
from tests.building import GOOD_PAGE
from tests.checking import playproof, write_page

SKIPPED = sorted(set(ALL_CHECK_IDS) - {"loads"})


def test_check_game_has_the_commands_fields_and_games_in_folders_of_one_name_are_two_entrants(tmp_path):
    first, second = (write_page(tmp_path / owner / "game", GOOD_PAGE) for owner in ("ann", "bob"))
    asked = ("--suite", "basic", "--skip", ",".join(SKIPPED), "--no-awkward", "--seed", 3, "--json")
    printed = json.loads(playproof(tmp_path, "check", first, "bob/game/index.html", *asked).stdout)[0]
    report = library.check_game(second, suite="basic", skip=SKIPPED, awkward=False, seed=3, runs=tmp_path / "runs")
    fields = report.model_dump(mode="json")
    assert fields.keys() == {*printed, "problems"}
    assert [fields[name] for name in ("game", "seed", "requirements", "shrunk")] == [str(second), 3, [], []]
    [table] = json.loads(playproof(tmp_path, "leaderboard", "--json").stdout)["tables"]
    assert sorted(row["score"]["n"] for row in table["rows"]) == [1, 2]
    assert "ann" not in json.dumps([row["entrant"] for row in table["rows"]])


def test_games_in_folders_of_one_name_are_two_entrants_when_they_are_graded(tmp_path):
    for owner, grade in (("ann", 2), ("bob", 8)):
        done = playproof(tmp_path, "grade", write_page(tmp_path / owner / "game", GOOD_PAGE), "--visual", grade)
        assert done.returncode == 0, done.stderr
    [table] = json.loads(playproof(tmp_path, "leaderboard", "--json").stdout)["tables"]
    assert [row["score"]["mean"] for row in table["rows"]] == [8, 2]


def test_the_api_refuses_what_the_commands_refuse(tmp_path):
    with pytest.raises(library.UsageError, match="not both"):
        library.play_level("e1m1", model="vllm/m", player="random", runs=tmp_path)
    with pytest.raises(library.UsageError, match="nothing to check"):
        library.check_game(write_page(tmp_path / "game", GOOD_PAGE), suite="none", runs=tmp_path)
    with pytest.raises(library.UsageError, match=r"missing\.scenario"):
        library.check_game(tmp_path / "game", scenarios="missing.scenario", runs=tmp_path)


def test_no_other_kind_of_error_comes_out(tmp_path):
    with pytest.raises(library.PlayproofError):
        library.read_runs(tmp_path / "no\0path")
