"""Reads a run folder, finished or not."""

import json
import mmap
import re
from collections.abc import Container, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self, TypeVar

from filelock import FileLock, Timeout
from pydantic import ValidationError

from playproof.errors import UsageError
from playproof.runs.records import FORMAT, ChildStarted, Entry, Event, Header, RunEnded, RunStatus, Score

HEADER = "run.json"
EVENTS = "events.jsonl"
SCORES = "scores.jsonl"
LOCK = "writer.lock"

# How the writer begins a line. A reader can pass over the events that it does not want without parsing them.
TYPE_OF_LINE = re.compile(rb'\{"n":\d+,"at":"[^"]+","seconds":[^,]+,"type":"([^"]+)"')

E = TypeVar("E", bound=Event)


def whole_lines(path: Path) -> Iterator[bytes]:
    """The lines of a log, without a last one that a kill or a full disk cut short."""
    with path.open("rb") as log:
        yield from (line for line in log if line.endswith(b"\n"))


def last_whole_line(path: Path) -> bytes | None:
    with path.open("rb") as log:
        if not log.seek(0, 2):
            return None
        with mmap.mmap(log.fileno(), 0, access=mmap.ACCESS_READ) as content:
            end = content.rfind(b"\n")
            return content[content.rfind(b"\n", 0, end) + 1 : end] if end >= 0 else None


@dataclass(frozen=True)
class Run:
    path: Path
    header: Header

    @classmethod
    def open(cls, path: Path) -> Self:
        try:
            stored = json.loads((path / HEADER).read_bytes())
            if stored["format"] > FORMAT:
                raise UsageError(f"{path} is a run of format {stored['format']}. Upgrade Playproof to open it.")
            return cls(path.resolve(), Header.model_validate(stored))
        except (FileNotFoundError, NotADirectoryError):
            raise UsageError(f"{path} is not a run: it has no {HEADER}. `playproof runs` lists them.") from None
        except (ValueError, KeyError, TypeError):
            raise UsageError(f"{path / HEADER} is damaged. Restore it from a copy.") from None

    @property
    def id(self) -> str:
        return self.path.name

    def entries(self, types: Container[str] | None = None) -> Iterator[Entry]:
        """All of them, or at least those of these types."""
        for number, line in enumerate(whole_lines(self.path / EVENTS), 1):
            if types is not None and (begun := TYPE_OF_LINE.match(line)) and begun[1].decode("latin-1") not in types:
                continue
            try:
                yield Entry.model_validate_json(line)
            except ValidationError:
                raise UsageError(f"{self.path / EVENTS}, line {number}, is damaged. Restore it from a copy.") from None

    def timeline(self, *kinds: type[E]) -> Iterator[tuple[Entry, E]]:
        """The events of these kinds, in order, each with its number and time."""
        by_type = {kind.TYPE: kind for kind in kinds}
        for entry in self.entries(by_type):
            if kind := by_type.get(entry.type):
                yield entry, kind.model_validate(entry.data)

    def events(self, *kinds: type[E]) -> list[E]:
        return [event for _, event in self.timeline(*kinds)]

    def scores(self) -> list[Score]:
        try:
            return [Score.model_validate_json(line) for line in whole_lines(self.path / SCORES)]
        except ValidationError:
            raise UsageError(f"{self.path / SCORES} is damaged. Restore it from a copy.") from None

    def children(self) -> list["Run"]:
        return [Run.open(self.path / child.path) for child in self.events(ChildStarted)]

    def last_entry(self) -> Entry | None:
        line = last_whole_line(self.path / EVENTS)
        try:
            return None if line is None else Entry.model_validate_json(line)
        except ValidationError:
            raise UsageError(f"The last line of {self.path / EVENTS} is damaged. Restore it from a copy.") from None

    def ending(self) -> RunEnded:
        """How the run stands. One whose writer was killed has logged no ending, and counts as interrupted."""
        last = self.last_entry()
        if last and last.type == RunEnded.TYPE:
            return RunEnded.model_validate(last.data)
        return RunEnded(status=RunStatus.RUNNING if self.has_writer() else RunStatus.INTERRUPTED)

    def has_writer(self) -> bool:
        try:
            with FileLock(self.path / LOCK, timeout=0):
                return False
        except Timeout:
            return True
        except OSError:  # A read-only copy has no writer.
            return False
