"""Getting into play. Each game keeps its own word on whether it is in play, which only these tests read."""

import pytest

from playproof.browser.game import locate_game
from playproof.browser.session import TabOptions
from playproof.suites.opening import open_context
from tests.explore.games import write_game


@pytest.fixture(scope="module")
def start(warm_browser, tmp_path_factory):
    """Gives the findings of `starts` and `controls`, and the game's own state between them."""
    folder = tmp_path_factory.mktemp("starting")
    game = locate_game(str(write_game(folder / "game", "orchard")))
    with warm_browser.open_tab(TabOptions(game, 0, "os", folder / "cache")) as tab:

        def start(description):
            write_game(folder / "game", description)
            context = open_context(tab, "basic")
            checks = {check.id: check for check in context.suite.checks}
            starts = context.play(checks["starts"])
            with tab.added_script("") as script:
                state = script.evaluate("(frames[0] ?? window).eval('state')")
            return starts, state, context.play(checks["controls"])

        yield start


@pytest.mark.parametrize(
    "game",
    [
        "comet",
        "orchard painted-difficulty",
        "orchard painted-swahili",
        "orchard title dom-difficulty",
        "orchard dom-swahili",
        "orchard keyed-difficulty",
        "orchard name",
        "orchard sign title dom-difficulty",
        "orchard tutorial",
        "orchard dom-tutorial",
        "orchard title countdown",
        "orchard splash title",
        "orchard far-below",
        "orchard linked",
        "orchard framed painted-difficulty",
        "orchard framed",
    ],
)
def test_the_way_through_the_menus_is_found(start, game):
    starts, state, controls = start(game)
    assert starts.holds, starts.detail
    assert state in ("play", "countdown"), starts.detail
    assert controls.holds, controls.detail


@pytest.mark.parametrize(
    "game",
    ["orchard", "lamps", "moles", "parcels", "crates", "basket", "balloon"],
)
def test_a_game_with_no_menu_is_in_play_whatever_it_is_played_with(start, game):
    starts, _, controls = start(game)
    assert starts.holds, starts.detail
    assert controls.holds, controls.detail


def test_a_game_is_not_faulted_if_the_work_ran_out_before_every_input_was_tried(start, monkeypatch):
    monkeypatch.setattr("playproof.explore.opening.MOST_WORK", 0)
    starts, _, controls = start("parcels")
    assert starts.holds, starts.detail
    assert controls.holds is None, controls.detail
    assert "too heavy" in controls.detail


def test_a_play_button_that_does_nothing_fails_starts(start):
    starts, state, controls = start("orchard dead-title")
    assert (starts.holds, state, controls.blocked) == (False, "menu", True)
    assert "clicking 'Play'" in starts.detail
