import pytest

from tests.suites.trials import page

STILL = "(frame) => 0"


@pytest.mark.parametrize("sway", ["0.1 * Math.sin(frame / 8)", "-0.04 * (frame % 4)"], ids=["breathing", "jitter"])
def test_a_player_whose_view_sways_is_at_rest_and_can_jump_and_edit(trials, sway):
    swaying = page("plot", (STILL, f"(frame) => {sway}"))
    assert trials.play(swaying, "ground", "jump", "break", "place") == "pass pass pass pass"


def test_sway_is_neither_a_jump_nor_an_edit(trials):
    dead = [('held.has("Space")', "false"), ("event.button === 0", "false")]
    swaying = page("plot", (STILL, "(frame) => 0.1 * Math.sin(frame / 8)"), *dead)
    assert trials.play(swaying, "ground", "jump", "break") == "pass fail fail"


def test_a_player_who_bounces_is_not_at_rest_and_is_waited_for_only_once(trials):
    assert trials.play(page("plot", (STILL, "(frame) => 0.05 * (frame % 20)")), "ground", "resume") == "fail pass"
    assert "never comes to rest" in trials.details["ground"]
    assert (
        trials.play(page("plot", ("gravity: 0.008", "gravity: 0"), (STILL, "(frame) => -frame / 300")), "ground")
        == "fail"
    )


def test_a_view_that_sways_with_no_camera_comes_to_rest(trials):
    sway = ("far = height / fall", "far = (height + 0.1 * Math.sin(now / 100) + 0.03 * Math.cos(now / 31)) / fall")
    assert trials.play(page("marcher", ("frame() {", "frame(now) {"), sway), "ground") == "pass"


def test_a_player_on_the_corner_of_a_pillar_stands_on_it(trials):
    pillar = [("[0.5, 0, 0.5]", "[-0.39, 4, -0.39]"), ("// More", "fill([0, 0], [0, 3], [0, 0]);")]
    assert trials.play(page("plot", *pillar, ("[-0.3, 0.3]", "[-0.4, 0.4]")), "ground") == "pass"
    assert "eye 1.6 blocks above" in trials.details["ground"]


def test_standing_on_air_beyond_a_flat_world_fails(trials):
    assert trials.play(page("raft"), "ground") == "fail"
    assert "stands on air" in trials.details["ground"]
    assert trials.play(page("raft", ("translate(0.5, 0, 10)", "translate(0.5, 0, 0.5)")), "ground") == "pass"


def test_a_sea_that_drifts_is_not_taken_for_the_player(trials):
    """The sea has more vertices than the land, and each draw has its own model-view matrix, as in three.js."""
    both = [
        ("uniform mat4 lens, camera;", "uniform mat4 lens, modelView, camera;"),
        ("at = corner;", "at = corner + 1e-6 * camera[0].xyz;"),
        ("lens * camera *", "lens * modelView *"),
        ("// More", "fill([-8, 8], [-1, -1], [9, 9]); game.spawn = [5.5, 0, 5.5];"),
        (
            "mesh();\nconst set",
            "mesh();\nconst land = gl.getParameter(gl.ARRAY_BUFFER_BINDING), sea = gl.createBuffer();\nconst set",
        ),
        (
            "  gl.drawArrays(gl.TRIANGLES, 0, 36 * blocks.size);",
            """for (const [buffer, drift, count] of [[land, 0, 36 * blocks.size], [sea, frames / 20, 30000]]) {
                 gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
                 if (buffer === sea && frames === 1) gl.bufferData(gl.ARRAY_BUFFER, 12 * count, gl.STATIC_DRAW);
                 gl.vertexAttribPointer(0, 3, gl.FLOAT, false, 0, 0);
                 set("modelView", eye().inverse().translate(drift, 0, 0));
                 gl.drawArrays(gl.TRIANGLES, 0, count);
               }""",
        ),
    ]
    assert trials.play(page("plot", *both), "ground", "jump") == "pass pass"
    assert "by the camera" in trials.details["jump"]
