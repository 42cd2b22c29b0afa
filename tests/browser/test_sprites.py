"""Sprites and text are read from a page that draws them with WebGL in each of the ways that engines do."""

from pathlib import Path

import pytest

from playproof.browser.game import locate_game
from playproof.browser.session import TabOptions, open_tab

WAYS = ("indexed", "arrays", "instanced", "layer", "letters")


@pytest.fixture(scope="module")
def tab(tmp_path_factory):
    game = locate_game(str(Path(__file__).with_name("sprites.html")))
    with open_tab(TabOptions(game, 0, "synthetic", tmp_path_factory.mktemp("cache"))) as opened:
        yield opened


def sprites_of_next_frame(tab):
    tab._connection.call("sprites.begin")
    tab.clock.step(1)
    return [each for each in tab._connection.call("sprites.end") if each["y"] > 200]


@pytest.mark.parametrize("way", WAYS)
def test_sprites_and_text_are_read_from_draws_that_are_skipped(tab, way):
    tab.open(way)
    tab.clock.step(14)
    (text,) = tab.view.words()
    assert (text.text, text.x, text.y) == ("Score: 1", pytest.approx(200, abs=6), pytest.approx(90, abs=6))
    sprites = sprites_of_next_frame(tab)
    boxes = [[round(each[name]) for name in ("x", "y", "width", "height")] for each in sprites]
    assert boxes == [[150, 270, 40, 40], [520, 270, 40, 40], [740, 270, 80, 40]]
    assert sprites[0]["look"] == sprites[1]["look"] != sprites[2]["look"]
    tab.clock.step(10)
    assert [item.text for item in tab.view.words()] == ["Score: 2"], "it shows through a veil"
    tab.clock.step(10)
    assert not tab.view.words(), "it has faded"
    tab.clock.step(10)
    assert not tab.view.words(), "it is behind a panel"


def test_a_picture_has_the_same_look_in_every_load(tab):
    looks = []
    for way, frames in (("indexed", 3), ("instanced", 20)):
        tab.open(way)
        tab.clock.step(frames)
        looks.append([each["look"] for each in sprites_of_next_frame(tab)])
    assert looks[0] == looks[1]
