"""Reads a run folder, finished or not."""

import json
import mmap
import os
import re
from collections.abc import Container, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self, TypeVar

from filelock import FileLock, Timeout
from pydantic import ValidationError

from playproof.errors import UsageError
from playproof.runs.proof_counts import LIST_FILE, RequirementsListed, RequirementsSettled, with_proof_counts
from playproof.runs.records import FORMAT, ChildStarted, Entry, Event, Header, RunEnded, RunStatus, Score

HEADER = "run.json"
EVENTS = "events.jsonl"
SCORES = "scores.jsonl"
LOCK = "writer.lock"
MOST_HEADER_BYTES = 64 * 1024**2

# How the writer begins a line. A reader can pass over the events that it does not want without parsing them.
TYPE_OF_LINE = re.compile(rb'\{"n":\d+,"at":"[^"]+","seconds":[^,]+,"type":"([^"]+)"')
# A finished run that logged one of these has a score.
SCORED_EVENTS = ("check.verdict", "play.ended", "build.began", "judge.visual", "judge.rubric", "judge.human")

E = TypeVar("E", bound=Event)


def whole_lines(path: Path) -> Iterator[bytes]:
    """The lines of a log, without a last one that a kill or a full disk cut short."""
    with path.open("rb") as log:
        yield from (line for line in log if line.strip() and (line.endswith(b"\n") or is_whole(line)))


def is_whole(tail: bytes) -> bool:
    """Whether what follows a log's last newline is a record, as when an editor has dropped the newline after it."""
    try:
        return isinstance(json.loads(tail), dict)
    except ValueError:
        return False


def last_lines(path: Path) -> Iterator[bytes]:
    """What follows a log's last newline, which may be nothing, and then each line before that."""
    with path.open("rb") as log:
        if end := log.seek(0, os.SEEK_END):
            with mmap.mmap(log.fileno(), 0, access=mmap.ACCESS_READ) as content:
                while end >= 0:
                    start = content.rfind(b"\n", 0, end) + 1
                    yield content[start:end]
                    end = start - 1


def tail_of(path: Path) -> bytes:
    return next(last_lines(path), b"")


def read_header(path: Path) -> Header:
    try:
        with (header := path / HEADER).open("rb") as file:
            if (size := os.fstat(file.fileno()).st_size) > MOST_HEADER_BYTES:
                raise UsageError(f"{header} is over the limit of {MOST_HEADER_BYTES >> 20} MB. Restore it from a copy.")
            stored = json.loads(file.read(size))
        if stored["format"] > FORMAT:
            raise UsageError(f"{path} is a run of format {stored['format']}. Upgrade Playproof to open it.")
        return Header.model_validate(stored)
    except (FileNotFoundError, NotADirectoryError):
        raise UsageError(f"{path} is not a run: it has no {HEADER}. `playproof runs` lists them.") from None
    except (ValueError, KeyError, TypeError, RecursionError):
        raise UsageError(f"{path / HEADER} is damaged. Restore it from a copy.") from None


