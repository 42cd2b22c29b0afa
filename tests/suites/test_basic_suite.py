from functools import partial

import pytest

from tests import checking
from tests.checking import detail, failed, variant, write_page

check = partial(checking.check, suite="basic")


def test_a_2d_game_with_a_german_menu_on_its_canvas_passes_and_only_its_own_files_are_kept(tmp_path):
    folder = variant(tmp_path, "catcher", ("<script>", '<script src="needed.js"></script><script>'))
    for name in ("needed.js", "tax return.pdf"):
        (folder / name).touch()
    result, run = check(tmp_path, folder / "index.html")
    assert sorted(file.name for file in (run / "game").iterdir()) == ["index.html", "needed.js"]
    assert (result.suite, result.score) == ("basic", 100)
    assert "Spiel starten" in detail(result, "starts")


def test_a_2d_game_that_is_given_no_suite_gets_the_default(tmp_path):
    assert check(tmp_path, variant(tmp_path, "catcher"), suite=None, only=["loads"])[0].suite == "gameplay"


def test_falling_fruit_and_a_scrolling_page_do_not_hide_dead_controls(tmp_path):
    result, _ = check(tmp_path, variant(tmp_path, "catcher", ("held.add(event.code)", "0")))
    assert failed(result) == {"controls"}


def test_a_late_error_that_is_only_logged_and_a_busy_wait_are_both_caught(tmp_path):
    late = "if (performance.now() > 9000) try { missing(); } catch (error) { console.error(error); }"
    spin = "for (const began = performance.now(); performance.now() - began < 80;);"
    game = variant(tmp_path, "catcher", ("  basket +=", f"{late}\n{spin}\n  basket +="))
    result, _ = check(tmp_path, game, only=["no_errors", "smooth"])
    assert failed(result) == {"no_errors", "smooth"}
    assert "missing is not defined" in detail(result, "no_errors")


def test_a_loading_screen_that_never_ends_does_not_start(tmp_path):
    spinner = """<style>@keyframes s { to { rotate: 1turn } }</style>
        <h1 style="animation: s 1s infinite; width: 5em; margin: 5em">Loading…</h1>"""
    result, _ = check(tmp_path, write_page(tmp_path / "game", spinner))
    assert failed(result) == {"starts"}
    assert "still loading" in detail(result, "starts")


def test_a_syntax_error_fails_loads_and_is_reported_as_an_error(tmp_path):
    result, _ = check(tmp_path, variant(tmp_path, "catcher", ("let playing", "let let playing")))
    assert failed(result) == {"loads", "no_errors"}
    assert result.score == 0


@pytest.mark.parametrize(
    ("failures", "ending"),
    [
        ("['it jumps', 'it lands']", "The first to fail: it jumps"),
        ("[{ id: 'jump', reason: 'too low' }]", "The first to fail: jump: too low"),
        ("2", "own checks pass."),
    ],
)
def test_the_first_failure_of_a_games_own_suite_is_named(tmp_path, failures, ending):
    page = f"<script>window.__suiteResult = {{ pass: 1, fail: 2, total: 3, failures: {failures} }}</script>"
    own = check(tmp_path, write_page(tmp_path / "game", page), only=[], query="test=1")[0].self_reported
    assert (own.passed, own.failed, own.total) == (1, 2, 3)
    assert own.detail.endswith(ending)
