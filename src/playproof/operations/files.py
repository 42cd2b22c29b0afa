"""Checks where a command is to write, before it does any work."""

import os
from pathlib import Path

from playproof.errors import UsageError


def require_new(path: Path) -> None:
    if path.exists():
        raise UsageError(f"{path} exists, and would be lost. Remove it, or give another name with --out.")
    if not (path.parent.is_dir() and os.access(path.parent, os.W_OK)):
        raise UsageError(f"Cannot write {path}. See that its folder exists, and can be written to.")
