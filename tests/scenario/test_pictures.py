from tests.checking import variant
from tests.scenarios import wrong_verdicts


def test_a_crate_out_of_place_is_not_alike_at_any_share(tmp_path):
    cases = {
        'screenshot "s"; press right; press r; expect picture like "s" 98%': False,
        'screenshot "s"; press right; press r; expect picture like "s" 0 200 1280 520': False,
        'screenshot "s"; press right; press r; expect picture unlike "s" 0 200 1280 520': True,
        'screenshot "s"; press right; press r; expect picture unlike "s" 98%': False,
        'screenshot "s"; press left; press r; wait 1s; expect picture like "s" 98%': True,
        'screenshot "s"; press space; expect picture like "s" 98%': True,
        # The page is a little wider than the window, so the arrow scrolls it.
        "press right; expect picture changed bottom": False,
    }
    assert wrong_verdicts(tmp_path, variant(tmp_path, "crates"), cases) == {}


def test_things_in_a_scrolling_scene_are_not_taken_for_each_other(tmp_path):
    cases = {
        "hold right 10f; expect something red moved right": False,
        "hold right 10f; expect something red moved left 50": True,
        "hold right 10f; expect something yellow moved right": False,
        "hold right+x 10f; expect something green moved left 590": True,
    }
    assert wrong_verdicts(tmp_path, variant(tmp_path, "scroller"), cases) == {}
