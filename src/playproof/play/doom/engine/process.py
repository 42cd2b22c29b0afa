"""Starts the engine in a folder of its own, and sees that neither outlives us."""

import shlex
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from playproof.play.doom.engine.definitions import engine_folder

# The engine writes into its working directory, and ViZDoom tells nobody its process id.
LAUNCHER = """#!/bin/sh
cd "$(dirname "$0")" || exit
echo $$ > pid
for word; do [ "$last" = +viz_instance_id ] && echo "$word" > instance; last=$word; done
exec {engine} "$@" > log 2>&1
"""
# Reads a line if we close in good order, and the end of the pipe if we are killed.
KEEPER = """read -r closed || kill -9 "$(cat "$1/pid")"
[ -s "$1/instance" ] && rm -f /dev/shm/ViZDoom*"$(cat "$1/instance")"
[ -n "$closed" ] || rm -rf "$1"
"""


@contextmanager
def launcher() -> Iterator[Path]:
    """A program for ViZDoom to start in place of the engine."""
    with TemporaryDirectory(prefix="playproof-engine-") as folder:
        program = Path(folder, "launch")
        program.write_text(LAUNCHER.format(engine=shlex.quote(str(engine_folder() / "vizdoom"))))
        program.chmod(0o700)
        keeper = subprocess.Popen(
            ["/bin/sh", "-c", KEEPER, "keeper", folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        try:
            yield program
        finally:
            keeper.communicate(b"closed\n")
