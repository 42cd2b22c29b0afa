"""Writes the site as static files, from the public copies of the runs."""

import hashlib
import shutil
from pathlib import Path
from urllib.parse import quote

from playproof.pages.page import REPORT, Page
from playproof.pages.pictures import LinkedPictures
from playproof.results.export import Export, as_in_page
from playproof.results.reading import Results
from playproof.runs.folder import Run
from playproof.viewer import lists
from playproof.viewer.rendering import assets, render, run_page, site_page


def publish(export: Export) -> None:
    with export.public_results() as (results, copies), export.scratch() as scratch:
        Publisher(scratch / "site", copies).publish(results)
        (scratch / "site").rename(export.out)


class Publisher:
    """The writer of one static site into `out`. `copies` is the folder of the runs' public copies."""

    def __init__(self, out: Path, copies: Path) -> None:
        self._out = out
        self._copies = copies

    def publish(self, results: Results) -> None:
        for name, file in assets().items():
            self._write(f"static/{name}", file.read_bytes())
        for stored in results.runs:
            self._run(stored.run, f"runs/{stored.name}")
        for path, page in lists.LISTS.items():
            self._page(path, page(results))
        for build in lists.builds(results.runs[-lists.MOST_BUILDS :]):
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

        content = render(page, path, served=False, play_link=play_link)
        self._write(path, content.replace(as_in_page(self._copies), b"runs"))

    def _game(self, folder: Path, entry: str) -> str:
        """Copies a game, and gives the page that plays it."""
        name = hashlib.sha256(bytes(folder.relative_to(self._copies))).hexdigest()[:16]
        if not (copy := self._out / "games" / name).exists():
            shutil.copytree(folder, copy, ignore=shutil.ignore_patterns(".*"))
            self._page(f"play/{name}.html", site_page("play", url=f"../games/{name}/{quote(entry)}"))
        return f"play/{name}.html"

    def _write(self, path: str, content: bytes) -> None:
        (file := self._out / path).parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)
