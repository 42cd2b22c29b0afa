"""The child process of a `GameRunner`, which keeps one browser and carries out the orders that come."""

from collections.abc import Callable, Collection
from contextlib import ExitStack
from dataclasses import dataclass, replace
from multiprocessing.connection import Listener
from typing import Any

from playproof.browser.clock import NeedsWebGpuError
from playproof.browser.session import open_tab
from playproof.browser.tab import Tab
from playproof.browser.window import PageSetup
from playproof.player.findings import Shot
from playproof.processes.job import Alive, Lap, Send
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
    """A browser for one game. It starts when a page is first wanted."""

    def __init__(self, setup: GameSetup, send: Send) -> None:
        self.performer: Performer | None = None
        """The performer at the page that is open."""
        self._setup = setup
        self._suite = setup.suite
        self._send = send
        self._stack = ExitStack()
        self._tab: Tab | None = None
        self._webgpu = False

    def carry_out(self, order: Callable[["BrowserWorker"], object]) -> object:
        self._send(Lap())
        self._send(BrowserState(is_up=self._tab is not None))
        try:
            return order(self)
        except NeedsWebGpuError:
            self._webgpu, self._tab, self.performer = True, None, None
            return order(self)

    def open(self, seed: int, scenario: Scenario) -> Performer:
        """A fresh page, set up as the scenario needs it."""
        page = PageSetup(seed, self._setup.notes.stored)
        self.performer, self._suite = stage_scenario(
            self._browser(), self._setup.open_game, self._suite, scenario, page
        )
        return self.performer

    def play(self, request: PlaybackRequest) -> Playback:
        scenario, seed = request.scenario, request.seed_in(self._setup)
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

    def _browser(self) -> Tab:
        if self._tab is None:
            self._send(BrowserState(is_up=False))
            self._stack.close()
            options = replace(self._setup.tab_options(0), webgpu=self._webgpu)
            self._tab = self._stack.enter_context(open_tab(options, lambda: self._send(Alive()), self._send))
            self._send(BrowserState(is_up=True))
        return self._tab


def serve_orders(job: tuple[GameSetup, bytes], send: Send) -> None:
    """Runs until the runner is closed, which ends the whole process tree."""
    setup, key = job
    worker = BrowserWorker(setup, send)
    with Listener(authkey=key) as listener:
        send(listener.address)
        orders = listener.accept()
    while True:
        send(WorkerAnswer(worker.carry_out(orders.recv())))


def _playback(request: PlaybackRequest, seed: int, performer: Performer, outcomes: tuple[StepOutcome, ...]) -> Playback:
    finding = conclude(outcomes)
    if request.picture or request.story or request.clip:
        performer.come_back()
    sight = look_at(performer.player.tab, picture=request.picture)
    shots = (*finding.shots, Shot("The end", sight.picture)) if sight.picture else finding.shots
    return Playback(seed, finding.holds, finding.detail, outcomes, shots, sight)