@dataclass(frozen=True)
class Run:
    """A run's folder, opened for reading."""

    path: Path
    header: Header

    @classmethod
    def open(cls, path: Path) -> Self:
        header = read_header(path)
        return cls(path.resolve(), header)

    @property
    def id(self) -> str:
        return self.path.name

    def entries(self, types: Container[str] | None = None) -> Iterator[Entry]:
        """All of them, or at least those of these types."""
        for number, line in enumerate(self._lines(EVENTS), 1):
            if types is not None and (begun := TYPE_OF_LINE.match(line)) and begun[1].decode("latin-1") not in types:
                continue
            try:
                yield Entry.model_validate_json(line)
            except ValidationError:
                raise self._damaged(EVENTS, f", line {number},") from None

    def timeline(self, *kinds: type[E]) -> Iterator[tuple[Entry, E]]:
        """The events of these kinds, in order, each with its number and time."""
        by_type = {kind.TYPE: kind for kind in kinds}
        for entry in self.entries(by_type):
            if kind := by_type.get(entry.type):
                try:
                    yield entry, kind.model_validate(entry.data)
                except ValidationError:
                    raise self._damaged(EVENTS, f", event {entry.n},") from None

    def events(self, *kinds: type[E]) -> list[E]:
        return [event for _, event in self.timeline(*kinds)]

    def scores(self) -> list[Score]:
        """A check is scored before its requirements are tried, and an older build has their count only in its log."""
        scores = self._stored_scores()
        if all(score.requirements for score in scores):
            return scores
        if self.header.kind != "check" and not os.access(f"{self.path}/{LIST_FILE}", os.F_OK):
            return scores
        return with_proof_counts(scores, list(self.timeline(RequirementsListed, RequirementsSettled)))

    def _stored_scores(self) -> list[Score]:
        try:
            return [Score.model_validate_json(line) for line in self._lines(SCORES)]
        except ValidationError:
            raise self._damaged(SCORES) from None

    def lost_scores(self) -> str | None:
        """A message if scores that the run recorded are gone, as when a copy of it was cut short."""
        ending = self.ending()
        if ending.scores is None and ending.status is not RunStatus.FINISHED:
            return None  # A kill may have cut the line, and then it was never recorded.
        kept = sum(1 for _ in self._lines(SCORES))
        if ending.scores is not None:
            lost = kept < ending.scores
        elif (tail := tail_of(self.path / SCORES)).strip():
            lost = not is_whole(tail)
        else:
            lost = not kept and any(entry.type in SCORED_EVENTS for entry in self.entries(SCORED_EVENTS))
        if not lost:
            return None
        return f"{self.path / SCORES} is cut short, so a score of this run is not counted. Restore it from a copy."

    @property
    def outermost(self) -> Path:
        """The folder of the run that this one lies inside, or its own."""
        path = self.path
        while (path.parent.parent / HEADER).is_file():
            path = path.parent.parent
        return path

    def children(self) -> list["Run"]:
        return [self.child(child.path) for child in self.events(ChildStarted)]

    def child(self, path: str) -> "Run":
        """A run may come from someone else, so a path that it names is never followed out of it."""
        if self.path not in (self.path / path).resolve().parents:
            raise UsageError(f"{self.path} is damaged: it names '{path}' as a run inside it. Restore it from a copy.")
        return Run.open(self.path / path)

    def last_entry(self) -> Entry | None:
        try:
            lines = last_lines(self.path / EVENTS)
            line = tail if is_whole(tail := next(lines, b"")) else next(filter(bytes.strip, lines), None)
            return None if line is None else Entry.model_validate_json(line)
        except (ValidationError, FileNotFoundError):
            raise self._damaged(EVENTS) from None

    def ending(self) -> RunEnded:
        """How the run stands. One whose writer was killed has logged no ending, and counts as interrupted."""
        last = self.last_entry()
        if last and last.type == RunEnded.TYPE:
            try:
                return RunEnded.model_validate(last.data)
            except ValidationError:
                raise self._damaged(EVENTS) from None
        return RunEnded(status=RunStatus.RUNNING if self.has_writer() else RunStatus.INTERRUPTED)

    def has_writer(self) -> bool:
        try:
            with FileLock(self.path / LOCK, timeout=0):
                return False
        except Timeout:
            return True
        except OSError:  # A read-only copy has no writer.
            return False

    def _lines(self, log: str) -> Iterator[bytes]:
        try:
            yield from whole_lines(self.path / log)
        except FileNotFoundError:
            raise UsageError(f"{self.path / log} is missing. Restore it from a copy.") from None

    def _damaged(self, log: str, where: str = "") -> UsageError:
        return UsageError(f"{self.path / log}{where} is damaged. Restore it from a copy.")
