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


class UndoLog:
    """The agent's changes to a project, with a copy of each file by its git id.

    The copies are kept in `backups`, outside the run, which is shared and must hold no secrets.
    """

    def __init__(self, run: RunWriter, project: Folder, backups: Path, snapshots: BaseObjectStore) -> None:
        try:
            backups.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise HarnessError(
                f"Cannot keep a copy of the project in {backups}: {error.strerror}. "
                "Set PLAYPROOF_CACHE to another folder."
            ) from None
        self._run = run
        self._project = project
        self._backups = backups
        self._snapshots = snapshots
        self._logged = run.run.events(FilesChanged)
        self._reader = ChangedFileReader(project, self._back_up)
        self._inherited = {copy.name for copy in backups.glob("*")}
        """The backups that an earlier writer left. If it was killed within a tool call, no event tells of them."""
        self._seen: set[str | None] = set()

    def read_project(self) -> dict[str, FileState]:
        """The project as it is now. Each file has a backup from here on."""
        return {
            name: (not stat.S_ISDIR(found.st_mode) and self._reader.read(name, found)) or FileState(mode=found.st_mode)
            for name, found in self._project.walk(LEFT_OUT, with_folders=True)
        }

    def agents_files(self) -> set[str]:
        """Those that hold what the agent wrote."""
        written = {content for event in self._logged for content in event.written}
        return {name for name, state in self.read_project().items() if state.content in written}

    def export(self, snapshot: int, folder: Folder, but: Container[str]) -> None:
        """Play may load a file that no reading of the game could name. A check keeps only those that it loads."""
        for name, state in self.as_at(snapshot).items():
            if state.content and stat.S_ISREG(state.mode) and name not in but:
                with suppress(OSError):
                    folder.write(name, self._content(state.content))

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
        needed = (replaced | self._inherited) - present
        for copy in self._backups.glob("*"):
            if copy.name not in needed or ObjectID(copy.name.encode()) in self._snapshots:
                copy.unlink()
        with suppress(OSError):
            self._backups.rmdir()

    def _put(self, name: str, state: FileState, there: FileState | None) -> None:
        if not state.content and not stat.S_ISDIR(state.mode):
            return
        content = self._content(state.content) if state.content else b""
        if there and stat.S_IFMT(there.mode) != stat.S_IFMT(state.mode):
            self._project.delete(name)
        self._project.put(name, content, state.mode)

    def _back_up(self, content: bytes, mode: int) -> FileState:
        git_id = Blob.from_string(content).id.decode()
        if not (self._backups / git_id).exists():
            write_whole(self._backups / git_id, content)
        return FileState(content=git_id, mode=mode)

    def _content(self, git_id: str) -> bytes:
        """Raises FileNotFoundError if there is no copy."""
        if (blob := ObjectID(git_id.encode())) in self._snapshots:
            return self._snapshots[blob].as_raw_string()
        return (self._backups / git_id).read_bytes()

    def _log(self, snapshots: int, changes: list[FileChange], written: list[str]) -> None:
        if changes:
            self._logged.append(FilesChanged(snapshots=snapshots, changes=tuple(changes), written=tuple(written)))
            self._run.log(self._logged[-1])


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
