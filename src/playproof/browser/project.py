"""A game's project: where its root is, whether it has been built, and whether its source has changed since."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlsplit

from playproof.browser.kinds import CODE, DATA, MEDIA, PAGES
from playproof.browser.reach import MOST_LEVELS_UP, is_run

NEEDS_COMPILER = re.compile(rb"""<script[^>]+src=["']?[^"'>\s]+\.(?:ts|tsx|jsx)["'\s>]""", re.IGNORECASE)
MODULE_SOURCE = re.compile(rb"""<script[^>]+src=["']/?([^"':]+\.m?js)["']""", re.IGNORECASE)
BUNDLER_IMPORT = re.compile(rb"""^\s*import\s(?:[^'";]+\sfrom\s)?\s*["'](?:[\w@][^"':]*|[^"']+\.css)["']""", re.M)

THIS_MACHINE = re.compile(r"(.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|::1")

OUTPUT_FOLDERS = ("dist", "build", "out")
# These are as often written by hand, so they count as built only beside a package.json.
SITE_FOLDERS = ("docs", "www")
SOURCE_FOLDERS = ("src", "source", "app", "js", "assets", "public", "static")
SOURCES = (*PAGES, *CODE, ".ts", ".tsx", ".jsx", ".vue", ".svelte", ".scss", ".less")
NOT_SOURCE = re.compile(r"(^|/)(\.|node_modules/|__tests__/)|\.(test|spec)\.")
# Files that were unpacked or checked out together differ in age by less than this.
CHECKOUT_SECONDS = 1


def project_folders(place: Path | str) -> list[Path]:
    """The folders from a page's own up to the root of its project, given that folder or the game's URL.

    A dev server on this machine is taken to serve the project that we are run in. Any other server's is unknown.
    """
    if isinstance(place, str):
        return project_folders(Path.cwd()) if THIS_MACHINE.fullmatch(urlsplit(place).hostname or "") else []
    folders = [place, *place.parents[:MOST_LEVELS_UP]]
    for count, folder in enumerate(folders, 1):
        if is_run(folder) or (count > 1 and folder == Path.home()):
            return [place]
        if (folder / "package.json").is_file():
            return folders[:count]
        if (folder / ".git").exists():
            break
    return folders[:2] if place.name in OUTPUT_FOLDERS + SITE_FOLDERS + SOURCE_FOLDERS else [place]


def is_unbuilt(page: Path) -> bool:
    """Whether the page is the source of a bundler's project, which no browser could run as it is."""
    if not (page.parent / "package.json").is_file():
        return False
    html = page.read_bytes()
    if NEEDS_COMPILER.search(html):
        return True
    scripts = (page.parent / os.fsdecode(name) for name in MODULE_SOURCE.findall(html))
    sources = (each for each in scripts if each.is_file() and each.resolve().is_relative_to(page.parent.resolve()))
    return b"importmap" not in html and any(BUNDLER_IMPORT.search(script.read_bytes()) for script in sources)


def newer_source(built: Path) -> Path | None:
    """For a folder such as `dist`, a source file of its project that has changed since it was written."""
    if built.name not in OUTPUT_FOLDERS + (SITE_FOLDERS if (built.parent / "package.json").is_file() else ()):
        return None
    made = max((file.stat().st_mtime for file in built.rglob("*") if file.is_file()), default=0)
    return next((file for file in _sources(built.parent) if file.stat().st_mtime > made + CHECKOUT_SECONDS), None)


def _sources(project: Path) -> Iterator[Path]:
    inner = [file for name in SOURCE_FOLDERS for file in (project / name).rglob("*")]
    files = [file for file in inner if file.suffix.lower() in SOURCES + DATA + MEDIA]
    # Where the source has a folder, the scripts beside that are tools.
    files += [
        file for file in project.glob("*") if file.suffix.lower() in (PAGES if (project / "src").is_dir() else SOURCES)
    ]
    return (
        file for file in sorted(files) if file.is_file() and not NOT_SOURCE.search(file.relative_to(project).as_posix())
    )
