"""Work on a game that is done in a second browser, while the first goes on with its own."""

import threading
from concurrent.futures import Future, wait
from contextlib import suppress
from typing import Generic

from playproof.errors import PlayproofError
from playproof.processes.capacity import browsers_at_once
from playproof.scenario.runner import A, GameRunner, Order
from playproof.scenario.worker import BrowserWorker


class SideOrder(Generic[A]):
    """An order that opens its own pages, so that any browser can carry it out. Close it when it is no longer wanted.

    Nobody waits for a cold browser: the first one takes the order if it is free before the second is up.
    """

    def __init__(self, first: GameRunner, order: Order[A]) -> None:
        self._first, self._order = first, order
        self._taken = threading.Lock()
        self._answer: Future[A] = Future()
        self._closed = self._taken_here = False
        # A game's own server could tell two players from one.
        if browsers_at_once() > 1 and first.setup.game.folder and not first.setup.allow_hosts:
            threading.Thread(target=self._try_second_browser, daemon=True).start()

    def answer(self) -> A:
        return self._first.run(self._order) if self._take_here() else self._answer.result()

    def close(self) -> None:
        self._closed = True
        if not self._take_here():
            wait([self._answer])

    def _take_here(self) -> bool:
        self._taken_here = self._taken_here or self._taken.acquire(blocking=False)
        return self._taken_here

    def _try_second_browser(self) -> None:
        with suppress(PlayproofError, OSError), GameRunner(self._first.setup, 1) as second:
            second.run(BrowserWorker.close_tab)  # This brings it up.
            if not self._taken.acquire(blocking=False):
                return
            try:
                answer = second.run(self._order, self._stop_if_closed)
                second.close()
                self._answer.set_result(answer)
            except Exception as error:
                self._answer.set_exception(error)

    def _stop_if_closed(self, _: object) -> None:
        if self._closed:
            raise InterruptedError
