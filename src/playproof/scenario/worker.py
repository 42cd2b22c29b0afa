"""The child process of a `GameRunner`, which keeps one browser warm and carries out the orders that come."""

from collections.abc import Callable, Collection
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from playproof.browser.clock import FPS, NeedsWebGpuError
from playproof.browser.session import WarmBrowser
from playproof.browser.shape import DESKTOP, parse_window
from playproof.browser.tab import Tab
from playproof.browser.window import PageSetup
from playproof.player.findings import Shot
from playproof.processes.job import Alive, Send
from playproof.scenario.contrast import contrast
from playproof.scenario.film import film
from playproof.scenario.performance import Performer, StepOutcome, conclude
from playproof.scenario.playback import GameSetup, Playback, PlaybackRequest
from playproof.scenario.sight import look_at
from playproof.scenario.staging import stage_scenario
from playproof.scenario.steps import Scenario, Step


@dataclass(frozen=True)
class BrowserState:
    """A message that says whether the browser is up, so that what goes wrong next is the game's doing."""

    is_up: bool


@dataclass(frozen=True)
class WorkerAnswer:
    """The message that ends an order, with what the order gave."""

    value: Any


class BrowserWorker:
    """A browser, and the game that it is lent to. The game's tab opens when it is first wanted."""

    setup: GameSetup

    def __init__(self, send: Send) -> None:
        self.send = send
        """Passes a message to whoever gave the order."""
        self.performer: Performer | None = None
        """The performer at the page that is open."""
        self._browser = WarmBrowser()
        self._stack = ExitStack()
        self._tab: Tab | None = None
        self.suite: str | None = None
        """The suite under which pages are opened. None until the game's code has chosen one."""
        self._webgpu = False

    def begin(self, setup: GameSetup) -> None:
        self.setup, self.suite, self._webgpu = setup, setup.suite, False
        self._browser.start(setup.tab_options(0))

    def close_tab(self) -> None:
        self._tab = self.performer = None
        self._stack.close()

    def carry_out(self, order: Callable[["BrowserWorker"], object]) -> object:
        self.send(BrowserState(is_up=self._tab is not None))
        try:
            return order(self)
        except NeedsWebGpuError:
            self._webgpu = True
            self.send(BrowserState(is_up=False))
            self.close_tab()
            return order(self)

    def tab(self, seed: int) -> Tab:
        """The game's tab, set up to open its next page with this seed."""
        if self._tab is None:
            setup = self.setup
            window = parse_window(setup.window) if setup.window else DESKTOP
            options = replace(setup.tab_options(seed), webgpu=self._webgpu, window=window, fps=setup.fps or FPS)
            self._tab = self._stack.enter_context(
                self._browser.open_tab(options, lambda: self.send(Alive()), self.send)
            )
            self.send(BrowserState(is_up=True))
        self._tab.window.prepare(replace(self._tab.window.setup, seed=seed))
        return self._tab

    def open(self, seed: int, scenario: Scenario) -> Performer:
        """A fresh page, set up as the scenario needs it."""
        page = PageSetup(seed, self.setup.notes.stored)
        self.performer, self.suite = stage_scenario(self.tab(seed), self.setup.open_game, self.suite, scenario, page)
        return self.performer

    def play(self, request: PlaybackRequest) -> Playback:
        scenario, seed = request.scenario, request.seed_in(self.setup)
        performer = self.open(seed, scenario)
        outcomes = performer.perform(scenario.steps)
        playback = _playback(request, seed, performer, outcomes)
        if request.story or request.clip:
            story, clip = film(performer.player.tab, scenario, outcomes, story=request.story, clip=request.clip)
            later = [shot for shot in playback.shots if shot not in story]
            playback = replace(playback, shots=(*story, *later), clip=clip)

        def play_without(left_out: Collection[Step]) -> Playback:
            again = self.open(seed, scenario)
            return _playback(request, seed, again, again.perform_without(left_out, outcomes))

        if request.contrast and playback.holds and scenario.key_input:
            return contrast(scenario, playback, play_without)
        return playback


def carry_out(order: Callable[[BrowserWorker], object], send: Send) -> None:
    """The job that a `GameRunner` gives its process for each order."""
    send(WorkerAnswer(_worker_of_this_process(send).carry_out(order)))


_worker_of_this_process = cache(BrowserWorker)


def _playback(request: PlaybackRequest, seed: int, performer: Performer, outcomes: tuple[StepOutcome, ...]) -> Playback:
    finding = conclude(outcomes)
    if request.picture or request.story or request.clip:
        performer.come_back()
    sight = look_at(performer.player.tab, picture=request.picture)
    shots = (*finding.shots, Shot("The end", sight.picture)) if sight.picture else finding.shots
    return Playback(seed, finding.holds, finding.detail, outcomes, shots, sight)
