"""Faults that leave each other alone share a game, to keep this short. `benchmarks/faults.py` plants each alone."""

import pytest

from playproof.check.results import Status
from playproof.checks.reference import write_game
from tests.checking import check, detail, failed, variant, with_status


def test_each_broken_feature_fails_its_own_check_and_no_other(tmp_path):
    faults = ["throws_in_play", "no_hud", "inverted_look", "swapped_strafe", "no_jump", "no_break", "dead_hotbar"]
    result, run = check(tmp_path, write_game(tmp_path / "game", [*faults, "look_spike", "context_menu"]))
    assert result.suite == "voxel"
    assert failed(result) == {"no_errors", "hud", "look", "walk", "jump", "break", "hotbar"}
    assert result.score == result.score_max == 50
    assert "A moved the player right" in detail(result, "walk")
    assert "mouse up turned the view 15° down" in detail(result, "look")
    assert [advisory.id for advisory in result.advisories] == ["look_spike", "context_menu"]
    assert all((run / picture.path).is_file() for verdict in result.checks for picture in verdict.pictures)
    assert all(verdict.pictures for verdict in result.checks)


def test_synthetic_input_catches_faults_that_show_only_after_turning(tmp_path):
    game = write_game(tmp_path / "game", ["walk_ignores_heading", "mirrored_aim", "no_resume"])
    result, _ = check(tmp_path, game, input="synthetic", only=["starts", "look", "walk", "jump", "break", "resume"])
    assert result.input == result.era.facts["input"] == "synthetic"
    assert failed(result) == {"walk", "break", "resume"}
    assert with_status(result, Status.PASS) == {"starts", "look", "jump"}


@pytest.mark.parametrize(
    ("label", "action", "problem"),
    [
        ("New World", "view.requestPointerLock()", "did not go back into play"),
        ("Alusta", "location.reload()", "only by loading the page again"),
    ],
)
def test_starting_over_does_not_make_up_for_a_dead_resume_button(tmp_path, label, action, problem):
    page = write_game(tmp_path / "game", ["no_resume"]) / "index.html"
    button = f'<button onclick="{action}">{label}</button>'
    page.write_text(page.read_text().replace('<p id="notice"', f'{button}<p id="notice"'))
    result, _ = check(tmp_path, page.parent, only=["resume"])
    assert failed(result) == {"resume"}
    assert problem in detail(result, "resume")


def test_an_edit_that_is_undone_does_not_count(tmp_path):
    result, _ = check(tmp_path, write_game(tmp_path / "game", ["edits_do_not_last"]), only=["break"])
    assert failed(result) == {"break"}
    assert "did not last" in detail(result, "break")


def test_an_empty_hand_is_filled_with_the_middle_button(tmp_path):
    controls = write_game(tmp_path / "game") / "controls.js"
    picking = "if (button === 1) this.picked = true; if (button === 2 && this.picked)"
    controls.write_text(controls.read_text().replace("if (button === 2)", picking))
    result, _ = check(tmp_path, controls.parent, only=["place"])
    assert detail(result, "place").startswith("After gathering a block and a right click, a block appeared")


def test_an_invisible_world_does_not_pass_on_its_sky_and_hud(tmp_path):
    result, _ = check(tmp_path, write_game(tmp_path / "game", ["invisible_world"]))
    assert failed(result) == {"renders"}
    assert with_status(result, Status.BLOCKED) == {"ground", "look", "walk", "jump", "break", "place", "resume"}


def test_a_respawn_loop_is_neither_standing_nor_a_jump(tmp_path):
    game = write_game(tmp_path / "game", ["falls_through_floor"])
    result, _ = check(tmp_path, game, only=["ground", "jump"])
    assert "ground" in failed(result)
    assert result.score_max == 0


@pytest.mark.parametrize(("fault", "cause", "score"), [("dead_start", "starts", 7.1), ("missing_script", "loads", 0)])
def test_a_dead_page_scores_near_nothing_on_the_suite_of_its_kind(tmp_path, fault, cause, score):
    result, _ = check(tmp_path, write_game(tmp_path / "game", [fault]))
    assert (result.suite, failed(result), result.score) == ("voxel", {cause}, score)


def test_the_fingerprint_repeats_and_changes_with_one_buried_block_or_the_seed(tmp_path):
    def fingerprint(faults=(), **asked):
        return check(tmp_path, write_game(tmp_path / "game", faults), only=["renders"], **asked)[0].fingerprint

    usual = fingerprint()
    assert usual
    assert fingerprint(input="synthetic") == usual
    assert len({usual, fingerprint(["buried_block"]), fingerprint(seed=1)}) == 3


def test_a_game_with_no_camera_is_measured_from_its_picture(tmp_path):
    game = variant(tmp_path, "marcher", ('held.has("KeyD") - held.has("KeyA")', 'held.has("KeyA") - held.has("KeyD")'))
    result, _ = check(tmp_path, game, suite="voxel", only=["renders", "look", "walk", "jump"])
    assert (failed(result), with_status(result, Status.PASS)) == ({"walk"}, {"renders", "look", "jump"})
    assert "image motion" in detail(result, "look")
    assert "A moved the player right" in detail(result, "walk")
    assert "W moved" not in detail(result, "walk")
    assert result.fingerprint is None


def test_a_player_some_way_off_a_small_world_walks_up_to_it_and_one_held_above_it_does_not_stand(tmp_path):
    result, _ = check(tmp_path, variant(tmp_path, "raft"), suite="voxel", only=["break"])
    assert with_status(result, Status.PASS) == {"break"}
    above = variant(tmp_path, "raft", ("DECK = 0", "DECK = 3"), ("translate(0.5, 0, 10)", "translate(0.5, 0, 0.5)"))
    assert failed(check(tmp_path, above, suite="voxel", only=["ground"])[0]) == {"ground"}


def test_the_scenario_of_a_failure_fails_until_the_game_is_mended(tmp_path):
    game = write_game(tmp_path / "game", ["swapped_strafe"])
    result, run = check(tmp_path, game, only=["walk"])
    again = [str(run / result.checks[0].scenario)]
    assert check(tmp_path, game, only=[], scenarios=again)[0].scenarios[0].status is Status.FAIL
    assert check(tmp_path, write_game(game), only=[], scenarios=again)[0].scenarios[0].status is Status.PASS
