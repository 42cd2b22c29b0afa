import pytest

from playproof.browser.keys import Button
from playproof.browser.screen import CENTRE
from playproof.player.edits import BlockChange, edit_since, take_aim
from playproof.player.pictures import changed
from playproof.player.player import FirstPersonPlayer
from tests.suites.trials import page

BUTTONS = "{ 0: remove, 2: add }"


@pytest.mark.parametrize(
    ("does", "edit"),
    [
        ("remove", BlockChange.REMOVED),
        ("add", BlockChange.PLACED),
        ("repaint", BlockChange.REPAINTED),
        ("announce", BlockChange.REPAINTED),
    ],
)
def test_with_no_camera_a_sidestep_tells_what_became_of_a_block_and_leaves_play_as_it_was(trials, does, edit):
    trials.play(page("caster", (BUTTONS, f"{{ 0: {does} }}")))
    player = FirstPersonPlayer(trials.tab)
    player.move_mouse(100, 220, None)
    before = take_aim(player)
    player.press(Button.LEFT)
    after = trials.tab.view.stage_picture()
    assert edit_since(player, before) is edit
    assert not changed(after, trials.tab.view.stage_picture()).any()


def test_with_no_camera_a_button_that_adds_a_block_does_not_pass_for_one_that_breaks(trials):
    assert trials.play(page("caster", (BUTTONS, "{ 0: add, 2: add }")), "break", "place") == "fail pass"


def test_in_a_world_of_elements_the_depth_of_the_aimed_face_tells_what_became_of_a_block(trials):
    for does, edit in (
        ("remove", BlockChange.REMOVED),
        ("add", BlockChange.PLACED),
        ("repaint", BlockChange.REPAINTED),
    ):
        trials.load(page("cubes", (BUTTONS, f"{{ 0: {does} }}")))
        trials.tab.open()
        player = FirstPersonPlayer(trials.tab)
        before = take_aim(player)
        player.click(*CENTRE)
        assert edit_since(player, before) is edit


def test_the_controls_that_the_screen_lists_are_tried(trials):
    listed = page(
        "plot",
        ("// More", 'help.innerHTML = "<b>E</b>: add block<br><b>shift click</b>: delete block";'),
        ("event.button === 0", "event.button === 0 && event.shiftKey"),
        ("event.button === 2", 'event.code === "KeyE"'),
    )
    assert trials.play(listed, "break", "place") == "pass pass"
    assert "a left click with Shift" in trials.details["break"]
    assert "a press of E" in trials.details["place"]


def test_a_player_who_cannot_get_near_a_block_may_edit_one_from_afar(trials):
    hovering = [("[0.5, 0, 0.5]", "[0.5, 6, 0.5]"), ("gravity: 0.008", "gravity: 0"), ("0.07 *", "0 *")]
    assert trials.play(page("plot", *hovering, ("reach < 5", "reach < 50")), "break") == "pass"


def test_something_that_moves_beside_the_crosshair_does_not_keep_a_block_from_being_tried(trials):
    """A ring of blocks rises and sinks round the player, as waves or a herd might."""
    ring = """frames++;
      for (let i = 0; i < 24; i++) {
        const cell = [Math.round(5 * Math.sin(i)), 0, Math.round(5 * Math.cos(i))].join();
        Math.floor(frames / 10) % 2 ? blocks.add(cell) : blocks.delete(cell);
      }
      if (frames % 10 === 0) mesh();"""
    small = ("fill([-8, 8], [-1, -1], [-8, 8])", "fill([-5, 5], [-1, -1], [-5, 5])")
    assert trials.play(page("plot", small, ("frames++;", ring)), "break") == "pass"
