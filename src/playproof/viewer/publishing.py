"""Writes the site as static files."""

import hashlib
import shutil
from pathlib import Path
from urllib.parse import quote

from playproof.errors import UsageError
from playproof.operations.leaderboard import Results
from playproof.report.page import REPORT
from playproof.runs.folder import Run
from playproof.viewer import pages
from playproof.viewer.assets import assets
from playproof.viewer.rendering import render


class Publisher:
    def __init__(self, out: Path) -> None:
        self._out = out
        self.problems: list[str] = []

    def publish(self, results: Results) -> None:
        for name, file in assets().items():
            self._write(f"static/{name}", file.read_bytes())
        for stored in results.runs:
            try:
                self._run(stored.run, f"runs/{stored.name}")
            except UsageError as error:
                self.problems.append(str(error))
        for path, page in pages.LISTS.items():
            self._page(path, page(results))
        for build in pages.builds(results.runs[-pages.MOST_BUILDS :]):
            if picture := build.picture:
                self._write(f"runs/{build.stored.name}/{picture}", (build.stored.run.path / picture).read_bytes())

    def _run(self, run: Run, folder: str) -> None:
        pictures = pages.Linked(run)
        self._page(f"{folder}/{REPORT}", pages.report(run, pictures))
        for file in pictures.files:
            self._write(f"{folder}/{file.relative_to(run.path).as_posix()}", file.read_bytes())
        for child in run.children():
            self._run(child, f"{folder}/{child.path.relative_to(run.path).as_posix()}")

    def _page(self, path: str, page: pages.Page) -> None:
        def play_link(folder: Path, entry: str) -> str:
            return "../" * path.count("/") + self._game(folder, entry)

        self._write(path, render(page[0], path, served=False, play_link=play_link, **page[1]))

    def _game(self, folder: Path, entry: str) -> str:
        """Copies a game, and gives the page that plays it."""
        name = hashlib.sha256(bytes(folder)).hexdigest()[:16]
        if not (copy := self._out / "games" / name).exists():
            shutil.copytree(folder, copy, ignore=lambda at, names: [it for it in names if Path(at, it).is_symlink()])
            self._page(f"play/{name}.html", ("play.html.jinja", {"url": f"../games/{name}/{quote(entry)}"}))
        return f"play/{name}.html"

    def _write(self, path: str, content: bytes) -> None:
        (file := self._out / path).parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)
