"""Notes what the agent changes in the user's project, so that going back undoes that and nothing else."""

import os
import re
import stat
from collections.abc import Container, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from urllib.parse import quote, unquote_to_bytes

from dulwich.object_store import BaseObjectStore
from dulwich.objects import Blob, ObjectID
from pydantic import Field

from playproof.build.snapshots.files import LEFT_OUT, ChangedFileReader
from playproof.errors import HarnessError
from playproof.runs.records import Event, Record
from playproof.runs.writer import RunWriter, write_whole
from playproof.sandbox.folder import Folder


class FileState(Record):
    """A file, link or folder of the project at one moment."""

    content: str | None = Field(default=None, pattern=r"^[0-9a-f]{40}$")
    """Its git id. None for a folder, and for a file that cannot be read."""
    mode: int
    """As `stat` gives it, with the kind of file."""


class FileChange(Record):
    """One path before and after a change. None means that nothing was there."""

    quoted_name: str
    """As in a URL, since a file's name need not be UTF-8."""
    before: FileState | None
    after: FileState | None

    @property
    def name(self) -> str:
        return os.fsdecode(unquote_to_bytes(self.quoted_name))


class FilesChanged(Event):
    """What one tool call, or one going back, did to the project."""

    TYPE = "build.files_changed"

    snapshots: int
    """How many snapshots had been taken before it."""
    changes: tuple[FileChange, ...]
    written: tuple[str, ...]
    """The ids of the contents that are the agent's own, and no copy of something that the project had."""


class Backups:
    """Copies of a project's files by git id, kept outside the run, which is shared and must hold no secrets."""

    def __init__(self, folder: Path, snapshots: BaseObjectStore) -> None:
        self._folder = folder
        self._snapshots = snapshots
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise HarnessError(
                f"Cannot keep a copy of the project in {folder}: {error.strerror}. "
                "Set PLAYPROOF_CACHE to another folder."
            ) from None

    def put(self, content: bytes) -> str:
        name = Blob.from_string(content).id.decode()
        if not (self._folder / name).exists():
            write_whole(self._folder / name, content)
        return name

    def get(self, name: str) -> bytes:
        """Raises FileNotFoundError if there is no copy."""
        if self._in_snapshots(name):
            return self._snapshots[ObjectID(name.encode())].as_raw_string()
        return (self._folder / name).read_bytes()

    def names(self) -> set[str]:
        return {copy.name for copy in self._folder.glob("*")}

    def keep_only(self, needed: Container[str | None]) -> None:
        for copy in self._folder.glob("*"):
            if copy.name not in needed or self._in_snapshots(copy.name):
                copy.unlink()
        with suppress(OSError):
            self._folder.rmdir()

    def _in_snapshots(self, name: str) -> bool:
        return ObjectID(name.encode()) in self._snapshots


class UndoLog:
    def __init__(self, run: RunWriter, project: Folder, backups: Backups) -> None:
        self._run = run
        self._project = project
        self._backups = backups
        self._logged = run.run.events(FilesChanged)
        self._reader = ChangedFileReader(project, self._back_up)
        self._inherited = backups.names()
        """The backups that an earlier writer left. If it was killed within a tool call, no event tells of them."""
        self._seen: set[str | None] = set()
        self.written = {content for event in self._logged for content in event.written}

    def read_project(self) -> dict[str, FileState]:
        """The project as it is now. Each file has a backup from here on."""
        states = {name: FileState(mode=mode) for name, mode in self._project.folders(LEFT_OUT)}
        for name, found in self._project.walk(LEFT_OUT):
            states[name] = self._reader.read(name, found) or FileState(mode=found.st_mode)
        return states

    @contextmanager
    def recording(self, snapshots_taken: int, command: str | None) -> Iterator[None]:
        """What changes within the block is the agent's doing.

        A shell command can run for minutes while the user works, so a new file is its own only if it names the file.
        """
        before = self.read_project()
        self._seen |= {state.content for state in before.values()}
        try:
            yield
        finally:
            changes = _differences(before, self.read_project())
            if command is not None:
                words = set(re.findall(r"[\w.-]+", command))
                changes = [each for each in changes if each.before or _is_named(each.name, words, before)]
            contents = {each.after.content for each in changes if each.after} - self._seen
            self._log(snapshots_taken, changes, sorted(filter(None, contents)))

    def as_at(self, snapshot: int) -> dict[str, FileState]:
        """The project without what the agent did after this snapshot, which is counted from 0.

        A file goes back no further than the last change that someone else made to it.
        """
        states, settled = self.read_project(), set()
        later = [event for event in self._logged if event.snapshots > snapshot]
        for event in reversed(later):
            for change in event.changes:
                if (name := change.name) in settled or states.get(name) != change.after:
                    settled.add(name)
                elif change.before:
                    states[name] = change.before
                else:
                    del states[name]
        return states

    def go_back(self, snapshot: int, snapshots_taken: int) -> list[str]:
        """Returns the files that this changed. It is logged as a change, so it can be undone in its turn."""
        before = self.read_project()
        planned = _differences(before, self.as_at(snapshot))
        # What cannot be done, as when a folder now holds a file of the user's, is left as it is.
        for change in reversed(planned):
            if change.before and not change.after:
                with suppress(OSError):
                    self._project.delete(change.name)
        for change in planned:
            if change.after:
                with suppress(OSError):
                    self._put(change.name, change.after, change.before)
        done = _differences(before, self.read_project())
        names = {change.name for change in planned}
        self._log(snapshots_taken, [change for change in done if change.name in names], [])
        return [each.name for each in done if any(state and state.content for state in (each.before, each.after))]

    def close(self) -> None:
        """Drops every backup but those of what the agent replaced or deleted, which is nowhere else."""
        replaced = {each.before.content for event in self._logged for each in event.changes if each.before}
        present = {state.content for state in self.read_project().values()}
        self._backups.keep_only((replaced | self._inherited) - present)

    def _put(self, name: str, state: FileState, there: FileState | None) -> None:
        if not state.content and not stat.S_ISDIR(state.mode):
            return
        content = self._backups.get(state.content) if state.content else b""
        if there and stat.S_IFMT(there.mode) != stat.S_IFMT(state.mode):
            self._project.delete(name)
        self._project.put(name, content, state.mode)

    def _back_up(self, content: bytes, mode: int) -> FileState:
        return FileState(content=self._backups.put(content), mode=mode)

    def _log(self, snapshots: int, changes: list[FileChange], written: list[str]) -> None:
        if changes:
            self._logged.append(FilesChanged(snapshots=snapshots, changes=tuple(changes), written=tuple(written)))
            self._run.log(self._logged[-1])
            self.written.update(written)


def _differences(before: Mapping[str, FileState], after: Mapping[str, FileState]) -> list[FileChange]:
    """The changes from one state of the project to another, with each folder before what it holds."""
    return [
        FileChange(quoted_name=quote(os.fsencode(name)), before=before.get(name), after=after.get(name))
        for name in sorted(before.keys() | after.keys())
        if before.get(name) is not after.get(name) and before.get(name) != after.get(name)
    ]


def _is_named(name: str, words: set[str], before: Mapping[str, FileState]) -> bool:
    """Whether the words name a new file, or a new folder that it lies in."""
    path = PurePosixPath(name)
    return any(each.name in words for each in (path, *path.parents[:-1]) if str(each) not in before)
