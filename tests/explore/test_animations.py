"""CSS animations follow the stepped clock, however much real time passes between two steps of the search."""

import time
from contextlib import contextmanager

import pytest

from playproof.browser.game import locate_game
from playproof.browser.session import TabOptions
from playproof.explore.inputs import press
from playproof.explore.search_page import SearchPage
from tests.checking import write_page

PAGE = """<style>@keyframes slide {{ to {{ margin-left: 600px }} }}</style><h1 id="sign">Wait</h1>
<script>onkeydown = () => sign.style.animation = "slide {timing} linear"; {opening}</script>"""
PLACE = "sign.getBoundingClientRect().x"


@contextmanager
def searching(browser, folder, timing, opening=""):
    game = locate_game(str(write_page(folder / "game", PAGE.format(timing=timing, opening=opening))))
    with browser.open_tab(TabOptions(game, 0, "os", folder / "cache")) as tab:
        page = SearchPage(tab, imports=False)
        with page.lent():
            yield page


def read(page, expression):
    with page.tab.added_script("") as script:
        return script.evaluate(expression)


@pytest.mark.parametrize("frames", [1, 4, 12])
@pytest.mark.parametrize("timing", ["0.3s", "10s infinite"])
@pytest.mark.parametrize("opening", ["", "onkeydown();"], ids=["by a key", "from the start"])
def test_real_time_moves_nothing(warm_browser, tmp_path, timing, opening, frames):
    inputs, places = (*press("a", frames=1), frames), []
    with searching(warm_browser, tmp_path, timing, opening) as page:
        for seconds in (0, 0.4):
            page.at = None
            for part in ((), inputs):
                page.go(part)
                time.sleep(seconds)
            places.append(read(page, PLACE))
    assert places[0] == places[1]
