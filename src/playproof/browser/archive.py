"""Unpacks a game that comes as a ZIP, such as one that is uploaded to itch.io."""

import lzma
import shutil
import zlib
from functools import cache
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from zipfile import BadZipFile, ZipFile, ZipInfo

from playproof.browser.contents import MAX_BYTES, MAX_FILES, NoGameError

ENCRYPTED = 0x1
UTF8_NAME = 0x800


def is_archive(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and path.is_file()


def unpack(archive: Path) -> Path:
    """A folder with the archive's files, which lasts as long as this process."""
    status = archive.stat()
    return Path(_unpacked(archive.resolve(), status.st_size, status.st_ctime_ns).name).resolve()


@cache
def _unpacked(archive: Path, *_version: int) -> TemporaryDirectory[str]:
    """Every entry becomes a plain file, so none can be a link to somewhere else."""
    folder = TemporaryDirectory(prefix="playproof-zip-")
    try:
        with ZipFile(archive) as zipped:
            for entry, name in _files_of(zipped, archive):
                file = Path(folder.name, name)
                file.parent.mkdir(parents=True, exist_ok=True)
                with zipped.open(entry) as packed, file.open("wb") as plain:
                    shutil.copyfileobj(packed, plain)
    except (BadZipFile, NotImplementedError, EOFError, OSError, ValueError, zlib.error, lzma.LZMAError) as error:
        folder.cleanup()
        raise NoGameError(f"{archive} cannot be unpacked ({error}). Make it again, or give its folder.") from None
    except NoGameError:
        folder.cleanup()
        raise
    return folder


def _files_of(zipped: ZipFile, archive: Path) -> list[tuple[ZipInfo, PurePosixPath]]:
    """No entry is read past the size that it declares, so those sizes can be trusted."""
    entries = zipped.infolist()
    if len(entries) > MAX_FILES or sum(entry.file_size for entry in entries) > MAX_BYTES:
        raise NoGameError(
            f"{archive} holds more than {MAX_BYTES >> 30} GB or {MAX_FILES:,} files, which is more than a run keeps. "
            "Serve the game, and check its URL."
        )
    files = []
    for entry in entries:
        written = _name_of(entry).replace("\\", "/")  # As some Windows programs write it.
        name = PurePosixPath(written)
        if name.is_absolute() or ".." in name.parts:
            raise NoGameError(f"{archive} holds {written!r}, which would lie outside its folder. Make it again.")
        if entry.flag_bits & ENCRYPTED:
            raise NoGameError(f"{archive} needs a password. Make it again without one.")
        if not written.endswith("/") and "__MACOSX" not in name.parts:
            files.append((entry, name))
    return files


def _name_of(entry: ZipInfo) -> str:
    """macOS writes names in UTF-8 without saying so."""
    try:
        return entry.filename if entry.flag_bits & UTF8_NAME else entry.filename.encode("cp437").decode()
    except UnicodeError:
        return entry.filename
