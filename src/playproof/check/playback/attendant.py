"""The far side of a booth: keeps a browser, and carries out the orders that come."""

from contextlib import ExitStack
from dataclasses import dataclass, replace
from multiprocessing.connection import Listener
from typing import Any, Protocol, TypeVar

from playproof.browser.session import open_tab
from playproof.browser.tab import NeedsWebGpuError, Tab
from playproof.browser.window import PageSetup
from playproof.check.messages import Alive
from playproof.check.playback.takes import GameSetup
from playproof.processes.job import Lap, Send
from playproof.scenario.performance import Performer
from playproof.scenario.steps import Scenario
from playproof.suites.staging import stage_scenario

A_co = TypeVar("A_co", covariant=True)


@dataclass(frozen=True)
class Ready:
    """Whether the browser is up, so that what goes wrong next is the game's doing."""

    ready: bool


@dataclass(frozen=True)
class WorkerAnswer:
    value: Any


class Attendant:
    def __init__(self, venue: GameSetup, send: Send) -> None:
        self.venue = venue
        self.suite = venue.suite
        self.performer: Performer | None = None
        """At the page that is open."""
        self._send = send
        self._stack = ExitStack()
        self._tab: Tab | None = None
        self._webgpu = False

    def open(self, seed: int, scenario: Scenario) -> Performer:
        """A fresh page, set up as the scenario needs it."""
        setup = PageSetup(seed, self.venue.notes.stored)
        self.performer, self.suite = stage_scenario(self._browser(), self.suite, scenario, setup)
        return self.performer

    def carry_out(self, order: "WorkerOrder[A_co]") -> A_co:
        self._send(Lap())
        self._send(Ready(self._tab is not None))
        try:
            return order.carry_out(self)
        except NeedsWebGpuError:
            self._webgpu, self._tab, self.performer = True, None, None
            return order.carry_out(self)

    def _browser(self) -> Tab:
        if self._tab is None:
            self._send(Ready(False))
            self._stack.close()
            stage = replace(self.venue.stage(0), webgpu=self._webgpu)
            self._tab = self._stack.enter_context(open_tab(stage, lambda: self._send(Alive()), self._send))
            self._send(Ready(True))
        return self._tab


class WorkerOrder(Protocol[A_co]):
    def carry_out(self, attendant: Attendant) -> A_co: ...


def attend(job: tuple[GameSetup, bytes], send: Send) -> None:
    """Runs until the booth is closed, which ends the whole process tree."""
    venue, key = job
    attendant = Attendant(venue, send)
    with Listener(authkey=key) as listener:
        send(listener.address)
        orders = listener.accept()
    while True:
        send(WorkerAnswer(attendant.carry_out(orders.recv())))
