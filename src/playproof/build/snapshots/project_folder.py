"""The user's project as a folder, with the further operations that undoing a change takes. None follows a link."""

import os
import stat
from collections.abc import Collection, Iterator
from contextlib import suppress

from playproof.sandbox.folder import DEEPEST, Folder


class ProjectFolder(Folder):
    """A `Folder` whose files, links and folders can be put back with their modes."""

    def folders(self, skipping: Collection[str]) -> Iterator[tuple[str, int]]:
        """Every folder within it, with its mode, but for those with one of these names or under one."""
        for above, folders, _, handle in os.fwalk(self._top):
            prefix = f"{above}/"[len(self._top) + 1 :]
            folders[:] = [leaf for leaf in folders if leaf not in skipping and prefix + leaf not in self.closed]
            if prefix.count("/") >= DEEPEST:
                folders.clear()
            if prefix:
                yield prefix.removesuffix("/"), os.fstat(handle).st_mode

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
