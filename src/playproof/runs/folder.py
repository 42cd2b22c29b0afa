"""Reads a run folder, finished or not. A table reads thousands, so the paths that it needs are joined as text."""

import json
import os
import re
from collections.abc import Container, Iterator
from contextlib import suppress
from dataclasses import dataclass
from io import BytesIO, FileIO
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
# Most last lines lie within this much of a log's end.
TAIL_BYTES = 4096

# How the writer begins a line. A reader can pass over the events that it does not want without parsing them.
TYPE_OF_LINE = re.compile(rb'\{"n":\d+,"at":"[^"]+","seconds":[^,]+,"type":"([^"]+)"')
# A finished run that logged one of these has a score.
SCORED_EVENTS = ("check.verdict", "play.ended", "build.began", "judge.visual", "judge.rubric", "judge.human")

E = TypeVar("E", bound=Event)


def whole_lines(path: Path) -> Iterator[bytes]:
    """The lines of a log, without a last one that a kill or a full disk cut short."""
    with path.open("rb") as log:
        yield from filter(_is_record, log)


def _is_record(line: bytes) -> bool:
    return bool(line.strip()) and (line.endswith(b"\n") or is_whole(line))


def is_whole(tail: bytes) -> bool:
    """Whether what follows a log's last newline is a record, as when an editor has dropped the newline after it."""
    try:
        return bool(tail) and isinstance(json.loads(tail), dict)
    except ValueError:
        return False


def last_lines(path: Path | str) -> Iterator[bytes]:
    """What follows a log's last newline, which may be nothing, and then each line before that."""
    with FileIO(path) as log:
        end, size, first = log.seek(0, os.SEEK_END), TAIL_BYTES, b""
        while end:
            start = max(0, end - size)
            first, *others = (os.pread(log.fileno(), end - start, start) + first).split(b"\n")
            yield from reversed(others)
            end, size = start, 2 * size
        yield first


def tail_of(path: Path) -> bytes:
    return next(last_lines(path))


def read_header(path: Path) -> Header:
    try:
        with FileIO(header := f"{path}/{HEADER}") as file:
            if (size := os.fstat(file.fileno()).st_size) > MOST_HEADER_BYTES:
                raise UsageError(f"{header} is over the limit of {MOST_HEADER_BYTES >> 20} MB. Restore it from a copy.")
            content = file.read(size)
        # This way is several times as quick. The other says what is wrong.
        with suppress(ValidationError):
            if (found := Header.model_validate_json(content)).format <= FORMAT:
                return found
        stored = json.loads(content)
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
        for number, line in enumerate(self._event_lines(), 1):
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

    def score_lines(self) -> list[bytes]:
        try:
            with FileIO(f"{self.path}/{SCORES}") as log:
                return BytesIO(log.readall()).readlines()
        except FileNotFoundError:
            raise self._missing(SCORES) from None

    def scores(self, lines: list[bytes] | None = None) -> list[Score]:
        """`lines` are its `score_lines`, if the caller has read those."""
        try:
            scores = [Score.model_validate_json(line) for line in lines or self.score_lines() if _is_record(line)]
        except ValidationError:
            raise self._damaged(SCORES) from None
        if all(score.requirements for score in scores):
            return scores
        # A check is scored before its requirements are tried, and an older build has their count only in its log.
        if self.header.kind != "check" and not os.access(f"{self.path}/{LIST_FILE}", os.F_OK):
            return scores
        return with_proof_counts(scores, list(self.timeline(RequirementsListed, RequirementsSettled)))

    def lost_scores(self, lines: list[bytes] | None = None) -> str | None:
        """A message if scores that the run recorded are gone, as when a copy of it was cut short."""
        ending = self.ending()
        if ending.scores is None and ending.status is not RunStatus.FINISHED:
            return None  # A kill may have cut the line, and then it was never recorded.
        # The run may have been scored again since the caller read its lines.
        if not lines or sum(map(_is_record, lines)) < (ending.scores or 0):
            lines = self.score_lines()
        kept = sum(map(_is_record, lines))
        if ending.scores is not None:
            lost = kept < ending.scores
        elif lines and lines[-1].strip() and not lines[-1].endswith(b"\n"):
            lost = not is_whole(lines[-1])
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
            lines = last_lines(f"{self.path}/{EVENTS}")
            line = tail if is_whole(tail := next(lines)) else next(filter(bytes.strip, lines), None)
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

    def _event_lines(self) -> Iterator[bytes]:
        try:
            yield from whole_lines(self.path / EVENTS)
        except FileNotFoundError:
            raise self._missing(EVENTS) from None

    def _missing(self, log: str) -> UsageError:
        return UsageError(f"{self.path / log} is missing. Restore it from a copy.")

    def _damaged(self, log: str, where: str = "") -> UsageError:
        return UsageError(f"{self.path / log}{where} is damaged. Restore it from a copy.")
