"""Finds the page to open in what the user points at, and copies the game."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from urllib.parse import urlsplit

from playproof.browser.archive import is_archive, unpack
from playproof.browser.contents import LOADED, Contents, read_loaded
from playproof.browser.contents import NoGameError as NoGameError
from playproof.browser.kinds import PAGES
from playproof.browser.project import is_unbuilt, newer_source
from playproof.browser.reach import MOST_LEVELS_UP, ReadableFiles, is_run, reach_of
from playproof.errors import UsageError
from playproof.runs.writer import write_whole

BUILD_FOLDERS = ("dist", "build", "out", "public", "docs", "www", "src")


@dataclass(frozen=True)
class Game:
    """Where a game's page and files are."""

    folder: Path | None
    """The root of the site, or None for a game that is served elsewhere."""
    entry: str
    """The page within the folder, or the URL."""
    reach: ReadableFiles | None = None
    """What it may read. With none, that is its folder."""
    keep_in: Path | None = None
    """The run's copy, from which files are served, and to which they are added as the game asks for them."""

    @property
    def page_folder(self) -> Path | None:
        """The page's own folder, which is below the site's root if the game loads from `../lib`."""
        return (self.folder / self.entry).parent if self.folder else None

    def files(self, loaded: Iterable[str] = ()) -> list[str]:
        """The paths in the site of the files that the game is made of, given those that play has `loaded`."""
        assert self.folder
        contents = Contents(self.folder / self.entry, self._reach, self.folder)
        contents.add(filter(None, map(self.source_of, [self.entry, *read_loaded(self.folder), *loaded])))
        inside = (file for file in contents.files if file.is_relative_to(self.folder))
        return sorted(file.relative_to(self.folder).as_posix() for file in inside)

    def source_of(self, name: str) -> Path | None:
        """The file at a path in the site, if the game may read it. `/main.js` may also mean the page's own folder."""
        return next(filter(self._reach.allows, self._places(name)), None)

    def is_withheld(self, name: str) -> bool:
        """Whether there is a file at this path in the site, or above the site, that the game may not read."""
        assert self.folder
        above = [folder / name for folder in self.folder.parents[:MOST_LEVELS_UP]]
        return not self.source_of(name) and any(map(_is_file, [*self._places(name), *above]))

    def serve(self, name: str) -> Path | None:
        """The file to send for a path in the site."""
        if not self.keep_in or not self._places(name):
            return self.source_of(name)
        if not _is_file(self.keep_in / name) and self.keep(name):
            _note_loaded(self.keep_in, name)
        return self.keep_in / name if _is_file(self.keep_in / name) else None

    def keep(self, name: str) -> bool:
        """Adds a file to the copy, unless it has one of that name, and says whether it did."""
        assert self.keep_in
        copy, source = self.keep_in / name, self.source_of(name)
        if source is None or copy.exists():
            return False
        try:
            body = source.read_bytes()
        except PermissionError:
            raise UsageError(f"Cannot read {source}, which the game refers to. Make it readable.") from None
        copy.parent.mkdir(parents=True, exist_ok=True)
        write_whole(copy, body)
        copy.chmod(0o755 if os.access(source, os.X_OK) else 0o644)
        return True

    @cached_property
    def _reach(self) -> ReadableFiles:
        assert self.folder
        return self.reach or ReadableFiles(self.folder.resolve())

    def _places(self, name: str) -> list[Path]:
        if self.folder is None or re.search(r"(^|/)\.|^/|[\n\0]", name):
            return []
        return [self.folder / name, self.folder / Path(self.entry).parent / name]


