"""The far side of `run_job`: runs the function, and ends its own tree when the parent is gone."""

import os
import pickle
import shutil
import sys
import threading
import traceback

from playproof.errors import HarnessError, PlayproofError
from playproof.processes.job import JobFinished
from playproof.processes.tree import Tree


def main(scratch: str) -> None:
    pipe = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # A stray print must not land among the messages.

    def send(message: object) -> None:
        try:
            pipe.write(pickle.dumps(message))
            pipe.flush()
        except BrokenPipeError:
            _die(scratch)

    function, argument = pickle.load(sys.stdin.buffer)
    orphaned = threading.Thread(target=_die_with_parent, args=(scratch,))
    orphaned.start()
    try:
        function(argument, send)
        send(JobFinished())
    except Exception as error:
        failure = error if isinstance(error, PlayproofError) else HarnessError(f"{type(error).__name__}: {error}")
        failure.add_note(traceback.format_exc())
        send(JobFinished(failure))
    orphaned.join()


def _die_with_parent(scratch: str) -> None:
    os.read(0, 1)  # The parent writes nothing more, so this returns when it has gone.
    _die(scratch)


def _die(scratch: str) -> None:
    Tree(os.getpid()).kill_descendants()
    shutil.rmtree(scratch, ignore_errors=True)
    os._exit(1)


if __name__ == "__main__":
    main(sys.argv[1])
