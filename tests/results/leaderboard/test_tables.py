import csv
import json
from itertools import product

import pytest

from playproof.results.leaderboard.votes import Choice, Vote, cast
from playproof.results.reading import read_results
from playproof.runs.records import Conditions, ProofCount, Record, Score
from playproof.runs.writer import start_run
from tests.checking import playproof

BUILT = Conditions(name="minecraft, voxel/os/v2", facts={"suite": "voxel", "input": "os", "scorer": 2})
SEASON = Conditions(name="season 1, normal", facts={"season": 1})


class Asked(Record):
    task: dict | None = None


def scored(folder, kind, name, value, task=None, **fields):
    with start_run(folder / "runs", kind, name, Asked(task=task)) as writer:
        entrant = Conditions(name=name, facts={"model": name})
        writer.score(Score(**{"era": BUILT, "seed": 0, **fields}, value=value, value_max=value, entrant=entrant))
    return writer.run.id


def graded_builds(folder, grades, task, **fields):
    """Every build passes all the checks. A grade of None is not given."""
    ids, era = {}, Conditions(name="by j", facts={"judge": "j"})
    for name, values in grades.items():
        for seed, value in enumerate(values):
            ids[name, seed] = scored(folder, "build", name, 100, task, seed=seed, **fields)
            if value is not None:
                scored(folder, "judge", name, value, metric="rubric", era=era, about=ids[name, seed])
    return ids


def tables(folder, *flags):
    return json.loads(playproof(folder, "leaderboard", "--json", *flags).stdout)["tables"]


def standing(table):
    return [(row.entrant.name, row.ranks) for row in table.rows]


def test_builds_are_ranked_on_the_measure_that_tells_them_apart(tmp_path):
    graded_builds(tmp_path, {"a-poor": [25] * 5, "b-good": [100] * 5}, {"rubric": "minecraft"})
    [by_rubric] = tables(tmp_path, "--by", "rubric")
    assert [(row["entrant"]["name"], row["rank"]) for row in by_rubric["rows"]] == [("b-good", 1), ("a-poor", 2)]
    default, checks = read_results(tmp_path / "runs").board().tables
    assert (default.id, default.title, default.leads) == (by_rubric["id"], "Building minecraft", True)
    assert default.finding.startswith("b-good is best")
    assert standing(checks) == [("a-poor", "1 to 2"), ("b-good", "1 to 2")]
    assert checks.rows[0].score.low < 60, "equal scores still leave doubt"
    refused = playproof(tmp_path, "leaderboard", "--by", "votes")
    assert (refused.returncode, "These have rubric, score" in refused.stderr) == (2, True)


@pytest.mark.parametrize(
    ("task", "proved", "grades", "default"),
    [
        ({}, 2, [50, 50, 50], "proved"),
        ({"rubric": "minecraft"}, 2, [50, 50, 50], "rubric"),
        ({}, 0, [50, 50, 50], "rubric"),
        ({}, 0, [50, None, None], "proved"),
        ({"rubric": "minecraft"}, None, [50, None, None], "score"),
    ],
)
def test_the_default_measure_reflects_the_prompt_if_it_was_taken(tmp_path, task, proved, grades, default):
    count = None if proved is None else ProofCount(proved=proved, total=4)
    graded_builds(tmp_path, {"a": grades}, task, requirements=count)
    assert read_results(tmp_path / "runs").board().tables[0].measure == default


def test_an_entry_that_lacks_missions_stands_apart(tmp_path):
    missions = ("dam-road", "night-shift", "relay")
    for mission, seed in product(missions, range(2)):
        scored(tmp_path, "play", "whole", 40, metric="mission", era=SEASON, case=mission, seed=seed)
    scored(tmp_path, "play", "picky", 100, metric="mission", era=SEASON, case="dam-road")
    [table] = read_results(tmp_path / "runs").board().tables
    assert standing(table) == [("whole", "1"), ("picky", "-")]
    printed = playproof(tmp_path, "leaderboard").stdout
    assert "It has not played night-shift and relay." in printed.partition("Not ranked")[2]


def test_an_entry_that_lacks_grades_stands_apart(tmp_path):
    graded_builds(tmp_path, {"whole": [30, 30], "picky": [90, None], "unjudged": [None]}, {})
    assert [row.lacks for row in read_results(tmp_path / "runs").board().tables[0].rows] == [
        "",
        "It has no rubric grade for 1 of its 2 runs.",
        "It has no rubric grade.",
    ]


def test_votes_become_ratings_and_every_export_has_every_measure(tmp_path):
    ids = graded_builds(tmp_path, {"dull": [50] * 6, "fun": [50] * 6}, {}, requirements=ProofCount(proved=1, total=2))
    for one, other in product(range(6), repeat=2):
        vote = Vote(ballot=f"{one} {other}", left=ids["dull", one], right=ids["fun", other], choice=Choice.RIGHT)
        cast(tmp_path / "runs", vote)
    [votes] = tables(tmp_path, "--by", "votes")
    fun, dull = votes["rows"]
    assert (fun["entrant"]["name"], dull["rank"], fun["votes"]["mean"]) == ("fun", 2, 1)
    assert 1000 < fun["score"]["low"] < fun["score"]["mean"] < fun["score"]["high"] <= votes["out_of"]
    for form in ("csv", "json", "markdown"):
        assert playproof(tmp_path, "export", form).returncode == 0
    lines = csv.DictReader((tmp_path / "leaderboard.csv").read_text("utf-8-sig").splitlines())
    exported = json.loads((tmp_path / "leaderboard.json").read_text())["tables"]
    measures = {"score", "proved", "rubric", "votes"}
    assert {line["measure"] for line in lines} == {table["measure"] for table in exported} == measures
    assert (tmp_path / "leaderboard.md").read_text().count("## Building minecraft") == len(measures)


def test_many_votes_on_one_pair_of_builds_do_not_rank_their_entrants(tmp_path):
    ids = graded_builds(tmp_path, {"a": [None], "b": [None]}, {})
    for number in range(100):
        choice = Choice.LEFT if number % 4 else Choice.RIGHT
        cast(tmp_path / "runs", Vote(ballot=str(number), left=ids["a", 0], right=ids["b", 0], choice=choice))
    assert standing(read_results(tmp_path / "runs").board().tables[-1]) == [("a", "1 to 2"), ("b", "1 to 2")]


def test_a_marathon_is_ranked_only_as_it_now_stands(tmp_path):
    with start_run(tmp_path / "runs", "marathon", "racing", Asked()) as writer:
        for value, steered in ((50, False), (45, True)):
            era = Conditions(name="marathon waypoint", facts={"standing": "waypoint", "steered": steered})
            writer.score(Score(metric="rubric", value=value, value_max=value, era=era, entrant=BUILT, seed=0))
    [table] = read_results(tmp_path / "runs").board().tables
    assert (table.title, table.rows[0].score.mean) == ("Marathons on racing, scores so far", 45)
