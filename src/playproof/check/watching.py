"""Waits for the files of a game's project to change."""

import os
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from playproof.browser.game import NoGameError, locate_game
from playproof.browser.project import project_folders
from playproof.browser.reach import is_run
from playproof.errors import UsageError
from playproof.scenario.notes import FILE as NOTES

POLL_SECONDS = 0.1
# In a large project, looking takes no more than this share of the time.
LOOKING_SHARE = 0.1
MOST_FILES = 50_000
# What editors, tools and logs write as they go.
PASSING = ("~", ".log", ".tmp", ".partial", ".pyc", ".tsbuildinfo")

Stamps = dict[str, tuple[int, int]]
"""The time and the size of each file, by its path."""


def places_of(game: str) -> list[Path]:
    """The folders and files that decide how a game plays. For a dev server, that is the project that we are run in."""
    if "://" in game:
        return [project_folders(Path.cwd())[-1]]
    named = Path(game).expanduser().resolve()
    if not named.exists():
        locate_game(game)  # It says what is wrong.
    if named.suffix.lower() == ".zip" and named.is_file():
        return [named]
    folder = named if named.is_dir() else named.parent
    places = [folder, *(each / NOTES for each in project_folders(folder))]
    with suppress(NoGameError):  # The first build may be under way.
        found = locate_game(game)
        places += [source for name in found.files() if (source := found.source_of(name))]
    return [place for place in places if place == folder or not place.is_relative_to(folder)]


class FileWatcher:
    """A watch on folders and files, apart from those `ignored`, which the check itself writes.

    It polls, since the system's own notices would take a watch on every folder of `node_modules`.
    """

    def __init__(self, places: Sequence[Path], ignored: Iterable[Path]) -> None:
        self._places = [str(place.resolve()) for place in places]
        self._ignored = {str(path.resolve()) for path in ignored}
        self._output = [os.fstat(stream) for stream in (1, 2)]
        self._stamps = self._look()

    def wait(self) -> list[Path]:
        """The files that have changed since the last wait, once nothing more is being written."""
        last = self._stamps
        while True:
            began = time.monotonic()
            now = self._look()
            if now == last != self._stamps:
                changed = {path for path, _ in now.items() ^ self._stamps.items()}
                self._stamps = now
                return sorted(map(Path, changed))
            last = now
            time.sleep(max(POLL_SECONDS, (time.monotonic() - began) / LOOKING_SHARE))

    def _look(self) -> Stamps:
        stamps: Stamps = {}
        for place in self._places:
            for count, path in enumerate(self._files(place)):
                if count == MOST_FILES:
                    raise UsageError(f"{place} has more than {MOST_FILES:,} files to watch. Work in the game's folder.")
                with suppress(OSError):
                    status = Path(path).stat()
                    if not any(os.path.samestat(status, output) for output in self._output):
                        stamps[path] = (status.st_mtime_ns, status.st_size)
        return stamps

    def _files(self, place: str) -> Iterator[str]:
        if Path(place).is_file():
            yield place
        for folder, folders, names in os.walk(place):
            folders[:] = [name for name in folders if self._matters(folder, name) and not is_run(Path(folder, name))]
            yield from (f"{folder}/{name}" for name in names if self._matters(folder, name))

    def _matters(self, folder: str, name: str) -> bool:
        passing = name.startswith((".", "#")) or name.endswith(PASSING) or name == "node_modules"
        return not passing and f"{folder}/{name}" not in self._ignored