def locate_game(given: str) -> Game:
    if re.match(r"https?://", given, re.IGNORECASE):
        return _served_game(given)
    path = Path(given).expanduser()
    if not given or not path.exists():
        hint = f"For a server, write http://{given}." if re.match(r"[\w.]+:\d+", given) else "Check the path."
        raise NoGameError(f"'{given}' does not exist. {hint} A game is a folder, an HTML file, a ZIP or a URL.")
    if is_archive(path):
        return _zipped_game(path)
    if path.is_dir():
        page = _page_of(path)
    elif path.suffix.lower() in PAGES:
        page = path.resolve()
    else:
        raise NoGameError(f"{path} is not an HTML page. Give the game's page, or the folder or ZIP that holds it.")
    if is_unbuilt(page):
        raise NoGameError(
            f"{page} belongs to a project that must be built first. "
            "Run `npm install && npm run build` there and check it again, or check its dev server's URL."
        )
    page = page.parent.resolve() / page.name
    reach = reach_of(path.resolve(), page)
    was_chosen = path.is_dir() and page.parent != path.resolve() and not any(map(is_run, page.parents))
    if was_chosen and (source := newer_source(page.parent)):
        raise NoGameError(
            f"{page.parent} is older than its source: {source} has changed since it was built. "
            f"Build it again, or give {page.parent} itself to play it as it is."
        )
    contents = Contents(page, reach)
    contents.add([page])
    return Game(contents.root, page.relative_to(contents.root).as_posix(), reach)


def copy_game(game: Game, target: Path) -> Game:
    """Copies the files that the game is made of. The game that it gives is played from that copy."""
    if game.folder is None:
        return game
    # A game that is played from a copy already is copied from there, so both runs measure the same files.
    source = replace(Game(game.keep_in, game.entry) if game.keep_in else game, keep_in=target)
    for name in source.files():
        source.keep(name)
    for name in read_loaded(game.keep_in or game.folder):
        if source.source_of(name):
            _note_loaded(target, name)
    return replace(game, keep_in=target)


def complete_copy(game: Game) -> None:
    """After play, adds to the copy what the files that only play asked for refer to."""
    if game.keep_in and (loaded := read_loaded(game.keep_in)):
        for name in game.files(loaded):
            game.keep(name)


def _note_loaded(copy: Path, name: str) -> None:
    with (copy / LOADED).open("ab") as file:
        file.write(os.fsencode(f"{name}\n"))


def _zipped_game(archive: Path) -> Game:
    """It reads nothing that is not in the archive."""
    folder = unpack(archive)
    try:
        game = locate_game(str(folder))
    except NoGameError as error:
        raise NoGameError(str(error).replace(str(folder), str(archive))) from None
    assert game.folder
    return Game(folder, (game.folder / game.entry).relative_to(folder).as_posix())


def _served_game(url: str) -> Game:
    try:
        parts = urlsplit(url)
        valid = bool(parts.hostname) and parts.port != 0
    except ValueError:
        valid = False
    if not valid:
        raise NoGameError(f"{url} is not a valid URL. Write it as http://localhost:5173/.")
    if parts.username or parts.password:
        raise NoGameError("The URL holds a user name or password, which the run would store. Serve the game without.")
    return Game(None, url)


def _pages_in(folder: Path) -> list[Path]:
    """The index page alone if there is one, and otherwise every page."""
    files = (file for file in folder.glob("*") if file.is_file() and file.resolve().is_relative_to(folder.resolve()))
    pages = sorted(file for file in files if file.suffix.lower() in PAGES and not file.name.startswith("."))
    return [page for page in pages if page.stem.lower() == "index"][:1] or pages


def _page_of(folder: Path) -> Path:
    inner = [path for path in sorted(folder.glob("[!.]*")) if path.is_dir() and not path.is_symlink()]
    places = [folder, *(folder / name for name in BUILD_FOLDERS if folder / name in inner)]
    found = [pages for place in places if (pages := _pages_in(place))]
    if all(is_unbuilt(pages[0]) for pages in found):
        below = [pages for place in inner if place.name != "node_modules" and (pages := _pages_in(place))]
        if len(below) == 1 and (len(inner) == 1 or not (found or (folder / "package.json").exists())):
            found += below
    if not found:
        cause = "has no HTML page" if any(folder.iterdir()) else "is empty"
        mend = "Build the project first." if (folder / "package.json").exists() else "Add an index.html."
        raise NoGameError(f"{folder} {cause}. {mend}")
    pages = next((pages for pages in found if not is_unbuilt(pages[0])), found[0])
    if len(pages) > 1:
        names = ", ".join(page.name for page in pages[:8])
        raise NoGameError(f"{pages[0].parent} has no index.html, and several pages: {names}. Give the one to play.")
    return pages[0]


def _is_file(path: Path) -> bool:
    with suppress(OSError):  # A game can ask for a name that is too long, or is in a folder that cannot be read.
        return path.is_file()
    return False
