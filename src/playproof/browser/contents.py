"""Works out which files a game is made of: its page, what that refers to, and so on, and what play has loaded."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from playproof.browser.kinds import MEDIA
from playproof.browser.reach import ReadableFiles
from playproof.browser.references import references_in
from playproof.errors import UsageError

MAX_BYTES = 1024**3
MAX_FILES = 50_000
LOADED = ".loaded"
"""In a run's copy of a game, the list of the files that only play showed to be part of it."""

PATH = re.compile(r"[^\0\n<>|*\":;{}\\]+")
NUMBERING = re.compile(r"[\d_ -]*")
# The end of a name that is put together in code, such as `.png` or `_walk.png`.
ENDING = re.compile(r"[\w -]*(\.\w+)+")
# How many strings a name may be made of. A file that is no picture or sound could be a secret, and needs more proof.
MOST_PIECES = 4
MOST_DATA_PIECES = 2


class NoGameError(UsageError):
    """There is no page to open."""


def game_files(folder: Path, entry: str) -> list[str]:
    """The files within `folder` that the game whose page is `entry` is made of, as sorted relative paths."""
    folder = folder.resolve()
    contents = Contents(folder / entry, ReadableFiles(folder), folder)
    contents.add(folder / name for name in [entry, *read_loaded(folder)])
    names = [file.relative_to(folder).as_posix() for file in contents.files if file.is_relative_to(folder)]
    return sorted([*names, LOADED] if names and read_loaded(folder) else names)


def read_loaded(folder: Path) -> list[str]:
    file = folder / LOADED
    return os.fsdecode(file.read_bytes()).splitlines() if file.is_file() and not file.is_symlink() else []


