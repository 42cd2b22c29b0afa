"""Puts a run's pictures in its page, embedded or as links."""

import base64
import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

TYPES = {".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".png": "image/png", ".webp": "image/webp"}
# A long build takes thousands of screenshots, and its page must still open.
BUDGET_BYTES = 24 * 1024**2


class EmbeddedPictures:
    """The pictures of a report that stands alone, embedded in the order of asking until the budget is spent.

    Those that are `shared` stand once in the style sheet, however often the page shows them.
    """

    def __init__(self, shared: Sequence[Path] = ()) -> None:
        self._classes = {file: f"picture-{number}" for number, file in enumerate(shared)}
        self._shown: Counter[Path] = Counter()
        self._left = BUDGET_BYTES

    @property
    def repeated(self) -> list[Path]:
        return [file for file, times in self._shown.items() if times > 1]

    @property
    def style(self) -> str:
        return "".join(f".{name} {{ content: url({_data_url(file)}); }}\n" for file, name in self._classes.items())

    def attributes(self, folder: Path, path: str) -> dict[str, str] | None:
        """Those of the `img` that shows a picture. None if the page cannot show it."""
        if not (file := _picture_within(folder, path)):
            return None
        if file not in self._shown:
            if file.stat().st_size > self._left:
                return None
            self._left -= file.stat().st_size
        self._shown[file] += 1
        return {"class": self._classes[file]} if file in self._classes else {"src": _data_url(file)}


class LinkedPictures:
    """The pictures of a page within a site, as links from the folder that stands for the page's own."""

    def __init__(self, page_folder: Path) -> None:
        self._page_folder = page_folder
        self.files: set[Path] = set()

    def attributes(self, folder: Path, path: str) -> dict[str, str] | None:
        if not (file := _picture_within(folder, path)):
            return None
        self.files.add(file)
        return {"src": quote(Path(os.path.relpath(file, self._page_folder)).as_posix()), "loading": "lazy"}


def file_within(folder: Path, path: str) -> Path | None:
    """A run may come from someone else, so a path that it names is never followed out of it."""
    file = (folder / path).resolve()
    return file if file.is_relative_to(folder.resolve()) and file.is_file() else None


def _picture_within(folder: Path, path: str) -> Path | None:
    file = file_within(folder, path)
    return file if file and file.suffix in TYPES else None


def _data_url(file: Path) -> str:
    return f"data:{TYPES[file.suffix]};base64,{base64.b64encode(file.read_bytes()).decode()}"
