"""The files that commands are given, and are to write."""

import os
import shutil
import zipfile
from pathlib import Path

from playproof.errors import UsageError


def require_new(path: Path) -> None:
    if path.exists():
        raise UsageError(f"{path} exists, and would be lost. Remove it, or give another name.")
    if not (path.parent.is_dir() and os.access(path.parent, os.W_OK)):
        raise UsageError(f"Cannot write {path}. See that its folder exists, and can be written to.")


def unpack(bundle: Path, folder: Path) -> None:
    try:
        with zipfile.ZipFile(bundle) as archive:
            if sum(member.file_size for member in archive.infolist()) > shutil.disk_usage(folder.parent).free:
                raise UsageError(f"{bundle} holds more than there is room for.")
            archive.extractall(folder)
    except zipfile.BadZipFile:
        raise UsageError(f"{bundle} is not a bundle, or is damaged. `playproof export bundle` makes one.") from None
