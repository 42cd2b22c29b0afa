"""A browser in a child process, which takes one order at a time under a game's limits."""

import secrets
from collections.abc import Generator
from multiprocessing.connection import Client, Connection
from typing import TypeVar

from playproof.browser.session import Crash
from playproof.check.messages import excess
from playproof.check.playback.attendant import Ready, WorkerAnswer, WorkerOrder, attend
from playproof.check.playback.takes import GameSetup
from playproof.errors import HarnessError
from playproof.processes.job import Limit, run_job

A = TypeVar("A")


class GameStoppedError(Exception):
    """The game froze, crashed or passed a limit. The message is the verdict."""


class Booth:
    """It starts at the first order, and again after a game has brought it down. One thread may use it at a time."""

    def __init__(self, venue: GameSetup) -> None:
        self._venue = venue
        self._messages: Generator[object, None, None] | None = None
        self._orders: Connection | None = None
        self.abandoned = False
        """Set from any thread, to give up the order in hand."""

    def ask(self, order: WorkerOrder[A]) -> A:
        try:
            self._connection().send(order)
            answer: A = self._await_answer()
        except BaseException:
            self.close()
            raise
        return answer

    def close(self) -> None:
        for each in (self._messages, self._orders):
            if each:
                each.close()
        self._messages = self._orders = None

    def _connection(self) -> Connection:
        if not self._orders:
            key = secrets.token_bytes(16)
            self._messages = run_job(attend, (self._venue, key), self._venue.limits)
            address = next(self._messages, None)
            if not isinstance(address, str):
                raise HarnessError("The play-tester's process did not start. `playproof doctor` says more.")
            self._orders = Client(address, authkey=key)
        return self._orders

    def _await_answer(self) -> A:  # type: ignore[type-var]
        assert self._messages
        limits = self._venue.limits
        in_game = False
        for message in self._messages:
            if self.abandoned:
                raise InterruptedError
            match message:
                case Ready(ready):
                    in_game = ready
                case WorkerAnswer(value):
                    return value  # type: ignore[no-any-return]
                case Limit() | Crash():
                    raise GameStoppedError(excess(message, limits, in_game=in_game))
        raise HarnessError("The play-tester's process ended without an answer.")
