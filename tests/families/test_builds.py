"""Builds and sweeps of a family's task, by a scripted model."""

import json
import shutil
import zipfile
from unittest.mock import patch

import pytest

from playproof.build.task import choose_task
from playproof.config.settings import Settings
from playproof.errors import UsageError
from playproof.families import instance
from playproof.families.family import TIERS
from playproof.families.instance import draw_instance
from playproof.families.reference import write_reference
from playproof.families.task import season_tasks
from playproof.runs.folder import Run
from playproof.sweep.plan import read_plan
from tests.build.test_other_agents import TOY
from tests.building import run_build, shell, then_done, write
from tests.checking import playproof
from tests.families.games import WALK, WALK_FOLDER
from tests.model_server import ModelServer
from tests.sweeping import plan, sweep, swept

OF_TRIALS = ("expect cell", "expect text", "trial-")


def page(folder, seed, fault=None):
    """The reference game of tier 1, as one file."""
    game = write_reference(draw_instance(WALK, 1, seed), folder / "reference", fault=fault)
    code = (game / "game.js").read_text()
    return (game / "index.html").read_text().replace('<script src="game.js">', f"<script>{code}")


def as_reply(html):
    return f"index.html\n```html\n{html}\n```\n"


def run_json(folder, *arguments):
    done = playproof(folder, *arguments, "--json")
    assert done.stdout, done.stderr
    return json.loads(done.stdout)


@pytest.fixture
def shipped(tmp_path, monkeypatch):
    """The folder of the walk, as the one shipped family."""
    monkeypatch.setattr("playproof.families.family.SHIPPED", tmp_path / "shipped")
    return shutil.copytree(WALK_FOLDER, tmp_path / "shipped/walk")


def test_a_one_shot_is_scored_by_trials_which_verify_replays_and_no_bundle_holds(tmp_path, shipped):
    with ModelServer([as_reply(page(tmp_path, 5, "win"))]) as server:
        flags = ("--model", "llamacpp/any", "--base-url", server.url, "--one-shot")
        built = run_json(tmp_path, "build", "--task", "walk-1", "--seed", 5, *flags)
    assert playproof(tmp_path, "tasks", "walk-1", "--seed", 5).stdout in server.requests[0].last_text
    assert (built["score"], [each["id"] for each in built["checks"] if each["status"] != "pass"]) == (75, ["win"])
    [score] = Run.open(tmp_path / built["run"]).scores()
    assert (score.case, score.era.facts["season"], "prompt" in score.era.facts) == ("walk-1", 1, False)

    assert playproof(tmp_path, "export", "bundle").returncode == 0
    with zipfile.ZipFile(tmp_path / "runs.zip") as bundle:
        published = b"".join(map(bundle.read, bundle.namelist())).decode(errors="replace")
    assert "cannot enter a wall" in published and not any(each in published for each in OF_TRIALS)
    assert [each["holds"] for each in run_json(tmp_path, "verify", "runs.zip")] == [True]

    for name, old, new, told in (
        ("scores.jsonl", '"case":"walk-1"', '"case":"walk-3"', "its score has case 'walk-3'"),
        ("scores.jsonl", '"tier":1', '"tier":3', "its score has tier 3"),
        ("run.json", "cannot enter a wall", "can enter a wall", "Its prompt is not that of walk-1"),
    ):
        forged = shutil.copytree(tmp_path / built["run"], tmp_path / "forged", dirs_exist_ok=True)
        (forged / name).write_text((forged / name).read_text().replace(old, new))
        [refused] = run_json(tmp_path, "verify", forged)
        assert refused["holds"] is False and told in refused["detail"]

    # A later release mends the family, so that the message is not asked for where this game lacks it.
    rules = shipped / "rules.js"
    rules.write_text(rules.read_text().replace('!broken("win") ? "You win"', 'broken("win") ? "You win"'))
    [rescored] = run_json(tmp_path, "rescore")
    assert (rescored["after"], rescored["moved"]) == (100, ["win was fail, and is now pass"])
    assert Run.open(tmp_path / built["run"]).scores()[-1].era.facts["family_digest"] != WALK.digest

    (shipped / "family.toml").write_text('title = "Another walk"')
    [skipped] = run_json(tmp_path, "verify")
    assert skipped["holds"] is None and "draws another prompt" in skipped["detail"]


