"""The far side of a `WorkerProcess`: does each job that comes, and ends its own tree when the parent is gone."""

import os
import pickle
import queue
import shutil
import sys
import tempfile
import threading
import traceback
from contextlib import chdir, suppress
from importlib import import_module
from typing import Any

from playproof.errors import HarnessError, PlayproofError
from playproof.processes.job import JobFinished
from playproof.processes.tree import Tree


def main(scratch: str, *modules: str) -> None:
    pipe = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # A stray print must not land among the messages.

    def send(message: object) -> None:
        try:
            pipe.write(pickle.dumps(message))
            pipe.flush()
        except BrokenPipeError:
            _die(scratch)

    jobs: queue.Queue[Any] = queue.Queue()
    threading.Thread(target=_receive, args=(jobs, scratch), daemon=True).start()
    tempfile.tempdir = scratch
    os.chdir(scratch)  # Between jobs it holds no folder of the user's.
    for module in modules:
        import_module(module)
    while True:
        folder, environment, job = jobs.get()
        os.environ.clear()
        os.environ.update(environment, TMPDIR=scratch)
        try:
            with chdir(folder):
                function, argument = pickle.loads(job)
                function(argument, send)
            send(JobFinished())
        except Exception as error:
            failure = error if isinstance(error, PlayproofError) else HarnessError(f"{type(error).__name__}: {error}")
            if os.environ.get("PLAYPROOF_DEBUG"):  # An error's notes are shown to the user.
                failure.add_note(traceback.format_exc())
            send(JobFinished(failure))


def _receive(jobs: queue.Queue[Any], scratch: str) -> None:
    # Not through `sys.stdin`, whose lock this thread would hold when a job forks or exits.
    with suppress(EOFError, pickle.UnpicklingError), open(0, "rb", closefd=False) as pipe:
        while True:
            jobs.put(pickle.load(pipe))
    _die(scratch)


def _die(scratch: str) -> None:
    Tree(os.getpid()).kill_descendants()
    shutil.rmtree(scratch, ignore_errors=True)
    os._exit(1)


if __name__ == "__main__":
    main(*sys.argv[1:])
