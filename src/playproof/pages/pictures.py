"""Puts a run's pictures in its page, embedded or as links."""

import base64
import os
from pathlib import Path
from urllib.parse import quote

TYPES = {".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".png": "image/png", ".webp": "image/webp"}
# A long build takes thousands of screenshots, and its page must still open.
BUDGET_BYTES = 24 * 1024**2


class EmbeddedPictures:
    """The pictures of a report that stands alone, embedded in the order of asking until the budget is spent."""

    def __init__(self) -> None:
        self._left = BUDGET_BYTES

    def source(self, folder: Path, path: str) -> str | None:
        file = file_within(folder, path)
        if not file or file.suffix not in TYPES or file.stat().st_size > self._left:
            return None
        self._left -= file.stat().st_size
        return f"data:{TYPES[file.suffix]};base64,{base64.b64encode(file.read_bytes()).decode()}"


class LinkedPictures:
    """The pictures of a report within a site, as links from the report's folder."""

    def __init__(self, report_folder: Path) -> None:
        self._report_folder = report_folder
        self.files: set[Path] = set()

    def source(self, folder: Path, path: str) -> str | None:
        file = file_within(folder, path)
        if not file or file.suffix not in TYPES:
            return None
        self.files.add(file)
        return quote(Path(os.path.relpath(file, self._report_folder)).as_posix())


def file_within(folder: Path, path: str) -> Path | None:
    """A run may come from someone else, so a path that it names is never followed out of it."""
    file = (folder / path).resolve()
    return file if file.is_relative_to(folder.resolve()) and file.is_file() else None