class Contents:
    """A game's files, as the page spells their paths. No link is resolved, since a copy must have them there."""

    def __init__(self, page: Path, reach: ReadableFiles, root: Path | None = None) -> None:
        self.files: set[Path] = set()
        self._page, self._reach = page, reach
        self._tops = [str(page.parent), *([str(root)] if root else [])]
        self._folders_named = {str(page.parent)}
        """Those that a string names as a place to load from, such as `sounds/`."""
        self._strings: set[str] = set()
        self._explained: set[str] = set()
        """Strings that name a file by themselves."""
        self._words: set[str] = set()
        self._imports: dict[str, str] = {}
        self._listings: dict[str, dict[str, bool]] = {}
        self._tried: set[str] = set()
        self._bytes = 0

    @property
    def root(self) -> Path:
        """The lowest folder that holds all of the game, which is above the page's if it loads from `../lib`."""
        return Path(os.path.commonpath([self._page.parent, *{file.parent for file in self.files}]))

    def add(self, files: Iterable[Path]) -> None:
        """Takes these files, and all that they lead to."""
        waiting = self._take(map(os.path.normpath, files))
        while waiting:
            while waiting:
                waiting += self._take(self._named_in(waiting.pop()))
            waiting = self._take(self._put_together())

    def _take(self, paths: Iterable[str]) -> list[Path]:
        fresh = set(paths) - self._tried
        self._tried |= fresh
        if len(self.files) + len(fresh) > MAX_FILES:
            raise self._too_large()
        files = [file for file in map(Path, sorted(fresh)) if self._reach.allows(file)]
        self._bytes += sum(file.stat().st_size for file in files)
        if self._bytes > MAX_BYTES:
            raise self._too_large()
        self.files.update(files)
        return files

    def _too_large(self) -> NoGameError:
        return NoGameError(
            f"The game at {self._page} is made of more than {MAX_BYTES >> 30} GB or {MAX_FILES:,} files, "
            "which is more than a run keeps. Serve it, and check its URL."
        )

    def _named_in(self, file: Path) -> Iterator[str]:
        """The files whose whole path is written in `file`. An address starts from the file, or from the page."""
        try:
            found = references_in(file)
        except PermissionError:
            raise UsageError(f"Cannot read {file}, which the game refers to. Make it readable.") from None
        self._imports |= found.imports
        strings = {_as_path(self._mapped(text)) for text in found.strings} - {""}
        words = {_as_path(word) for word in found.words} - {""}
        self._strings |= strings
        self._words |= words
        for name in strings | {word for word in words if word.lower().endswith(MEDIA)}:
            if name.startswith("../"):  # The first that exists. A browser drops a `..` that would leave the site.
                places = (f"{file.parent}/{name}", f"{self._tops[0]}/{name}", f"{self._tops[0]}/{name.lstrip('./')}")
                paths = [next(filter(os.path.lexists, map(os.path.normpath, places)), os.path.normpath(places[1]))]
            else:
                bases = self._tops if name.startswith("/") else {str(file.parent), self._tops[0]}
                paths = [os.path.normpath(f"{base}/{name}") for base in bases]
            if name.strip("./") and (files := list(filter(None, (self._file_at(path, name) for path in paths)))):
                self._explained.add(name)
                yield from files

    def _file_at(self, path: str, name: str) -> str | None:
        """The file that the string `name` leads to. If it leads to a folder, that is noted."""
        folder, last = os.path.split(path)
        is_folder = self._listing(folder).get(last)
        if is_folder is False:
            return path
        if is_folder and "/" in name and name not in map(_as_path, self._imports.values()):
            self._folders_named.add(path)
            return f"{path}/index.html" if name.endswith("/") else None
        if is_folder is None and "/" in name.lstrip("./") and "." not in last and self._listing(folder):
            self._folders_named.add(folder)  # It is the start of a name, such as `levels/level`.
        return None

    def _mapped(self, specifier: str) -> str:
        for prefix, to in self._imports.items():
            if prefix.endswith("/") and specifier.startswith(prefix) and specifier != prefix:
                return to + specifier.removeprefix(prefix)
        return specifier

    def _put_together(self) -> Iterator[str]:
        """The files whose path the game could make from its strings and from numbers, as in `levels/${n}.json`."""
        pieces = {piece for text in self._strings for piece in text.split("/")}
        starts = {text.rpartition("/")[2] for text in self._strings}
        loose = pieces | {piece for word in self._words for piece in word.split("/")}
        tails = {text.lstrip("./") for text in self._strings - self._explained}
        endings = {text for text in tails | self._strings if ENDING.fullmatch(text)}
        # With each folder goes whether its pictures and sounds are all taken.
        waiting = [(folder, folder != self._tops[0]) for folder in self._folders_named]
        seen: set[tuple[str, bool]] = set()
        while waiting:
            folder, whole = waiting.pop()
            real = os.path.realpath(folder)
            if (real, whole) in seen or not self._reach.allows_search(Path(real)):
                continue
            seen.add((real, whole))
            for name, is_folder in self._listing(folder).items():
                path = f"{folder}/{name}"
                if is_folder:
                    if name != "node_modules" and (whole or _is_spelt(name, pieces, MOST_DATA_PIECES)):
                        waiting.append((path, whole))
                elif _is_tail(path, folder != self._tops[0], tails):
                    yield path
                elif name.lower().endswith(MEDIA):
                    if whole or _is_made(name, loose, endings, MOST_PIECES):
                        yield path
                elif _is_made(name, loose if whole else starts, endings, MOST_DATA_PIECES):
                    yield path

    def _listing(self, folder: str) -> dict[str, bool]:
        """For each name in the folder that is not hidden, whether it is a folder."""
        if folder not in self._listings:
            self._listings[folder] = {}
            with suppress(OSError, ValueError), os.scandir(folder) as entries:
                self._listings[folder] = {each.name: _is_folder(each) for each in entries if each.name[0] != "."}
        return self._listings[folder]


def _is_folder(entry: os.DirEntry[str]) -> bool:
    with suppress(OSError):  # A link may lead round in a circle.
        return entry.is_dir()
    return False


def _as_path(text: str) -> str:
    """An address without its query. Empty for text that can be no path."""
    path = unquote(re.split(r"[?#]", text, maxsplit=1)[0])
    return path if PATH.fullmatch(path) and not path.startswith("//") else ""


def _is_tail(path: str, is_below: bool, tails: set[str]) -> bool:
    """Whether a string is the end of the path, to be put after the name of a folder."""
    parts = path.split("/")
    return is_below and any("/".join(parts[-count:]) in tails for count in (1, 2, 3, 4))


def _is_made(name: str, pieces: set[str], endings: set[str], most: int) -> bool:
    cuts = (cut for cut in range(1, len(name)) if name[cut:] in endings)
    return any(_is_spelt(name[:cut], pieces, most) for cut in cuts)


def _is_spelt(text: str, pieces: set[str], most: int) -> bool:
    """Whether `text` is at most `most` of `pieces`, with numbers before, between or after them."""
    if NUMBERING.fullmatch(text):
        return True
    if most == 0:
        return False
    if text in pieces:
        return True
    numbered = re.match(r"\d+[_ -]?", text)
    if numbered and _is_spelt(text[numbered.end() :], pieces, most):
        return True
    cuts = (cut for cut in range(1, len(text)) if text[:cut] in pieces)
    return any(_is_spelt(text[cut:], pieces, most - 1) for cut in cuts)
