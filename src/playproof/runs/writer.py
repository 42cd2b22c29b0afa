"""The one writer of a run folder."""

import errno
import hashlib
import os
import re
import secrets
import shutil
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from datetime import datetime
from importlib.metadata import version
from itertools import count
from pathlib import Path
from typing import Any, Protocol, TypeVar

from filelock import FileLock, Timeout
from pydantic import BaseModel

from playproof.errors import HarnessError, UsageError
from playproof.runs.folder import EVENTS, HEADER, LOCK, SCORES, Run, is_whole, tail_of, whole_lines
from playproof.runs.records import FORMAT, ChildStarted, Entry, Event, Header, RunEnded, RunStatus, Score
from playproof.runs.seal import seal

# A reader holds the lock for an instant to see whether a writer is alive.
LOCK_PATIENCE_SECONDS = 1.0
READ_ONLY = {
    errno.EROFS: "it is on a read-only file system",
    errno.EACCES: "it is read-only for you",
    errno.EPERM: "it is read-only for you",
}
NO_FOLDER = dict.fromkeys((errno.EEXIST, errno.ENOTDIR), "a file stands where a folder must be")
COPY_THE_RUN = "Make it writable, or copy the run to a folder of your own."

E = TypeVar("E", bound=Event)


class Watcher(Protocol):
    """Someone following a run as it happens."""

    def event(self, event: Event, depth: int) -> None:
        """An event was logged, `depth` child runs down."""

    def doing(self, text: str) -> None:
        """What is under way just now. It is not stored."""


class RunWriter:
    """Appends to a run. Get one from `start_run`, `reopen_run` or `child`."""

    def __init__(self, run: Run, watcher: Watcher | None, depth: int) -> None:
        self.run = run
        self.path = run.path
        self._watcher = watcher
        self._ending = RunEnded(status=RunStatus.FINISHED)
        self._depth = depth
        self._listeners: list[Callable[[Event], None]] = []
        self._logging = threading.Lock()
        self._recalled: dict[type[Event], list[Any]] = {}
        last = run.last_entry()
        self._logged = last.n if last else 0
        self._began = time.monotonic() - (last.seconds if last else 0.0)

    @property
    def seconds(self) -> float:
        """Active time, over all the writers that this run has had."""
        return time.monotonic() - self._began

    def give_back(self, seconds: float) -> None:
        """Leaves out of the active time a stretch since the last event, which was lost to something else's failure."""
        self._began += seconds

    def log(self, event: Event) -> None:
        data = event.model_dump(mode="json")
        with self._logging:
            at, seconds = datetime.now().astimezone(), round(self.seconds, 3)
            append(self.path / EVENTS, Entry(n=self._logged + 1, at=at, seconds=seconds, type=event.TYPE, data=data))
            self._logged += 1
            for kind, events in self._recalled.items():
                if kind.TYPE == event.TYPE:
                    events.append(kind.model_validate(data))
        if self._watcher:
            self._watcher.event(event, self._depth)
        for listener in self._listeners:
            listener(event)

    def recall_all(self, kind: type[E], **key: object) -> list[E]:
        """The events of this kind in the log whose fields have the values in `key`. The log is read once for a kind."""
        with self._logging:
            if kind not in self._recalled:
                self._recalled[kind] = self.run.events(kind)
            events = list(self._recalled[kind])
        return [event for event in events if all(getattr(event, field) == value for field, value in key.items())]

    def recall(self, kind: type[E], **key: object) -> E | None:
        """The first event that `recall_all` finds."""
        return next(iter(self.recall_all(kind, **key)), None)

    def once(self, kind: type[E], step: Callable[[], E], **key: object) -> E:
        """Does a step and logs the event that it returns, or gives back the event that the log already holds for it.

        `key` tells the step from others that log the same kind of event, as in `once(Built, build, round=3)`.
        """
        event = self.recall(kind, **key)
        if event is None:
            event = step()
            self.log(event)
        return event

    def listen(self, listener: Callable[[Event], None]) -> None:
        """From now on, `listener` is given each event that this writer logs."""
        self._listeners.append(listener)

    def doing(self, text: str) -> None:
        if self._watcher:
            self._watcher.doing(text)

    def score(self, score: Score) -> None:
        append(self.path / SCORES, score, durable=True)

    def leave_unfinished(self, why: str) -> None:
        """Makes the run end as interrupted, to be resumed later."""
        self._ending = RunEnded(status=RunStatus.INTERRUPTED, detail=why)

    def end(self, ending: RunEnded | None = None) -> None:
        """Logs how the run ended. With no `ending` given, its work came to a close without an error."""
        scores = sum(1 for _ in whole_lines(self.path / SCORES))
        self.log((ending or self._ending).model_copy(update={"scores": scores}))

    def keep(self, content: bytes, suffix: str) -> str:
        """Stores an artifact under its hash, and returns its path within the run."""
        name = f"artifacts/{hashlib.sha256(content).hexdigest()[:16]}{suffix}"
        if not (self.path / name).exists():
            (self.path / "artifacts").mkdir(exist_ok=True)
            write_whole(self.path / name, content)
        return name

    def child(self, kind: str, subject: str, settings: BaseModel) -> AbstractContextManager["RunWriter"]:
        """Starts a whole run inside this one."""
        name = self._next_child(kind)
        run = _create(self.path / name, kind, subject, settings)
        self.log(ChildStarted(kind=kind, path=name))
        return reopen_run(run, self._watcher, self._depth + 1)

    def take_up(self, kind: str, subject: str, settings: BaseModel) -> AbstractContextManager["RunWriter"]:
        """Goes on with the run inside this one that has this subject, or starts it."""
        for run in self.run.children():
            if (run.header.kind, run.header.subject) == (kind, subject):
                return reopen_run(run, self._watcher, self._depth + 1)
        return self.child(kind, subject, settings)

    def adopt(self, run: Run) -> str:
        """Moves a finished run inside this one, and returns its path there."""
        name = self._next_child(run.header.kind)
        (self.path / name).parent.mkdir(exist_ok=True)
        shutil.move(run.path, self.path / name)
        self.log(ChildStarted(kind=run.header.kind, path=name))
        return name

    def _next_child(self, kind: str) -> str:
        names = (f"children/{number:03d}-{kind}" for number in count(1))
        return next(name for name in names if not (self.path / name).exists())


