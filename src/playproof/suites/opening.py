"""Opens a game on a fresh page, for the checks of a suite or for a scenario."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from playproof.browser.budget import OutOfBudgetError
from playproof.browser.tab import Tab
from playproof.explore.explorer import Explorer
from playproof.explore.source import Source
from playproof.player.findings import Finding
from playproof.player.genre import Genre, read_genre
from playproof.player.opening import OpenedGame
from playproof.player.player import FirstPersonPlayer
from playproof.player.starting import StartResult, await_screen
from playproof.scenario.performance import Performer
from playproof.scenario.staging import stage_scenario
from playproof.scenario.steps import Scenario
from playproof.suites.suite import CheckContext, Suite
from playproof.suites.table import SUITES, choose_suite, find_check


def open_context(tab: Tab, suite: str | None) -> CheckContext:
    """With no suite named, the game's code chooses one."""
    status = tab.open()
    with suppress(OutOfBudgetError):  # `starts` goes on from here.
        await_screen(tab)
    scripts = tab.scripts()
    genre = read_genre("\n".join(scripts.values()), has_camera=tab.view.pose is not None)
    return context_of(tab, SUITES[suite] if suite else choose_suite(genre)[0], genre, status, scripts)


def context_of(tab: Tab, suite: Suite, genre: Genre, status: int, scripts: Mapping[str, str]) -> CheckContext:
    def stage(scenario: Scenario) -> Performer:
        return stage_scenario(tab, open_game, suite.name, scenario, tab.window.setup)[0]

    explorer = Explorer(tab, Source(scripts, tab.traffic.source_maps), stage)
    return CheckContext(FirstPersonPlayer(tab), suite, genre, status, explorer)


def open_game(tab: Tab, suite: str | None) -> OpenedGame:
    """The `GameOpener` that scenarios are played with."""
    context = open_context(tab, suite)

    def start() -> StartResult:
        context.forget("controls")  # What was found before a reload says nothing of the page now.
        entry = context.start()
        if entry.playing and (context.suite.rests_after_start or tab.input.locked):
            context.player.rest()
        return entry

    def check(name: str) -> Finding:
        return context.play(replace(find_check(context.suite, name), needs=()))

    return OpenedGame(context.player, context.suite.name, start, check)
