"""`tasks`, `family` and `check --task`, with the walk as a private family."""

import json
import shutil
import zipfile
from dataclasses import replace
from unittest.mock import patch

import pytest

import playproof as library
from playproof.config.canary import CANARY
from playproof.families import scoring
from playproof.families.family import TIERS, shipped_families
from playproof.families.instance import draw_instance
from playproof.families.reference import write_reference
from playproof.runs.folder import Run
from tests.checking import playproof, playproof_process, write_page
from tests.families.games import WALK, WALK_FOLDER

TASK = f"{WALK_FOLDER}-1"


def checked(folder, game, *more, seed=5):
    done = playproof(folder, "check", game, "--task", TASK, "--seed", seed, "--json", *more)
    assert done.returncode in (0, 1), done.stderr
    return done.returncode, json.loads(done.stdout)


def statuses(result):
    return {each["id"]: each["status"] for each in result["checks"]}


def exported(folder, *more):
    """Each file of a bundle of the folder's runs."""
    (bundle := folder / "runs.zip").unlink(missing_ok=True)
    assert playproof(folder, "export", "bundle", *more).returncode == 0
    with zipfile.ZipFile(bundle) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_tasks_are_listed_with_their_season_and_tier(tmp_path):
    listed = json.loads(playproof(tmp_path, "tasks", "--json").stdout)
    assert {"id": "minecraft", "season": None, "tier": None} in listed
    assert [each for each in listed if each["season"]] == [
        {"id": f"{name}-{tier}", "season": 1, "tier": tier} for name in shipped_families() for tier in TIERS
    ]
    assert len(playproof(tmp_path, "tasks").stdout.splitlines()) == len(listed) + 1


def test_a_seed_draws_the_prompt_that_is_printed(tmp_path):
    first, again, other = (playproof(tmp_path, "tasks", TASK, "--seed", seed).stdout for seed in (5, 5, 6))
    assert first == again != other
    assert CANARY in first and "index.html" in first and "cannot enter a wall" in first


def test_listing_tasks_does_not_load_v8(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    done = playproof_process(tmp_path, "tasks")
    assert "playproof.families.task" in done.stderr and "mini_racer" not in done.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("tasks", "minecraf"), "Did you mean 'minecraft'"),
        (("tasks", f"{WALK_FOLDER}-4"), "has no tier 4"),
        (("tasks", WALK_FOLDER), "is a family. Add a tier"),
        (("tasks", "./mine-2"), "there is no ./mine/family.toml"),
        (("tasks", TASK, "--seed", -1), "'seed' cannot be -1"),
        (("tasks", "--seed", 1), "draws the prompt of one task"),
        (("check", ".", "--task", "minecraft"), "not a task with trials"),
        (("check", ".", "--task", ""), "not a task with trials"),
        (("check", ".", "--task", TASK, "--skip", "loads", "--fps", 30), "Leave out --skip and --fps"),
        (("check", ".", "--task", TASK, "--seeds", 2), "one instance"),
        (("check", ".", "--task", TASK, "--shrink"), "Leave out --requirements and --shrink"),
        (("family", "reference", TASK, "out", "--fault", "wall"), "Did you mean 'walls'"),
        (("family", "reference", TASK, "."), "would be lost"),
        (("family", "copy", "nothing", "out"), "There is no family 'nothing'"),
        (("marathon", "start", "--task", TASK, "--model", "llamacpp/any"), "hidden trials"),
        (("build", "--task", TASK, "--model", "llamacpp/any", "--workdir", WALK_FOLDER.parent), "reference game"),
        (("build", "--task", TASK, "--model", "llamacpp/any", "--requirements", "index.html"), "its own rules"),
    ],
)
def test_a_mistake_is_refused_before_anything_is_written(tmp_path, arguments, message):
    write_page(tmp_path, "<p>Hello")
    done = playproof(tmp_path, *arguments)
    assert done.returncode == 2 and message in done.stderr
    assert [each.name for each in tmp_path.iterdir()] == ["index.html"]


