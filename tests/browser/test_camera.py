"""The camera is read from a page that draws one floor in each of the ways that engines do."""

import pytest

from playproof.browser.game import locate_game
from playproof.browser.session import TabOptions, open_tab
from playproof.player.camera_gauge import CameraGauge
from playproof.player.pictures import decode
from tests.checking import PAGES


def assert_glide_is_read(tab, style=None):
    tab.open(style)
    tab.clock.step(5)
    gauge = CameraGauge(tab)
    start = gauge.mark()
    moved = gauge.follow(start, 20)[-1]
    assert (moved.forward, moved.right, moved.up) == pytest.approx((1, 0.4, 0), abs=0.01), style
    assert gauge.facing(tab.view.pose).up == pytest.approx(-30, abs=0.1), style
    assert tab.view.depth_map().aimed == pytest.approx(4, abs=0.02), style


def test_the_camera_and_the_depth_are_read_whatever_the_uniforms_are(tmp_path):
    with open_tab(TabOptions(locate_game(str(PAGES / "floor.html")), 0, "synthetic", tmp_path)) as tab:
        for style in ("apart", "modelview", "combined", "block", "apart&left-handed", "combined&z-up"):
            assert_glide_is_read(tab, style)


def test_the_camera_and_the_depth_are_read_from_webgpu_and_a_picture_still_shows_sky_and_floor(tmp_path):
    with open_tab(TabOptions(locate_game(str(PAGES / "floor-webgpu.html")), 0, "os", tmp_path, webgpu=True)) as tab:
        assert_glide_is_read(tab)
        picture = decode(tab.view.picture())
        assert [picture[row, 320].argmax() for row in (15, 300)] == [0, 1]
