import ast
from pathlib import Path

import pytest

from playproof.errors import UsageError
from playproof.play.commands import offered
from playproof.play.observation.features import STEPS, ObservationFeature, Profile
from playproof.play.players import explorer, reading
from tests.playing import playing

# What is done first, and words that are then told only with the feature.
TOLD = {
    ObservationFeature.POSITION: ([], "Health 100"),
    ObservationFeature.OBJECTIVE: ([], "Objective (open): Destroy the tank."),
    ObservationFeature.THINGS: ([], "medikit"),
    ObservationFeature.WAYS: ([], "shed door: "),
    ObservationFeature.BRIEF: ([], "The exit is about"),
    ObservationFeature.PANELS: ([], "no handle, panel p1 opens it"),
    ObservationFeature.VEHICLES: ([], "truck"),
    ObservationFeature.AUTO_PRESS: (["walk p1"], "Pressed p1"),
    ObservationFeature.VISITED: (["use p1", "go w2"], "to yard, visited"),
    ObservationFeature.UNEXPLORED: (["use p1", "go w2"], "office door"),
    ObservationFeature.PADLOCKS: ([], "locked by a padlock, shoot it: t"),
    ObservationFeature.HEIGHTS: ([], "down 192, no climbing back"),
    ObservationFeature.DOORWAYS: (["walk w3"], "At the doorway, but not through it"),
    ObservationFeature.INVENTORY: (["walk {drive}"], "Carrying: drive"),
    ObservationFeature.KEYS: ([], "locked from this side, needs yellow keycard (not seen)"),
    ObservationFeature.TARGETS: (["attack {padlock:}", "go w4"], "TARGET: attack it"),
    ObservationFeature.GROUPS: ([], "2 further off"),
    ObservationFeature.STOREYS: (["use p1", "go w2", "go {to gallery}"], "96 below you"),
    ObservationFeature.FRIENDS: (["use p1", "go w2", "go {to gallery}"], "friend, do not shoot"),
    ObservationFeature.HAZARDS: (["attack {padlock:}", "go w4", "attack {tank}"], "HAZARD: Poison gas"),
    ObservationFeature.PLACES: ([], "Enter store: "),
    ObservationFeature.DOOR_TIMES: (["use p1"], "It stays open for 10 s, and the route to it takes about 1 s"),
}
TESTED_ALONE = {
    ObservationFeature.STALLS,
    ObservationFeature.GO,
    ObservationFeature.STABLE_IDS,
    ObservationFeature.NO_WINDOWS,
    ObservationFeature.BUDGET,
    ObservationFeature.PICTURE,
}


def text_after(commands, observation):
    with playing(observation=observation) as table:
        for command in commands:
            table.do(command)
        return table.text


@pytest.mark.parametrize("feature", [feature for feature in ObservationFeature if feature not in TESTED_ALONE])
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
