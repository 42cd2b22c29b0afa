from playproof.check.results import Status
from tests.checking import check, detail, failed, variant, with_status

# The first number that `Math.random` gives is above a half with seed 0, and below it with seed 1.
IN_THE_FIRST_WORLD = "if (luck > 0.5)"
BODY = ["renders", "look", "ground", "walk", "jump"]


def test_a_stuck_spawn_is_reported_and_the_checks_go_on_in_another_world(tmp_path):
    stuck = ("// More", f"{IN_THE_FIRST_WORLD} game.spawn[1] = -0.9;")
    game = variant(tmp_path, "plot", stuck, ('held.has("Space")', "false"))
    result, run = check(tmp_path, game, suite="voxel", only=BODY)
    assert (failed(result), with_status(result, Status.PASS)) == ({"jump"}, {"renders", "look", "ground", "walk"})
    [advisory] = [each for each in result.advisories if each.id == "bad_spawn"]
    assert "seed 0, the player spawns stuck" in advisory.detail
    assert "seed 1\n" in (run / "scenarios/jump.scenario").read_text()


def test_keys_that_work_in_no_world_are_no_bad_spawn(tmp_path):
    result, run = check(tmp_path, variant(tmp_path, "plot", ("0.07 *", "0 *")), suite="voxel", only=["walk"])
    assert failed(result) == {"walk"}
    assert "bad_spawn" not in [each.id for each in result.advisories]
    assert "seed 0\n" in (run / "scenarios/walk.scenario").read_text()


def test_a_player_who_spawns_beside_the_world_and_falls_past_it_fails_only_what_needs_the_ground(tmp_path):
    game = variant(tmp_path, "plot", ("[0.5, 0, 0.5]", "[0.5, 0, -12]"))
    result, _ = check(tmp_path, game, suite="voxel", only=["renders", "look", "ground", "walk"])
    assert (failed(result), with_status(result, Status.PASS)) == ({"ground"}, {"renders", "look", "walk"})
    assert "keeps falling" in detail(result, "ground")
