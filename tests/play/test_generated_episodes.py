"""Generated missions in the engine."""

import json
import re

from playproof.play import kind
from playproof.play.commands import guide
from playproof.play.generated.site import FeatureKind
from tests.checking import playproof
from tests.model_server import MODEL, Call, ModelServer, Say
from tests.playing import playing

ORDERS = re.compile(r"shoot it|TARGET|Do it last|do not shoot|use to |attack it|take it|fails the mission", re.I)


def easy(**given):
    return playing("mint", **{"difficulty": "easy", "monsters": True, "decisions": None, **given})


def follow(table, until):
    """Takes the proof's steps, and returns the first for which `until` holds without taking it."""
    for step in table.episode.assignment.proof.steps:
        if until(step):
            return step
        table.episode.step(step.action)
    raise AssertionError("the proof has no such step")


def test_the_engine_agrees_with_the_proof_at_every_step_and_the_text_gives_no_orders():
    with easy() as table:
        episode, texts = table.episode, [table.text]
        for step in episode.assignment.proof.steps:
            state = episode.step(step.action).state
            assert (state.health, state.area) == (
                step.state.health,
                episode.assignment.mission.site.rooms[step.state.room].name,
            )
            texts.append(table.text)
    assert (episode.ending, episode.score()) == ("completed", 100)
    assert not ORDERS.search("\n".join([guide(episode.profile, "text"), *texts]))
    assert ["Rules of the site" in text for text in texts[:2]] == [True, False]
    for record in episode.assignment.mission.records.values():
        assert sum(all(str(entry) in text for entry in record) for text in texts) == 1


def test_a_wrong_pick_fails_its_objective_for_good_and_starts_the_alarm():
    with easy() as table:
        mission, proof = table.episode.assignment.mission, table.episode.assignment.proof
        right = follow(table, lambda step: any(step.subject in answer for answer in proof.answers.values()))
        choice = next(thing.feature for thing in mission.things if thing.id == right.action.target)
        wrong = next(
            it for it in mission.things if it.feature == choice and it.name not in proof.answers[choice.puzzle]
        )
        assert table.do(f"use {wrong.id}").outcome == "wrong_pick"
        assert "Objective (failed)" in table.text
        assert "Alarm: sounding" in table.text
        assert "RedCard" not in table.game.world.carried
        assert table.episode.step(right.action).outcome == "no_effect"
        assert not table.episode.ending


def test_a_guard_who_is_left_alive_fires_at_each_leaving_until_the_player_dies():
    with easy(decisions=200) as table:
        site = table.episode.assignment.mission.site
        guarded = {site.rooms[it.room].name for it in site.features if it.kind is FeatureKind.GUARD}
        while not table.episode.ending:
            before, area = table.episode.state.health, table.episode.state.area
            shot = int(re.search(r"shot (\d+)", table.line("guard"))[1]) if area in guarded else 0
            ways = re.findall(r"^ (w\d+) [^;]*; to ([\w ]+)(?:, visited)?$", table.text, re.MULTILINE)
            step = table.do(f"go {max(ways, key=lambda way: way[1] in guarded)[0]}")
            assert step.state.health == max(before - shot, 0)
        assert (table.episode.ending, step.outcome, table.episode.score()) == ("died", "died", 0)


def test_what_is_not_in_the_room_cannot_be_named():
    with easy() as table:
        mission = table.episode.assignment.mission
        far = next(thing.id for thing in mission.things if thing.feature.room != mission.start.room)
        assert [table.do(command).outcome for command in (f"use {far}", "walk 0 0", "go w999")] == ["malformed"] * 3


def test_a_model_keeps_its_whole_history_and_its_episode_is_verified(tmp_path):
    solution = playproof(tmp_path, "levels", "--solution", "mint", "--difficulty", "easy").stdout
    route = re.findall(r"^ +\d+  (go|use|attack) (\w+)", solution, re.MULTILINE)
    with ModelServer([Say(calls=[Call(verb, {"target": id})]) for verb, id in route]) as server:
        model = "--model", f"vllm/{MODEL}", "--base-url", server.url
        result = json.loads(playproof(tmp_path, "play", "mint", "--difficulty", "easy", *model, "--json").stdout)
    assert result["score"] == 100
    last = json.dumps(server.requests[-1].body)
    assert all(f"Decision {number} of" in last for number in range(1, len(route) + 1))
    verified = playproof(tmp_path, "verify", result["run"])
    assert verified.returncode == 0, verified.stdout + verified.stderr


def test_a_run_of_another_generator_is_skipped_by_verify_and_not_failed(tmp_path, monkeypatch):
    playproof(tmp_path, "play", "mint", "--difficulty", "easy", "--player", "rush")
    monkeypatch.setattr(kind, "GENERATOR_VERSION", kind.GENERATOR_VERSION + 1)
    [run] = tmp_path.rglob("run.json")
    verified = playproof(tmp_path, "verify", run.parent)
    assert verified.returncode == 0
    assert re.match(r"skip.*Version \d+ of the generator", verified.stdout)


def test_the_baselines_lose_and_keyword_plays_season_1_too(tmp_path):
    def played(level, player, *more):
        return json.loads(playproof(tmp_path, "play", level, "--player", player, *more, "--json").stdout)

    assert played("mint", "rush", "--difficulty", "easy")["detail"].startswith("You left with an objective undone")
    assert played("mint", "keyword", "--difficulty", "hard")["score"] < 25
    assert played("bunker", "keyword", "--decisions", 2)["decisions"] == 2


def test_each_sort_of_level_refuses_the_observations_of_the_other(tmp_path):
    for level, profile, message in (("mint", "2c", "only +picture"), ("bunker", "plain", "only for generated")):
        done = playproof(tmp_path, "play", level, "--player", "rush", "--observation", profile)
        assert (done.returncode, message in done.stderr) == (2, True)
