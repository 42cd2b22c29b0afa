"""Shows results on stdout and progress on stderr."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from pydantic_core import to_json
from rich.console import Console
from rich.status import Status
from rich.text import Text

from playproof.runs.records import Event

COLOURS = {
    r"^\s*(pass|ok)\b": "green",
    r"^\s*(fail|missing)\b": "red",
    r"^\s*(blocked|inconclusive|advisory|warning)\b": "yellow",
}


def plain(text: str) -> Text:
    """Text from a game or a model, with nothing left in it that a terminal would obey."""
    line = Text(re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "\N{REPLACEMENT CHARACTER}", text))
    for pattern, colour in COLOURS.items():
        line.highlight_regex(pattern, colour)
    return line


def say(text: str, *, stderr: bool = False) -> None:
    Console(stderr=stderr).print(plain(text), soft_wrap=True)


def print_json(value: object) -> None:
    sys.stdout.buffer.write(to_json(value, indent=2) + b"\n")


class ProgressPrinter:
    """Prints a run's events as lines, above a live status line if stderr is a terminal."""

    def __init__(self, status: Status) -> None:
        self._status = status

    def event(self, event: Event, depth: int) -> None:
        if line := event.summary():
            self._status.console.print(plain("  " * depth + line), soft_wrap=True)

    def doing(self, text: str) -> None:
        self._status.update(plain(text))


@contextmanager
def progress() -> Iterator[ProgressPrinter]:
    with Console(stderr=True).status("starting") as status:
        yield ProgressPrinter(status)
