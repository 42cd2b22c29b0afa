import ast
from pathlib import Path

import pytest

from playproof.errors import UsageError
from playproof.play.commands import offered
from playproof.play.observation.features import FEATURES, STEPS, Profile
from playproof.play.players import explorer, reading
from tests.playing import playing

# What is done first, and words that are then told only with the feature.
TOLD = {
    "position": ([], "Health 100"),
    "objective": ([], "Objective (open): Destroy the tank."),
    "things": ([], "medikit"),
    "ways": ([], "shed door: "),
    "brief": ([], "The exit is about"),
    "panels": ([], "no handle, panel p1 opens it"),
    "vehicles": ([], "truck"),
    "auto_press": (["walk p1"], "Pressed p1"),
    "visited": (["use p1", "go w2"], "to yard, visited"),
    "unexplored": (["use p1", "go w2"], "office door"),
    "padlocks": ([], "locked by a padlock, shoot it: t"),
    "heights": ([], "down 192, no climbing back"),
    "doorways": (["walk w3"], "At the doorway, but not through it"),
    "inventory": (["walk {drive}"], "Carrying: drive"),
    "keys": ([], "locked from this side, needs yellow keycard (not seen)"),
    "targets": (["attack {padlock:}", "go w4"], "TARGET: attack it"),
    "groups": ([], "2 further off"),
    "storeys": (["use p1", "go w2", "go {to gallery}"], "96 below you"),
    "friends": (["use p1", "go w2", "go {to gallery}"], "friend, do not shoot"),
    "hazards": (["attack {padlock:}", "go w4", "attack {tank}"], "HAZARD: Poison gas"),
    "places": ([], "Enter store: "),
    "door_times": (["use p1"], "It stays open for 10 s, and the route to it takes about 1 s"),
}
TESTED_ALONE = {
    "stalls",
    "go",
    "stable_ids",
    "no_windows",
    "budget",
    "picture",
}


def text_after(commands, observation):
    with playing(observation=observation) as table:
        for command in commands:
            table.do(command)
        return table.text


@pytest.mark.parametrize("feature", [feature for feature in FEATURES if feature not in TESTED_ALONE])
def test_a_feature_tells_what_is_not_told_without_it(feature):
    commands, words = TOLD[feature]
    assert words in text_after(commands, "2i")
    assert words not in text_after(commands, f"2i,-{feature}")


def test_a_window_is_a_way_out_only_without_its_feature():
    commands = ["attack {padlock:}", "go w4"]
    assert "to cage" not in text_after(commands, "2i")
    assert "to cage" in text_after(commands, "2i,-no_windows")


def test_go_is_offered_only_with_its_feature():
    assert "go" in offered(Profile.read("2d"))
    assert "go" not in offered(Profile.read("2c"))


@pytest.mark.parametrize(("observation", "same"), [("2i", True), ("2i,-stable_ids", False)])
def test_ids_last_only_with_their_feature(observation, same):
    with playing(observation=observation) as table:
        before = table.line("truck").split()[0]
        table.do("walk {truck}")
        assert (table.line("truck").split()[0] == before) == same


def test_the_budget_scales_with_the_anchor_time_only_with_its_feature():
    with playing("relay-station", decisions=None) as scaled:
        anchor = scaled.episode.assignment.anchor_seconds()
        assert scaled.episode.budget == round(2.5 * anchor) > 150
    with playing("relay-station", decisions=None, observation="2g") as flat:
        assert flat.episode.budget == 150


@pytest.mark.parametrize(("observation", "told"), [("2i", True), ("2i,-stalls", False)])
def test_a_second_stall_in_one_place_is_told_only_with_its_feature(observation, told):
    with playing(observation=observation) as table:
        table.game.world.engine.command("god; summon Demon; freeze; take Clip; take Chaingun; take Pistol; take Fist")
        table.do("wait 1")
        x, y, _ = next(it.at for it in table.game.world.tracker.things.values() if it.name == "Demon")
        steps = [table.do(f"walk {x:.0f} {y:.0f}") for _ in range(4)]
        assert steps[0].outcome == "stalled"
        assert "stalled_again" in [step.outcome for step in steps]
        assert any("where you stalled before" in step.told for step in steps) == told


def test_nothing_is_told_of_what_has_not_been_seen():
    with playing() as table:
        listed = table.text.partition("Ways out")[2]
        assert not any(word in listed for word in ("clerk", "console", "tank", "EXIT"))
        unseen = next(it.number for it in table.game.world.tracker.things.values() if it.kind.name == "console")
        assert "is not an id that you know" in table.do(f"walk t{unseen}").told


def test_a_profile_holds_all_before_it_and_has_one_name():
    profiles = [Profile.read(step) for step in STEPS]
    assert all(one.features < other.features for one, other in zip(profiles, profiles[1:], strict=False))  # noqa: RUF007
    assert str(Profile.read("2f +storeys")) == "2g"
    with pytest.raises(UsageError, match=r"'wayz' is not a feature.*ways"):
        Profile.read("2i,-wayz")


def test_the_explorer_imports_nothing_of_the_level_or_the_walker():
    for module in (explorer, reading):
        tree = ast.parse(Path(module.__file__).read_text())
        ours = {
            node.module for node in ast.walk(tree) if isinstance(node, ast.ImportFrom) and "playproof" in node.module
        }
        assert ours <= {"playproof.play.actions", "playproof.play.player", "playproof.play.players.reading"}
