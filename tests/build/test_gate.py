"""The gate, the playtest tool and the hand-over, with the real browser."""

import json

import pytest

from playproof.agent.events import Recovered
from playproof.agent.rules import Rule
from playproof.build.events import SnapshotChecked
from playproof.build.statistics import build_statistics
from playproof.build.task import choose_task
from playproof.check.results import CheckResult
from tests.building import BROKEN_PAGE, DONE, GOOD_PAGE, call, run_build, shell, write

STUB = """
const nothing = new Proxy(function () {}, { get: () => nothing, apply: () => undefined });
const gl = { enable: nothing, scissor: nothing, clearColor: nothing, clear: nothing };
window.__suiteResult = { passed: 14, failed: 0, total: 14 };
"""
STUBBED_PAGE = GOOD_PAGE.replace('const gl = document.getElementById("view").getContext("webgl");', STUB)
GOOD, BROKEN, PLAYTEST = write("index.html", GOOD_PAGE), write("index.html", BROKEN_PAGE), call("playtest")


def page(built):
    return (built.workspace / "index.html").read_text()


def score(built):
    return built.run.scores()[-1].value


def test_a_model_that_playtests_and_mends_its_game_ends_higher_than_it_began(tmp_path):
    def model(request):
        if "startTheGame" in request.last_text:
            return call("edit", path="index.html", old="startTheGame", new="begin")
        return [BROKEN, PLAYTEST][request.number] if request.number < 2 else DONE

    built = run_build(tmp_path, model, *(set(Rule) - {Rule.PROOFS}))
    first, last = map(CheckResult.read, built.run.children())
    assert first.score < last.score == score(built)
    assert not built.run.events(SnapshotChecked)[-1].failing
    figures = build_statistics(built.run)
    assert figures.tool_calls == {"write": 1, "playtest": 1, "edit": 1}
    assert 0 < figures.first_ran_minute <= figures.first_passed_minute < figures.seconds / 60
    assert figures.calls == sum(figures.thinking_levels.values()) == sum(band.calls for band in figures.speed)
    assert figures.time.checks > figures.time.tools


@pytest.mark.parametrize("on", [True, False])
def test_the_gate_sends_back_a_model_that_stubs_webgl_and_says_done(tmp_path, on):
    script = [write("index.html", STUBBED_PAGE), "All 14 of my tests pass. Done.", GOOD]
    built = run_build(tmp_path, script, "gate" if on else "none")
    assert page(built) == (GOOD_PAGE if on else STUBBED_PAGE)
    assert (score(built) > 80) is on
    if on:
        sent_back = built.requests[2]
        assert "Not finished" in sent_back.last_text and "FAIL" in sent_back.last_text
        assert "data:image/jpeg" in json.dumps(sent_back.messages[-1])


def test_the_gate_cannot_be_talked_past(tmp_path):
    built = run_build(tmp_path, [], "gate")
    assert (built.handed.outcome, score(built)) == ("stuck", 0)
    assert {"no index.html" in text for text in built.told("gate")} == {True}


@pytest.mark.parametrize("on", [True, False])
def test_a_game_broken_in_the_last_turn_is_handed_over_as_it_last_worked(tmp_path, on):
    built = run_build(tmp_path, [GOOD, BROKEN], "hand-over" if on else "none", turns=2)
    assert page(built) == (GOOD_PAGE if on else BROKEN_PAGE)
    assert (score(built) > 80) is on
    assert bool(built.handed.instead_of) is on


def test_a_stuck_agent_is_rolled_back_to_its_best_version(tmp_path):
    built = run_build(tmp_path, [GOOD, PLAYTEST, BROKEN, PLAYTEST, *[shell("ls")] * 6], "playtest", "guard", "recovery")
    assert [recovered.how for recovered in built.run.events(Recovered)] == ["reorient", "roll_back"]
    assert page(built) == GOOD_PAGE
    assert "put back as they were at turn 1" in built.requests[-1].last_text


@pytest.mark.parametrize("on", [True, False])
def test_a_model_that_never_plays_its_game_is_told_how_it_plays(tmp_path, on):
    script = [*(write(f"{n}.txt", "") for n in range(7)), write("index.html", "<script>oops(</script>")]
    built = run_build(tmp_path, script, "spot-check" if on else "none")
    assert ("A routine check" in json.dumps(built.requests[-1].messages[-3:])) is on


def test_a_blind_agent_sees_only_basic_on_another_seed(tmp_path):
    script = [write("index.html", "<script>oops(</script>"), PLAYTEST]
    built = run_build(tmp_path, script, "playtest", task=choose_task(None, "minecraft"), blind=True, seed=4)
    shown, scored = (child.header.settings for child in built.run.children())
    assert (shown["suite"], shown["seed"], scored["suite"], scored["seed"]) == ("basic", 5, "voxel", 4)
    assert b"hotbar" not in built.requests[-1].raw and b"scenario" not in built.requests[-1].raw
    assert built.run.scores()[-1].era.facts["blind"]


def test_playtest_plays_the_models_own_scenario_and_names_a_wrong_step(tmp_path):
    scenarios = ["start\nhold d 0.5s\nexpect picture changed", 'expect text "You win"', "start\nhodl w 1s"]
    built = run_build(tmp_path, [GOOD, *(call("playtest", scenario=text) for text in scenarios)], "playtest")
    assert [text.split(":")[0] for text in built.results[1:]] == [
        "Scenario pass",
        "Scenario fail",
        "The scenario, line 2",
    ]
    assert "Did you mean 'hold'" in built.results[3]


def test_a_scenario_with_too_many_pictures_shows_its_last_and_says_so(tmp_path):
    scenario = "\n".join(f'screenshot "shot {number}"' for number in range(6))
    built = run_build(tmp_path, [GOOD, call("playtest", scenario=scenario)], "playtest")
    assert "are shown), in order: " in built.results[1]
    assert ("shot 0" in built.results[1], "shot 5" in built.results[1]) == (False, True)
