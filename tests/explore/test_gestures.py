"""The gestures that the explorer makes at a menu."""

from types import SimpleNamespace

import pytest

from playproof.browser.shape import DESKTOP
from playproof.explore.gestures import menu_gesture
from playproof.player.menus import click_at

PAGE = SimpleNamespace(tab=SimpleNamespace(window=SimpleNamespace(shape=DESKTOP)))


@pytest.mark.parametrize(("y", "scroll"), [(-40, 0), (1000, 1000 - DESKTOP.height)])
def test_a_control_outside_the_window_is_scrolled_to(y, scroll):
    assert menu_gesture(click_at(100, y, "clicking"), PAGE).inputs[0] == ("scroll", scroll)
