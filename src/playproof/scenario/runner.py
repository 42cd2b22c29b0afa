"""The owner of a game's warm browsers, for scenarios, proofs and live play."""

import secrets
import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from functools import partial
from multiprocessing.connection import Client, Connection
from typing import Any, Self, TypeVar, cast

from playproof.browser.limits import verdict_on_limit
from playproof.browser.session import Crash
from playproof.errors import HarnessError
from playproof.processes.capacity import browsers_at_once
from playproof.processes.job import Limit, run_job
from playproof.scenario.playback import GameSetup, Playback, PlaybackRequest
from playproof.scenario.worker import BrowserState, BrowserWorker, WorkerAnswer, serve_orders

A = TypeVar("A")
Order = Callable[[BrowserWorker], A]
"""A function to call in a browser's process. It and its result must pickle."""


class GameStoppedError(Exception):
    """The game froze, crashed or passed a limit. The message is the verdict."""


class GameRunner:
    """Browsers for one game, by default one a core. Each starts when it first has work, and is warm until `close`."""

    def __init__(self, setup: GameSetup, size: int | None = None) -> None:
        self.setup = setup
        self.size = size or browsers_at_once()
        self._processes = [_WorkerProcess(setup) for _ in range(self.size)]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        for process in self._processes:
            process.close()

    def run(self, order: Order[A]) -> A:
        """Carries out an order in the first browser, whose page stays open for the next."""
        return self._processes[0].ask(order, threading.Event())

    def play(
        self, requests: Sequence[PlaybackRequest], played: Callable[[int, Playback], None] = lambda *_: None
    ) -> list[Playback]:
        """In the order given. `played` hears of each as it ends, by its index, from one thread at a time."""
        waiting = iter(enumerate(requests))
        results: dict[int, Playback] = {}
        lock, cancelled = threading.Lock(), threading.Event()

        def work(process: _WorkerProcess) -> None:
            while not cancelled.is_set():
                with lock:
                    index, request = next(waiting, (0, None))
                if request is None:
                    return
                try:
                    results[index] = process.ask(partial(BrowserWorker.play, request=request), cancelled)
                except GameStoppedError as stop:
                    results[index] = Playback(request.seed_in(self.setup), False, str(stop), stopped=True)
                with lock:
                    played(index, results[index])

        with ThreadPoolExecutor(self.size) as threads:
            try:
                working = [threads.submit(work, process) for process in self._processes[: len(requests)]]
                for done in wait(working, return_when=FIRST_EXCEPTION).done:
                    done.result()
            finally:
                cancelled.set()
        return [results[index] for index in range(len(requests))]


def play_all(setup: GameSetup, requests: Sequence[PlaybackRequest]) -> list[Playback]:
    with GameRunner(setup) as runner:
        return runner.play(requests)


class _WorkerProcess:
    """The process of one `BrowserWorker`. It starts at the first order, and again after a game has brought it down."""

    def __init__(self, setup: GameSetup) -> None:
        self._setup = setup
        self._messages: Generator[object, None, None] | None = None
        self._orders: Connection | None = None

    def ask(self, order: Order[A], cancelled: threading.Event) -> A:
        try:
            self._connection().send(order)
            return cast(A, self._await_answer(cancelled))
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        if self._messages:
            self._messages.close()
        if self._orders:
            self._orders.close()
        self._messages = self._orders = None

    def _connection(self) -> Connection:
        if not self._orders:
            key = secrets.token_bytes(16)
            self._messages = run_job(serve_orders, (self._setup, key), self._setup.limits)
            address = next(self._messages, None)
            if not isinstance(address, str):
                raise HarnessError("The play-tester's process did not start. `playproof doctor` says more.")
            self._orders = Client(address, authkey=key)
        return self._orders

    def _await_answer(self, cancelled: threading.Event) -> Any:
        assert self._messages
        in_game = False
        for message in self._messages:
            if cancelled.is_set():
                raise InterruptedError
            match message:
                case BrowserState(is_up):
                    in_game = is_up
                case WorkerAnswer(value):
                    return value
                case Limit() | Crash():
                    raise GameStoppedError(verdict_on_limit(message, self._setup.limits, in_game=in_game))
        raise HarnessError("The play-tester's process ended without an answer.")