def test_the_reference_game_scores_100_whatever_it_declares_and_whatever_it_throws(tmp_path):
    assert playproof(tmp_path, "family", "reference", TASK, "game", "--seed", 5).returncode == 0
    (tmp_path / "game/playproof.game.toml").write_text('query = "cheat=1"\n')
    with (tmp_path / "game/game.js").open("a") as script:
        script.write(";if (location.search) document.body.remove(); addEventListener('keyup', () => nothing());")
    code, result = checked(tmp_path, "game")
    assert (code, result["score"], result["task"]) == (0, 100, "walk-1")
    assert statuses(result) == dict.fromkeys(["walk", "walls", "coins", "win"], "pass")
    [score] = Run.open(tmp_path / result["run"]).scores()
    assert (score.case, score.seed) == ("walk-1", 5)
    assert score.era.facts.items() >= {"season": "private", "family_digest": WALK.digest, "tier": 1}.items()


def test_a_fault_costs_its_rule_and_is_shown_replayed_and_kept_out_of_exports(tmp_path):
    playproof(tmp_path, "family", "reference", TASK, "game", "--seed", 5, "--fault", "win")
    code, result = checked(tmp_path, "game")
    [failed] = [each for each in result["checks"] if each["status"] != "pass"]
    assert (code, result["score"], failed["id"]) == (1, 75, "win")
    assert '`expect text "You win" now`' in failed["detail"] and len(failed["pictures"]) == 2
    assert "While no coin is left" in (tmp_path / result["report"]).read_text()
    scenario = tmp_path / result["run"] / failed["scenario"]
    again = playproof(tmp_path, "check", "game", "--suite", "none", "--scenario", scenario, "--runs", "other")
    assert again.returncode == 1 and 'expect text "You win" now' in again.stderr

    published = b"".join(exported(tmp_path).values())
    assert not any(secret in published for secret in (b"family.start", b"expect text", b"While no coin is left"))
    assert [each["holds"] for each in json.loads(playproof(tmp_path, "verify", "runs.zip", "--json").stdout)] == [None]
    assert scenario.read_bytes() in exported(tmp_path, "--with-families").values()
    assert [each["holds"] for each in json.loads(playproof(tmp_path, "verify", "runs.zip", "--json").stdout)] == [True]


def test_a_blank_page_scores_0_and_no_rule_is_tried_twice(tmp_path):
    with patch.object(scoring, "PlaybackRequest", wraps=scoring.PlaybackRequest) as played:
        report = library.check_game(write_page(tmp_path / "game", ""), task=TASK, seed=5, runs=tmp_path, clips=False)
    assert (report.score, report.score_max, len(report.problems)) == (0, 0, 4)
    assert played.call_count == 4 < len(draw_instance(WALK, 1, 5).trials)


def test_a_frozen_page_is_given_up_on(tmp_path, monkeypatch):
    monkeypatch.setattr(scoring, "MOST_FREEZES_IN_A_ROW", 1)
    monkeypatch.setattr("playproof.check.trials.TRIAL_LIMITS", replace(scoring.TRIAL_LIMITS, silence_seconds=4))
    write_reference(draw_instance(WALK, 1, 5), tmp_path / "game")
    with (tmp_path / "game/game.js").open("a") as script:
        script.write(";addEventListener('keydown', () => { for (;;); });")
    code, result = checked(tmp_path, "game")
    assert (code, result["score"], list(statuses(result).values())) == (1, 0, ["fail", *["blocked"] * 3])
    assert "froze" in result["checks"][0]["detail"]


def test_a_family_whose_page_differs_from_its_rules_fails_its_own_test(tmp_path):
    rules = shutil.copytree(WALK_FOLDER, tmp_path / "mine") / "rules.js"
    # Only the page has a document, so the oracle expects a message that is never shown, and a fault that is not there.
    changed = rules.read_text().replace('!broken("win")', '!broken("win") && !globalThis.document')
    rules.write_text(changed.replace('!broken("walls")', '(!broken("walls") || globalThis.document)'))
    done = playproof(tmp_path, "family", "test", "./mine-1", "--json")
    [found] = json.loads(done.stdout)
    assert (done.returncode, list(found["broken"]), found["uncaught"]) == (1, ["win"], ["walls"])