def append(path: Path, record: BaseModel, *, durable: bool = False) -> None:
    """Adds a whole line to a log, or nothing: half a line would spoil the next one too."""
    line = record.model_dump_json().encode() + b"\n"
    with _writing(path), path.open("ab", buffering=0) as log:
        size = log.tell()
        try:
            while line:
                line = line[log.write(line) :]
        except BaseException:
            log.truncate(size)
            raise
        if durable:
            os.fsync(log.fileno())


def mend(path: Path) -> None:
    """Makes a log end at the end of a line, so that it can be added to."""
    if tail := tail_of(path):
        with _writing(path), path.open("ab", buffering=0) as log:
            if is_whole(tail):
                log.write(b"\n")
            else:
                log.truncate(log.tell() - len(tail))


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno in READ_ONLY:
            raise UsageError(f"Cannot write {path}: {READ_ONLY[error.errno]}. Make its folder writable.") from error
        raise HarnessError(f"Cannot write {path}: {error.strerror}. What was recorded before is kept.") from error


def write_whole(path: Path, content: bytes) -> None:
    """Writes a file so that a reader never finds half of it."""
    partial = path.with_name(f"{path.name}.{secrets.token_hex(4)}.partial")
    with _writing(path):
        try:
            partial.write_bytes(content)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)


def require_writable(folder: Path, remedy: str = "Choose another folder with --runs.") -> None:
    """Makes a folder if need be, and refuses one in which nothing can be written."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        if cause := (READ_ONLY | NO_FOLDER).get(error.errno or 0):
            raise UsageError(f"Cannot write in {folder}: {cause}. {remedy}") from None
        raise HarnessError(f"Cannot write in {folder}: {error.strerror}. {remedy}") from None


def start_run(
    runs: Path, kind: str, subject: str, settings: BaseModel, watcher: Watcher | None = None
) -> AbstractContextManager[RunWriter]:
    """Makes a run under `runs`. Leaving the `with` block logs how it ended."""
    slug = re.sub(r"[^a-z0-9]+", "-", subject.lower())[:32].strip("-")
    name = "-".join(filter(None, [f"{datetime.now():%Y%m%d-%H%M%S}", kind, slug, secrets.token_hex(2)]))
    require_writable(runs)
    return reopen_run(_create(runs / name, kind, subject, settings), watcher)


@contextmanager
def reopen_run(run: Run, watcher: Watcher | None = None, depth: int = 0) -> Iterator[RunWriter]:
    """Becomes the writer of a run that has none."""
    require_writable(run.path, COPY_THE_RUN)
    lock = FileLock(run.path / LOCK)
    try:
        lock.acquire(timeout=LOCK_PATIENCE_SECONDS)
    except Timeout:
        raise UsageError(f"Another process is writing {run.path}. Wait for it, or stop it.") from None
    try:
        writer = RunWriter(run, watcher, depth)
        mend(run.path / EVENTS)
        mend(run.path / SCORES)
        try:
            yield writer
        except KeyboardInterrupt:
            writer.end(RunEnded(status=RunStatus.INTERRUPTED))
            raise
        except Exception as error:
            with suppress(HarnessError):  # On a full disk, the first error is the one to report.
                writer.end(RunEnded(status=RunStatus.FAULT, detail=str(error)))
            raise
        writer.end()
    finally:
        lock.release()


def _create(path: Path, kind: str, subject: str, settings: BaseModel) -> Run:
    header = Header(
        format=FORMAT,
        kind=kind,
        created=datetime.now().astimezone(),
        playproof=version("playproof"),
        subject=subject,
        settings=settings.model_dump(mode="json"),
    )
    path.mkdir(parents=True)
    (path / EVENTS).touch()
    (path / SCORES).touch()
    write_whole(path / HEADER, header.model_dump_json(indent=2).encode())
    with suppress(OSError):  # With no folder for the secret, the run needs `playproof trust` as a stranger's does.
        seal(path)
    return Run(path.resolve(), header)
