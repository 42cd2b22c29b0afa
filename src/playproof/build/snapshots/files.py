"""Which files of a workspace are read, and a reader that reads each only when it has changed."""

import os
import stat
import time
from collections.abc import Callable
from typing import Generic, TypeVar

from playproof.browser.contents import MAX_BYTES
from playproof.sandbox.folder import Folder

LEFT_OUT = (".git", "node_modules", "__pycache__", ".venv")
LARGEST_FILE = MAX_BYTES
# A file can change twice within one tick of the file system's clock, so one this fresh is read again next time.
FRESH_NANOSECONDS = 20_000_000

T = TypeVar("T")


class ChangedFileReader(Generic[T]):
    """A reader that hands the content and mode of each new or changed file to `keep`, and remembers what that gave."""

    def __init__(self, folder: Folder, keep: Callable[[bytes, int], T]) -> None:
        self._folder = folder
        self._keep = keep
        self._known: dict[str, tuple[tuple[int, int, int], T]] = {}

    def read(self, name: str, found: os.stat_result) -> T | None:
        """None for a file that has gone, is too large or cannot be read. The content of a link is its target."""
        stamp = (found.st_ctime_ns, found.st_size, found.st_ino)
        if name in self._known and self._known[name][0] == stamp:
            return self._known[name][1]
        is_fresh = time.time_ns() - found.st_ctime_ns <= FRESH_NANOSECONDS
        try:
            if stat.S_ISLNK(found.st_mode):
                content = os.fsencode(self._folder.read_link(name))
            else:
                content = self._folder.read(name, LARGEST_FILE)
        except OSError:
            return None
        kept = self._keep(content, found.st_mode)
        if not is_fresh:
            self._known[name] = (stamp, kept)
        return kept