def test_the_agent_hears_nothing_of_the_trials_even_when_it_goes_on_without_the_familys_folder(tmp_path):
    shutil.copytree(WALK_FOLDER, tmp_path / "walk")
    script = [write("index.html", page(tmp_path, 5, "win")), "Done.", shell("ls -a . .. /tmp")]
    with ModelServer(then_done(script)) as server:
        flags = ("--model", "llamacpp/any", "--base-url", server.url, "--rules", "gate,playtest,proofs,hand-over")
        built = run_json(tmp_path, "build", "--task", "./walk-1", "--seed", 5, *flags)
        assert (built["status"], built["score"], built["proved"], len(server.requests)) == ("finished", 75, None, 2)
        shutil.rmtree(tmp_path / "walk")
        playproof(tmp_path, "tell", built["run"], "Look around.")
        assert run_json(tmp_path, "resume", built["run"])["score"] == 75
    assert len(server.requests) == 4 and not any(each in str(server.requests[-1].messages) for each in OF_TRIALS)
    assert sorted(each.name for each in (tmp_path / built["workspace"]).iterdir()) == ["index.html"]

    assert playproof(tmp_path, "export", "site").returncode == 0
    published = b"".join(file.read_bytes() for file in (tmp_path / "site").rglob("*") if file.is_file())
    assert b"walk-1" in published and b"cannot enter a wall" not in published and b"family.start" not in published
    assert "private family" in playproof(tmp_path, "export", "atif").stderr


def test_another_agent_program_is_given_the_instances_prompt_and_scored_in_its_era(tmp_path):
    task = choose_task(None, f"{WALK_FOLDER}-2").at_seed(5)
    built = run_build(tmp_path, ["Hello."], agent=TOY, task=task, seed=5)
    [score] = built.run.scores()
    assert task.prompt.strip() in built.requests[0].last_text
    assert (score.value, score.case, score.era.facts["suite"]) == (0, "walk-2", "trials")


def test_the_shipped_sweep_plans_every_task_and_draws_none():
    with patch.object(instance, "draw_instance", side_effect=AssertionError):
        jobs = read_plan("builds", Settings(model="llamacpp/any")).jobs
    assert [(job.options.task, job.seed) for job in jobs] == [(it, seed) for seed in range(3) for it in season_tasks()]


def test_a_familys_folder_stands_for_its_tiers_and_one_outside_the_sweeps_folder_needs_trust(tmp_path):
    shutil.copytree(WALK_FOLDER, tmp_path / "mine")
    jobs = plan(tmp_path, 'task = "./mine"\nseeds = 1', model="llamacpp/any").jobs
    assert [job.options.task for job in jobs] == [f"./mine-{tier}" for tier in TIERS]
    assert "no tier 4" in sweep(tmp_path, 'task = "./mine-4"', "--model", "llamacpp/any").stderr
    (strangers := tmp_path / "strangers.toml").write_text(f'task = "{WALK_FOLDER}-1"')
    with pytest.raises(UsageError, match="uses your files"):
        read_plan(str(strangers), Settings(model="llamacpp/any"))


def test_a_sweep_pools_private_families_and_their_seeds_into_one_score_with_an_interval(tmp_path):
    for name in ("walk", "other"):
        shutil.copytree(WALK_FOLDER, tmp_path / name)
    text = 'agent = "one-shot"\nseeds = [5, 6]\n[grid]\ntask = ["./walk-1", "./other-1"]'
    with ModelServer([as_reply(page(tmp_path, 5)), *["I cannot."] * 3]) as server:
        result = swept(tmp_path, text, "--model", "llamacpp/any", "--base-url", server.url, "--workers", 1)
    assert [job["score"] for job in result["jobs"]] == [100, 0, 0, 0]
    [season] = result["seasons"]
    assert season["score"]["low"] < season["score"]["mean"] == 25 < season["score"]["high"]
