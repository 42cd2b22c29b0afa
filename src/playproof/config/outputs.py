"""Refuses a name for a command's output that would lose a file, or cannot be written."""

import os
from pathlib import Path

from playproof.errors import UsageError


def require_new(path: Path) -> None:
    if path.exists():
        raise UsageError(f"{path} exists, and would be lost. Remove it, or give another name.")
    if not (path.parent.is_dir() and os.access(path.parent, os.W_OK)):
        raise UsageError(f"Cannot write {path}. See that its folder exists, and can be written to.")
