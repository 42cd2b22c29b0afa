"""Writes the commands that Playproof suggests, so that they work as printed for the user who reads them."""

import os
import re
import shlex
import sys
from itertools import pairwise
from pathlib import Path

# `./run` sets this to its own whole path.
LAUNCHER = "_PLAYPROOF_LAUNCHER"
# How a message writes a command: in backticks, or after a colon at the end of its last line.
SUGGESTED = re.compile(r"(?<=`)playproof ([a-z][^`\n]*)(?=`)|(?<=: )playproof (trust .+)\Z")


def command(*arguments: object) -> str:
    """A command that works from any folder, if each run and file in it is given by its whole path. For pages."""
    return shlex.join([os.environ.get(LAUNCHER, "playproof"), *map(str, arguments)])


def as_typed(message: str) -> str:
    """Gives each `playproof ...` in a message the launcher and the `--runs` that this process was started with.

    Messages are written and stored with the plain name, and pass through here on their way to the terminal.
    """

    def rewritten(found: re.Match[str]) -> str:
        arguments = found[1] or found[2]
        if (runs := _runs_flag()) and "--runs" not in arguments:
            arguments += f" --runs {shlex.quote(runs)}"
        return f"{_launcher()} {arguments}"

    return SUGGESTED.sub(rewritten, message)


def same_command() -> str:
    """The command that started this process."""
    return f"{_launcher()} {shlex.join(sys.argv[1:])}"


def _launcher() -> str:
    launcher = os.environ.get(LAUNCHER, "playproof")
    return "./run" if Path(launcher).resolve() == Path("run").resolve() else shlex.quote(launcher)


def _runs_flag() -> str | None:
    words = [part for word in sys.argv[1:] for part in (word.split("=", 1) if word.startswith("--runs=") else [word])]
    return dict(pairwise(words)).get("--runs")
