"""The one owner of warm browsers, for checks, scenarios, proofs and live play.

Each process has one pool of workers. A `GameRunner` borrows some for one game, and gives them back without its tab.
"""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import suppress
from functools import partial
from typing import Any, Self, TypeVar, cast

from playproof.browser.limits import verdict_on_limit
from playproof.browser.session import Crash
from playproof.errors import HarnessError
from playproof.processes import pool
from playproof.processes.capacity import browsers_at_once
from playproof.processes.job import Limit, Send, WorkerProcess
from playproof.scenario.playback import GameSetup, Playback, PlaybackRequest
from playproof.scenario.worker import BrowserState, BrowserWorker, WorkerAnswer, carry_out

A = TypeVar("A")
Order = Callable[[BrowserWorker], A]
"""A function to call in a browser's process. It and its result must pickle."""
# What a new worker imports before its first order.
WORKER_MODULE = BrowserWorker.__module__


class GameStoppedError(Exception):
    """The game froze, crashed or passed a limit. The message is the verdict."""

    def __init__(self, verdict: str, cause: Limit | Crash) -> None:
        super().__init__(verdict)
        self.cause = cause


class GameRunner:
    """Browsers for one game, by default one a core. Each is borrowed when it first has work, until `close`."""

    def __init__(self, setup: GameSetup, size: int | None = None) -> None:
        self.setup = setup
        self.size = size or browsers_at_once()
        self._processes = [_BorrowedWorker(setup) for _ in range(self.size)]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        for process in self._processes:
            process.give_back()

    def run(self, order: Order[A], hear: Send = lambda _: None) -> A:
        """Carries out an order in the first browser, whose page stays open for the next.

        `hear` is given each message that the order sends with `worker.send`, and signs of life to ignore.
        """
        return self._processes[0].ask(order, hear)

    def play(
        self, requests: Sequence[PlaybackRequest], played: Callable[[int, Playback], None] = lambda *_: None
    ) -> list[Playback]:
        """In the order given. `played` hears of each as it ends, by its index, from one thread at a time."""
        waiting = iter(enumerate(requests))
        results: dict[int, Playback] = {}
        lock, cancelled = threading.Lock(), threading.Event()

        def stop_if_cancelled(_: object) -> None:
            if cancelled.is_set():
                raise InterruptedError

        def work(process: _BorrowedWorker) -> None:
            while not cancelled.is_set():
                with lock:
                    index, request = next(waiting, (0, None))
                if request is None:
                    return
                try:
                    results[index] = process.ask(partial(BrowserWorker.play, request=request), stop_if_cancelled)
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


class _BorrowedWorker:
    """One worker of the pool. It is taken at the first order, and replaced after a game has brought it down."""

    def __init__(self, setup: GameSetup) -> None:
        self._setup = setup
        self._process: WorkerProcess | None = None

    def ask(self, order: Order[A], hear: Send) -> A:
        if not self._process:
            self._borrow(hear)
        return cast(A, self._carry_out(order, hear))

    def give_back(self) -> None:
        if not self._process:
            return
        with suppress(GameStoppedError, HarnessError):  # The game's part is over, and a broken worker has been ended.
            self._carry_out(BrowserWorker.close_tab, lambda _: None)
            pool.give_back(self._process)
        self._process = None

    def _borrow(self, hear: Send) -> None:
        begin = partial(BrowserWorker.begin, setup=self._setup)
        try:
            self._process = pool.take_idle()
            self._carry_out(begin, hear)
        except (IndexError, HarnessError):  # None is idle, or its browser has died while it was.
            self._process = WorkerProcess(WORKER_MODULE)
            self._carry_out(begin, hear)

    def _carry_out(self, order: Order[A], hear: Send) -> Any:
        assert self._process
        limits, in_game, answer = self._setup.limits, False, None
        try:
            for message in self._process.run(carry_out, order, limits, beat=True):
                match message:
                    case BrowserState(is_up):
                        in_game = is_up
                    case WorkerAnswer(value):
                        answer = value
                    case Limit() | Crash():
                        raise GameStoppedError(verdict_on_limit(message, limits, in_game=in_game), message)
                    case _:
                        hear(message)
        except BaseException:
            self._process.close()
            self._process = None
            raise
        return answer
