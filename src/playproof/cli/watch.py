"""The loop of `playproof check --watch`."""

import os
import shutil
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from playproof.check.watching import FileWatcher
from playproof.cli.output import say
from playproof.errors import PlayproofError

# Each run keeps a copy of the game, and a day's work is hundreds of saves.
ROUNDS_KEPT = 10


def keep_checking(files: FileWatcher, check: Callable[[], tuple[int, Sequence[Path]]]) -> int:
    """Checks after each change, until Ctrl-C, and gives the last exit code. `check` gives its own, and its runs."""
    rounds: deque[Sequence[Path]] = deque()
    code = 0
    with suppress(KeyboardInterrupt):
        while True:
            try:
                code, runs = check()
                rounds.append(runs)
            except PlayproofError as error:  # The next save may mend it, or a build may be under way.
                say(f"error: {error}", stderr=True)
                code = error.exit_code
            for run in rounds.popleft() if len(rounds) > ROUNDS_KEPT else ():
                shutil.rmtree(run, ignore_errors=True)
            say("Watching for changes. Press Ctrl-C to stop.", stderr=True)
            first, *others = files.wait()
            say(f"\n{os.path.relpath(first)}{f' and {len(others)} more' if others else ''} changed.", stderr=True)
    return code
