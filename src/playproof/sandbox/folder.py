"""Reads and writes, from outside the sandbox, a folder whose contents cannot be trusted.

A command in the sandbox can swap any name for a link at any moment, so each step of a path is opened relative to the
last, and never through a link.
"""

import errno
import os
import stat
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import BinaryIO

DIRECTORY = os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW
# Without O_NONBLOCK, opening a named pipe waits for ever.
FILE = os.O_NOFOLLOW | os.O_NONBLOCK
# A runaway mkdir must not overflow the stack of a walk.
DEEPEST = 64


@dataclass(frozen=True)
class Folder:
    root: Path
    closed: frozenset[str] = frozenset()
    """Paths within it that are not to be read, written or listed."""

    def resolve(self, name: str) -> str:
        """Where a path leads once its links are followed, if that is within the folder."""
        target = Path(os.path.realpath(self.root / name))
        if not target.is_relative_to(self._top):
            raise PermissionError(errno.EACCES, "It leads out of the workspace")
        return target.relative_to(self._top).as_posix()

    @contextmanager
    def open(self, name: str, *, write: bool = False) -> Iterator[BinaryIO]:
        flags = os.O_WRONLY | os.O_CREAT | os.O_TRUNC if write else os.O_RDONLY

        def opener(*_: object) -> int:
            with self._parent(name, make=write) as (parent, leaf):
                return os.open(leaf, flags | FILE, 0o666, dir_fd=parent)

        with open(name, "wb" if write else "rb", opener=opener) as file:
            if not stat.S_ISREG(os.fstat(file.fileno()).st_mode):
                raise OSError(errno.EINVAL, "It is not a regular file")
            yield file

    def read(self, name: str, most: int) -> bytes:
        with self.open(name) as file:
            if os.fstat(file.fileno()).st_size > most:
                raise OSError(errno.EFBIG, f"It is larger than {most:,} bytes")
            return file.read()

    def write(self, name: str, content: bytes, *, executable: bool = False) -> None:
        with self.open(name, write=True) as file:
            file.write(content)
            if executable:
                os.fchmod(file.fileno(), 0o755)

    def read_link(self, name: str) -> str:
        with self._parent(name) as (parent, leaf):
            return os.readlink(leaf, dir_fd=parent)

    def link(self, name: str, target: str) -> None:
        with self._parent(name, make=True) as (parent, leaf):
            os.symlink(target, leaf, dir_fd=parent)

    def remove(self, name: str) -> None:
        """Removes a file or a link, and the folders that this leaves empty."""
        with suppress(FileNotFoundError), self._parent(name) as (parent, leaf):
            os.unlink(leaf, dir_fd=parent)
        with suppress(OSError):
            for above in PurePosixPath(name).parents[:-1]:
                with self._parent(str(above)) as (parent, leaf):
                    os.rmdir(leaf, dir_fd=parent)

    def walk(
        self, skipping: Collection[str] = (), *, with_folders: bool = False
    ) -> Iterator[tuple[str, os.stat_result]]:
        """Every file and link, but for those with one of these names or under one."""
        kinds = (stat.S_IFREG, stat.S_IFLNK, stat.S_IFDIR) if with_folders else (stat.S_IFREG, stat.S_IFLNK)
        for above, folders, files, handle in os.fwalk(self._top):
            prefix = f"{above}/"[len(self._top) + 1 :]
            if prefix.count("/") >= DEEPEST:
                folders.clear()
            for leaf in [*folders, *files]:
                name = prefix + leaf
                if leaf in skipping or name in self.closed:
                    if leaf in folders:
                        folders.remove(leaf)
                    continue
                with suppress(FileNotFoundError):
                    found = os.stat(leaf, dir_fd=handle, follow_symlinks=False)
                    if stat.S_IFMT(found.st_mode) in kinds:
                        yield name, found

    def put(self, name: str, content: bytes, mode: int) -> None:
        """Makes a file, a link or a folder, as `mode` says. A file that is there keeps its owner."""
        if stat.S_ISLNK(mode):
            self.delete(name)
            self.link(name, os.fsdecode(content))
            return
        if stat.S_ISDIR(mode):
            with suppress(FileExistsError), self._parent(name, make=True) as (parent, leaf):
                os.mkdir(leaf, dir_fd=parent)
        else:
            with suppress(FileNotFoundError):
                self._set_mode(name, mode | stat.S_IWUSR)
            self.write(name, content)
        self._set_mode(name, mode)

    def delete(self, name: str) -> None:
        """Removes a file, a link or an empty folder, and nothing above it."""
        with suppress(FileNotFoundError), self._parent(name) as (parent, leaf):
            if stat.S_ISDIR(os.stat(leaf, dir_fd=parent, follow_symlinks=False).st_mode):
                os.rmdir(leaf, dir_fd=parent)
            else:
                os.unlink(leaf, dir_fd=parent)

    def _set_mode(self, name: str, mode: int) -> None:
        with self._parent(name) as (parent, leaf):
            handle = os.open(leaf, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=parent)
        try:
            os.fchmod(handle, stat.S_IMODE(mode))
        finally:
            os.close(handle)

    @cached_property
    def _top(self) -> str:
        return os.path.realpath(self.root)

    @contextmanager
    def _parent(self, name: str, *, make: bool = False) -> Iterator[tuple[int, str]]:
        path = PurePosixPath(name)
        if path.is_absolute() or ".." in path.parts or any(map(path.is_relative_to, self.closed)):
            raise PermissionError(errno.EACCES, "It is off limits")
        handle = os.open(self._top, DIRECTORY)
        try:
            for step in path.parts[:-1]:
                if make:
                    with suppress(FileExistsError):
                        os.mkdir(step, dir_fd=handle)
                above, handle = handle, os.open(step, DIRECTORY, dir_fd=handle)
                os.close(above)
            yield handle, path.name or "."
        finally:
            os.close(handle)
