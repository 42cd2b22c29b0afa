"""Finds the page to open in what the user points at, and copies the game."""

import os
import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import urlsplit

from playproof.errors import UsageError
from playproof.runs.folder import HEADER, SCORES

PAGE_SUFFIXES = (".html", ".htm")
BUILD_FOLDERS = ("dist", "build", "out", "public", "docs", "www", "src")
MAX_BYTES = 1024**3
MAX_FILES = 50_000

NEEDS_COMPILER = re.compile(rb"""<script[^>]+src=["']?[^"'>\s]+\.(?:ts|tsx|jsx)["'\s>]""", re.IGNORECASE)
MODULE_SOURCE = re.compile(rb"""<script[^>]+src=["']/?([^"':]+\.m?js)["']""", re.IGNORECASE)
BUNDLER_IMPORT = re.compile(rb"""^\s*import\s(?:[^'";]+\sfrom\s)?\s*["'](?:[\w@][^"':]*|[^"']+\.css)["']""", re.M)


class NoGameError(UsageError):
    """There is no page to open."""


@dataclass(frozen=True)
class Game:
    folder: Path | None
    """The root of the site, or None for a game that is served elsewhere."""
    entry: str
    """The page within the folder, or the URL."""
    among_others: bool = False
    """The page was named alone, so its folder may hold anything, as Downloads does."""
    keep_in: Path | None = None
    """Where to copy each file as the game asks for it."""


def locate_game(given: str) -> Game:
    if re.match(r"https?://", given, re.IGNORECASE):
        return _served_game(given)
    path = Path(given).expanduser()
    if not given or not path.exists():
        hint = f"For a server, write http://{given}." if re.match(r"[\w.]+:\d+", given) else "Check the path."
        raise NoGameError(f"'{given}' does not exist. {hint} A game is a folder, an HTML file or a URL.")
    if path.is_dir():
        page = _page_of(path)
    elif path.suffix.lower() in PAGE_SUFFIXES:
        page = path.resolve()
    else:
        raise NoGameError(f"{path} is not an HTML page. Give the game's page, or the folder that holds it.")
    if _is_unbuilt(page):
        raise NoGameError(
            f"{page} belongs to a project that must be built first. "
            "Run `npm install && npm run build` there and check it again, or check its dev server's URL."
        )
    return Game(page.parent.resolve(), page.name, among_others=not path.is_dir())


def copy_game(game: Game, target: Path) -> Game:
    """Arranges for a run to keep the game that it measures: a whole folder, or a page and what it asks for."""
    if game.folder is None:
        return game
    if game.among_others:
        return replace(game, keep_in=target)
    files, size = [], 0
    for file in _site_files(game.folder, with_packages=b"node_modules" in (game.folder / game.entry).read_bytes()):
        files.append(file)
        size += file.stat().st_size
        if size > MAX_BYTES or len(files) > MAX_FILES:
            raise NoGameError(
                f"{game.folder} holds more than {MAX_BYTES >> 30} GB or {MAX_FILES:,} files. "
                "Put the game in a folder of its own."
            )
    for file in files:
        copy = target / file.relative_to(game.folder)
        copy.parent.mkdir(parents=True, exist_ok=True)
        try:
            shutil.copyfile(file, copy)
        except PermissionError:
            raise UsageError(f"Cannot read {file}. Make it readable, or move it out of the game's folder.") from None
    return Game(target, game.entry)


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
    files = (file for file in folder.glob("*") if file.is_file() and _is_inside(file, folder.resolve()))
    pages = sorted(file for file in files if file.suffix.lower() in PAGE_SUFFIXES and not file.name.startswith("."))
    return [page for page in pages if page.stem.lower() == "index"][:1] or pages


def _page_of(folder: Path) -> Path:
    inner = [path for path in sorted(folder.glob("[!.]*")) if path.is_dir() and not path.is_symlink()]
    places = [folder, *(folder / name for name in BUILD_FOLDERS if folder / name in inner)]
    found = [pages for place in places + (inner if len(inner) == 1 else []) if (pages := _pages_in(place))]
    if not found:
        cause = "has no HTML page" if any(folder.iterdir()) else "is empty"
        mend = "Build the project first." if (folder / "package.json").exists() else "Add an index.html."
        raise NoGameError(f"{folder} {cause}. {mend}")
    pages = next((pages for pages in found if not _is_unbuilt(pages[0])), found[0])
    if len(pages) > 1:
        names = ", ".join(page.name for page in pages[:8])
        raise NoGameError(f"{pages[0].parent} has no index.html, and several pages: {names}. Give the one to play.")
    return pages[0]


def _is_unbuilt(page: Path) -> bool:
    """Whether the page is the source of a bundler's project, which no browser could run as it is."""
    if not (page.parent / "package.json").is_file():
        return False
    html = page.read_bytes()
    if NEEDS_COMPILER.search(html):
        return True
    scripts = (page.parent / os.fsdecode(name) for name in MODULE_SOURCE.findall(html))
    sources = (script for script in scripts if script.is_file() and _is_inside(script, page.parent.resolve()))
    return b"importmap" not in html and any(BUNDLER_IMPORT.search(script.read_bytes()) for script in sources)


def _is_inside(path: Path, root: Path) -> bool:
    return path.resolve().is_relative_to(root)


def _site_files(root: Path, *, with_packages: bool) -> Iterator[Path]:
    """Leaves out hidden files (which is where keys live), stored runs, and links that lead outside."""
    for place, folders, names in os.walk(root):
        if HEADER in names and SCORES in names:
            folders.clear()
            continue
        folders[:] = [name for name in folders if name[0] != "." and (with_packages or name != "node_modules")]
        files = (Path(place, name) for name in names if name[0] != ".")
        yield from (file for file in files if file.is_file() and _is_inside(file, root))
