"""Shows results on stdout and progress on stderr."""

import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from textwrap import indent
from typing import TYPE_CHECKING, Any

from pydantic_core import to_json
from rich.console import Console
from rich.status import Status
from rich.text import Text

from playproof.config.commands import as_typed
from playproof.runs.records import Event

if TYPE_CHECKING:
    from playproof.lifecycle.kind import RunKind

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
    Console(stderr=stderr).print(plain(as_typed(text)), soft_wrap=True)


def print_json(value: object) -> None:
    sys.stdout.buffer.write(to_json(value, indent=2) + b"\n")


def print_lines(lines: Iterable[str]) -> None:
    for line in lines:
        say(line)


def show(kind: "RunKind[Any, Any]", result: object, *, as_json: bool) -> None:
    """Prints the result of a run of this kind."""
    if as_json:
        print_json(result)
    else:
        print_lines(kind.summary(result))


class ProgressPrinter:
    """Prints a run's events as lines, above a live status line if stderr is a terminal."""

    def __init__(self, status: Status) -> None:
        self._status = status

    def event(self, event: Event, depth: int) -> None:
        if line := event.summary():
            self._status.console.print(plain(indent(as_typed(line), "  " * depth)), soft_wrap=True)

    def doing(self, text: str) -> None:
        self._status.update(plain(text))


@contextmanager
def progress() -> Iterator[ProgressPrinter]:
    with Console(stderr=True).status("starting") as status:
        yield ProgressPrinter(status)
