"""Writes the site as static files, from the public copies of the runs."""

import hashlib
from pathlib import Path
from urllib.parse import quote

from playproof.browser.libraries import LibraryCache
from playproof.config.settings import load_settings
from playproof.pages.page import REPORT, Page
from playproof.pages.pictures import LinkedPictures
from playproof.results.export import Export
from playproof.results.reading import Results
from playproof.runs.folder import Run
from playproof.viewer import lists
from playproof.viewer.exported_games import ExportedGames
from playproof.viewer.rendering import assets, play_page, render, run_page


def publish(export: Export) -> None:
    libraries = LibraryCache(load_settings().cache / "libraries")
    with export.public_results() as (results, copies), export.scratch() as scratch:
        games = ExportedGames(scratch / "site/games", libraries, export.problems)
        Publisher(scratch / "site", copies, games).publish(results)
        (scratch / "site").rename(export.out)


class Publisher:
    """The writer of one static site into `out`. `copies` is the folder of the runs' public copies."""

    def __init__(self, out: Path, copies: Path, games: ExportedGames) -> None:
        self._out = out
        self._copies = copies
        self._games = games

    def publish(self, results: Results) -> None:
        # Without this file, GitHub Pages leaves out a game's folders whose names begin with an underscore.
        self._write(".nojekyll", b"")
        for name, text in assets().items():
            self._write(f"static/{name}", text.encode())
        for stored in results.runs:
            self._run(stored.run, f"runs/{stored.name}")
        for path, page in lists.pages(results):
            self._page(path, page)
        for build in lists.latest_builds(results):
            if picture := build.picture:
                self._write(f"runs/{build.stored.name}/{picture}", (build.stored.run.path / picture).read_bytes())

    def _run(self, run: Run, folder: str) -> None:
        pictures = LinkedPictures(run.path)
        self._page(f"{folder}/{REPORT}", run_page(run, pictures))
        for file in pictures.files:
            self._write(f"{folder}/{file.relative_to(run.path).as_posix()}", file.read_bytes())
        for child in run.children():
            self._run(child, f"{folder}/{child.path.relative_to(run.path).as_posix()}")

    def _page(self, path: str, page: Page) -> None:
        def play_link(folder: Path, entry: str) -> str | None:
            return "../" * path.count("/") + self._game(folder, entry) if folder.is_dir() else None

        self._write(path, render(page, path, served=False, play_link=play_link, command=_plain_command))

    def _game(self, folder: Path, entry: str) -> str:
        """Copies a game, and gives the page that plays it."""
        name = hashlib.sha256(bytes(place := folder.relative_to(self._copies))).hexdigest()[:16]
        if not (self._out / (path := f"play/{name}.html")).exists():
            has_threads = bool(self._games.add(name, folder, entry).headers)
            url, worker = f"../games/{name}/files/{quote(entry)}", f"../games/{name}/worker.js"
            self._page(path, play_page(folder, place, url=url, worker=worker, own_tab=has_threads))
        return path

    def _write(self, path: str, content: bytes) -> None:
        (file := self._out / path).parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)


def _plain_command(*words: object) -> str:
    """A command within a sentence, which names its run by id."""
    return " ".join(["playproof", *(word.name if isinstance(word, Path) else str(word) for word in words)])
