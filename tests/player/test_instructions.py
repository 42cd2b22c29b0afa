import pytest

from playproof.player.instructions import listed_gestures


@pytest.mark.parametrize(
    ("text", "removes", "adds"),
    [
        ("click: add block, shift click: delete block", "shift+mouse-left", "mouse-left"),
        ("Shift + Right-Click to remove a voxel\nCtrl+LMB to place", "shift+mouse-right", "ctrl+mouse-left"),
        ("Break block: Q\nPlace block: E", "q", "e"),
        ("Q\nMine\nF\nBuild", "q", "f"),
        ("Use WASD to move. Press X to dig a hole, Z to place.", "x", "z"),
        ("Shift+左键 破坏\n右键 放置", "shift+mouse-left", "mouse-right"),
    ],
)
def test_the_likeliest_gesture_comes_first(text, removes, adds):
    assert [listed_gestures([text], meaning)[0].keys for meaning in ("remove", "add")] == [removes, adds]


def test_a_key_that_wipes_the_world_is_not_tried_for_standing_next_in_the_list():
    assert [each.keys for each in listed_gestures(["Q - break\nR - reset world"], "remove")] == ["q"]
    assert listed_gestures(["Build a house, or dig a mine"], "remove") == []
