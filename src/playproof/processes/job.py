"""Runs a function in a process of its own, under limits, and passes on what it sends."""

import os
import pickle
import queue
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Generator
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from typing import IO, TypeVar

from playproof.errors import HarnessError
from playproof.processes.tree import Tree

A = TypeVar("A")
Send = Callable[[object], None]

POLL_SECONDS = 1.0


@dataclass(frozen=True)
class Limits:
    seconds: float
    silence_seconds: float
    """The longest that the job may go without sending anything."""
    memory_bytes: int
    """For any one process that the job starts."""


class Limit(Enum):
    TIME = auto()
    SILENCE = auto()
    MEMORY = auto()


@dataclass(frozen=True)
class Finished:
    error: Exception | None = None


def run_job(
    function: Callable[[A, Send], None], argument: A, limits: Limits, *, beat: bool = False
) -> Generator[object, None, None]:
    """Yields what `function` sends, and last a `Limit` if one ended it. Its error is raised here.

    With `beat`, it also yields None about once a second.
    When the generator closes, or this process dies, no process or temporary file of the job is left.
    """
    with tempfile.TemporaryDirectory(prefix="playproof-", ignore_cleanup_errors=True) as scratch:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", "playproof.processes.worker", scratch],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"TMPDIR": scratch},
            start_new_session=True,  # Ctrl-C is ours to handle.
        )
        assert process.stdin and process.stdout
        tree = Tree(process.pid)
        inbox: queue.Queue[object] = queue.Queue()
        threading.Thread(target=_receive, args=(process.stdout, inbox), daemon=True).start()
        try:
            pickle.dump((function, argument), process.stdin)
            process.stdin.flush()
            yield from _watch(inbox, tree, limits, beat)
        finally:
            tree.kill_descendants()
            process.kill()
            process.wait()
            with suppress(OSError):
                process.stdin.close()


def _receive(pipe: IO[bytes], inbox: queue.Queue[object]) -> None:
    with pipe, suppress(EOFError, pickle.UnpicklingError):
        while True:
            inbox.put(pickle.load(pipe))
    inbox.put(Finished(HarnessError("A worker process died without a result. Is the machine out of memory?")))


def _watch(inbox: queue.Queue[object], tree: Tree, limits: Limits, beat: bool) -> Generator[object, None, None]:
    began = heard = weighed = time.monotonic()
    while True:
        with suppress(queue.Empty):
            message = inbox.get(timeout=POLL_SECONDS)
            if isinstance(message, Finished):
                if message.error:
                    raise message.error
                return
            yield message
            heard = time.monotonic()
        now = time.monotonic()
        if now - weighed < POLL_SECONDS:
            continue
        weighed = now
        if beat:
            yield None
        passed = {
            Limit.MEMORY: tree.largest_bytes() > limits.memory_bytes,
            Limit.SILENCE: now - heard > limits.silence_seconds,
            Limit.TIME: now - began > limits.seconds,
        }
        if limit := next((limit for limit, over in passed.items() if over), None):
            yield limit
            return
