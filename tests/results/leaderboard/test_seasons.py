import json
import subprocess
import sys
from itertools import product

import pytest

from playproof.results.reading import read_results
from playproof.runs.records import Conditions, Record, Score
from playproof.runs.writer import start_run
from tests.checking import playproof
from tests.stored import unpack

TASKS = [("crates", 1), ("crates", 2), ("gems", 1), ("gems", 2), ("gems", 3)]


class Asked(Record):
    task: dict
    label: str | None
    seed: int


def building(runs, name, family, tier, seed, season=1):
    task = {"name": family, "tier": tier, "private": season == "private", "prompt_digest": str(seed)}
    asked = Asked(
        task={"name": f"{family}-{tier}", "prompt": f"{family} {seed}", "family": task}, label=name, seed=seed
    )
    return start_run(runs, "build", f"{family}-{tier}", asked)


def built(runs, name, family, tier, value, seed=0, season=1, **facts):
    facts = {"suite": "trials", "season": season, "family": family, "family_digest": "a", "tier": tier} | facts
    era = Conditions(name=f"{family}-{tier}, trials/os/v1", facts=facts)
    score = Score(
        value=value,
        value_max=value,
        era=era,
        entrant=Conditions(name=name, facts={"model": name}),
        seed=seed,
        case=f"{family}-{tier}",
        parts={"push": value / 100},
    )
    with building(runs, name, family, tier, seed, season) as writer:
        writer.score(score)
    return writer.run


def means(table):
    return [(row.entrant.name, row.score.mean, row.lacks) for row in table.rows]


def test_a_season_is_one_table_in_which_each_task_weighs_the_same(tmp_path):
    runs = tmp_path / "runs"
    for family, tier in TASKS:
        built(runs, "whole", family, tier, 100 if tier == 1 else 0)
    for seed in (1, 2, 3):
        built(runs, "whole", "gems", 1, 100, seed)
    built(runs, "picky", "gems", 1, 100)
    built(runs, "whole", "mine", 1, 70, season="private")
    built(runs, "whole", "gems", 1, 5, network=True)
    season, *others = read_results(runs).board().tables
    assert (season.title, season.measure_name) == ("Building games, season 1", "rules that hold")
    assert season.conditions.endswith("on 5 tasks")
    assert means(season) == [
        ("whole", 40, ""),
        ("picky", 100, "It has not played crates-1, crates-2, gems-2 and gems-3."),
    ]
    whole = season.rows[0]
    assert 0 < whole.score.low < 40 < whole.score.high < 100
    assert {tier: mean.mean for tier, mean in whole.tiers.items()} == {"1": 100, "2": 0, "3": 0}
    assert {(it.title, it.rows[0].score.mean) for it in others} == {
        (season.title, 5),
        ("Building games, private season", 70),
    }
    for era in (season.era.id, "private"):
        [chosen] = json.loads(playproof(tmp_path, "leaderboard", "--era", era, "--json").stdout)["tables"]
        assert chosen["rows"][0]["score"]["mean"] == (70 if era == "private" else 40)
    printed = playproof(tmp_path, "leaderboard", "--details").stdout
    assert all(words in printed for words in ("tier 3", "Scores by task", "Pass rates in gems-3"))


@pytest.mark.parametrize(("again", "kept", "apart"), [("a", 50, 100), ("ab", 75, 50)])
def test_two_versions_of_a_task_are_never_averaged(tmp_path, again, kept, apart):
    for name, family in product("ab", ("crates", "gems")):
        built(tmp_path, name, family, 1, 50)
    for name in again:
        built(tmp_path, name, "gems", 1, 100, family_digest="b")
    season, other = read_results(tmp_path).board().tables
    assert means(season) == [("a", kept, ""), ("b", kept, "")]
    assert (other.title, other.rows[0].score.mean) == ("Building gems-1", apart)
    assert "another version of gems-1" in other.conditions


def test_private_missions_pool_as_families_do(tmp_path):
    for mission, value in (("mine", 20), ("yours", 60)):
        era = Conditions(name="season private, hard", facts={"season": "private", "mission": mission})
        entrant = Conditions(name="rush", facts={})
        with start_run(tmp_path, "play", mission, Record()) as writer:
            writer.score(
                Score(metric="mission", value=value, value_max=value, era=era, entrant=entrant, seed=0, case=mission)
            )
    [table] = read_results(tmp_path).board().tables
    assert (table.title, table.conditions) == ("Playing the shooter, private season", "hard, on mine and yours")
    assert means(table) == [("rush", 40, "")]


def test_a_failed_build_is_missing_from_its_own_season_whatever_its_seed_drew(tmp_path):
    built(tmp_path, "a", "crates", 1, 90)
    built(tmp_path, "a", "mine", 1, 90, season="private")
    for family, seed in (("crates", 1), ("gems", 0)):
        with pytest.raises(OSError), building(tmp_path, "a", family, 1, seed):
            raise OSError
    rows = {table.era.facts["season"]: table.rows[0] for table in read_results(tmp_path).board().tables}
    assert (rows[1].missing, rows[1].score_if_missing_were_zero, rows["private"].missing) == (2, 22.5, 0)


def test_the_grades_of_a_seasons_builds_pool_too_and_do_not_lead(tmp_path):
    for family, grade in (("crates", 20), ("gems", 60)):
        run = built(tmp_path, "a", family, 1, 90)
        [score] = run.scores()
        era = Conditions(name="by j", facts={"judge": "j", "built_under": score.era.id})
        changes = {"metric": "rubric", "value": grade, "era": era, "about": run.id, "case": None}
        with start_run(tmp_path, "judge", family, Record()) as writer:
            writer.score(score.model_copy(update=changes))
    assert [(it.measure, it.rows[0].score.mean) for it in read_results(tmp_path).board().tables] == [
        ("score", 90),
        ("rubric", 40),
    ]


def test_a_leaderboard_does_not_wait_for_the_code_that_builds_or_plays(tmp_path):
    unpack(tmp_path / "runs")
    command = [sys.executable, "-X", "importtime", "-m", "playproof", "leaderboard", "--runs", tmp_path / "runs"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "requirements proved" in done.stdout
    assert not [name for name in ("playwright", "cv2", "vizdoom", "playproof.kinds") if name in done.stderr]
