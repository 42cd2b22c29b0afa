"""Reads a run folder, finished or not."""

import json
from collections.abc import Iterator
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

E = TypeVar("E", bound=Event)


def whole_lines(path: Path) -> Iterator[bytes]:
    """The lines of a log, without a last one that a kill or a full disk cut short."""
    with path.open("rb") as log:
        yield from (line for line in log if line.endswith(b"\n"))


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

    def entries(self) -> Iterator[Entry]:
        for number, line in enumerate(whole_lines(self.path / EVENTS), 1):
            try:
                yield Entry.model_validate_json(line)
            except ValidationError:
                raise UsageError(f"{self.path / EVENTS}, line {number}, is damaged. Restore it from a copy.") from None

    def timeline(self, *kinds: type[E]) -> Iterator[tuple[Entry, E]]:
        """The events of these kinds, in order, each with its number and time."""
        by_type = {kind.TYPE: kind for kind in kinds}
        for entry in self.entries():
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
        last = None
        for last in self.entries():  # noqa: B007
            pass
        return last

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
