"""A check that spends its budget of work is inconclusive, and leaves the game fit for the next."""

import re
from dataclasses import replace

import pytest

from playproof.browser.game import locate_game
from playproof.browser.session import TabOptions
from playproof.check.results import CheckRequest, Status
from playproof.check.worker import CheckFinished, play_check
from playproof.player.findings import Finding
from playproof.suites import budgets
from playproof.suites.suite import Check
from playproof.suites.table import SUITES
from tests.checking import write_page
from tests.heavy import write_heavy_game


class Worker:
    """Stands for a `BrowserWorker`, so that the check is played in this process, with the test's budget."""

    def __init__(self, tab):
        self.tab, self.messages = lambda seed: tab, []
        self.send = self.messages.append


def walk_for_ever(context):
    context.player.press("w", frames=10**6)


def open_again_for_ever(context):
    context.player.tab.open()
    context.player.tab.clock.step(10**6)


def is_fit(context):
    tab = context.player.tab
    return Finding(tab.input.locked and not tab.input.held, "")


@pytest.fixture
def play(warm_browser, tmp_path, monkeypatch):
    def play(game, *more):
        voxel = SUITES["voxel"]
        checks = (*voxel.checks[:2], *(Check(name, run) for name, run in more))
        monkeypatch.setitem(SUITES, "voxel", replace(voxel, checks=checks, retry=None, recover=None))
        with warm_browser.open_tab(TabOptions(locate_game(str(game)), 0, "os", tmp_path / "cache")) as tab:
            play_check(worker := Worker(tab), CheckRequest(game=str(game), suite="voxel"), (), ())
        return {each.name: each.finding for each in worker.messages if isinstance(each, CheckFinished)}

    return play


def test_the_budget_runs_out_at_the_same_frame_each_time_and_the_next_check_is_played(play, tmp_path, monkeypatch):
    monkeypatch.setattr(budgets, "ONE_CHECK", 0.6)
    monkeypatch.setattr("playproof.browser.budget.PROCESSOR_MARGIN", 100)
    game = write_heavy_game(tmp_path / "game", "many-draws", times=2)
    found = play(game, ("walk", walk_for_ever), ("jump", is_fit), ("break", open_again_for_ever), ("place", is_fit))
    assert [Status.of(each) for each in found.values()] == ["pass", "pass", *["inconclusive", "pass"] * 2]
    assert re.fullmatch(r".* spent its budget of work in [1-9][\d,]+ frames\.", found["walk"].detail)
    assert play(game, ("walk", walk_for_ever))["walk"].detail == found["walk"].detail


def test_computing_that_cannot_be_counted_is_stopped_too(play, tmp_path, monkeypatch):
    monkeypatch.setattr(budgets, "ONE_CHECK", 0.5)
    found = play(write_heavy_game(tmp_path / "game", "much-computing", times=5), ("walk", walk_for_ever))
    assert found["walk"].holds is None
    assert "budget of processor time" in found["walk"].detail


def test_a_game_that_never_gets_into_play_within_the_budget_fails_nothing(play, tmp_path, monkeypatch):
    monkeypatch.setattr(budgets, "OPENING", 0.35)
    monkeypatch.setattr(budgets, "WHOLE_SUITE", 0.5)
    monkeypatch.setattr(budgets, "KEPT_FOR_EACH_LATER_CHECK", 0.01)
    monkeypatch.setattr("playproof.browser.budget.PROCESSOR_MARGIN", 100)
    found = play(write_page(tmp_path / "game", "Loading..."), ("walk", is_fit))
    assert [each.holds for each in found.values()] == [True, None, None]
