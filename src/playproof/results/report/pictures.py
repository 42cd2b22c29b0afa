"""Puts a run's pictures inside its page."""

import base64
from pathlib import Path

TYPES = {".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".png": "image/png", ".webp": "image/webp"}
# A long build takes thousands of screenshots, and its page must still open.
BUDGET_BYTES = 24 * 1024**2


class Pictures:
    """Embeds pictures in the order that they are asked for, until the budget is spent."""

    def __init__(self) -> None:
        self._left = BUDGET_BYTES

    def embed(self, folder: Path, path: str) -> str | None:
        file = file_within(folder, path)
        if not file or file.suffix not in TYPES or file.stat().st_size > self._left:
            return None
        self._left -= file.stat().st_size
        return f"data:{TYPES[file.suffix]};base64,{base64.b64encode(file.read_bytes()).decode()}"


def file_within(folder: Path, path: str) -> Path | None:
    """A run may come from someone else, so a path that it names is never followed out of it."""
    file = (folder / path).resolve()
    return file if file.is_relative_to(folder.resolve()) and file.is_file() else None
