"""Keeps unpacked packages on disk, with the version that each range or tag first resolved to."""

import hashlib
import shutil
import tarfile
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO

from filelock import FileLock

from playproof.browser.libraries.package import NoSuchLibraryFile, Package
from playproof.browser.libraries.registry import Registry
from playproof.errors import HarnessError
from playproof.runs.writer import write_whole

MAX_UNPACKED_BYTES = 1024**3
MAX_FILES = 100_000
# The rest of a cache may hold private packages, from versions of Playproof that sent credentials for any.
PUBLIC = "public"


def fetch_package(cache: Path, name: str, wanted: str, *, public: bool) -> Package:
    """Uses the network only the first time that `wanted`, a version, range or tag, is asked for."""
    # The hash keeps JSONStream and jsonstream apart on a disk that ignores case.
    home = cache / PUBLIC / f"{name.replace('/', '+')[:100]}-{_digest(name)}"
    pin = home / f"{_digest(wanted)}.pin"
    try:
        if not (package := _pinned(name, pin)):
            home.mkdir(parents=True, exist_ok=True)
            with FileLock(home / "lock"):
                package = _pinned(name, pin) or _fill(name, wanted, pin, Registry(name, public=public))
    except OSError as error:
        raise HarnessError(f"Cannot use the library cache in {cache}: {error}. Set PLAYPROOF_CACHE.") from None
    return package


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def _pinned(name: str, pin: Path) -> Package | None:
    if pin.exists() and (folder := pin.with_name(pin.read_text())).is_dir():
        return Package(name, folder.name, folder)
    return None


def _fill(name: str, wanted: str, pin: Path, registry: Registry) -> Package:
    absence = pin.with_suffix(".absent")
    try:
        listing = registry.listing()
        version = listing.choose(pin.read_text() if pin.exists() else wanted)
    except NoSuchLibraryFile as error:
        write_whole(absence, str(error).encode())
        raise
    except HarnessError:
        # A game that asks for what does not exist gets the same verdict offline.
        if absence.exists():
            raise NoSuchLibraryFile(absence.read_text("utf-8")) from None
        raise
    absence.unlink(missing_ok=True)
    folder = pin.with_name(version)
    if not folder.is_dir():
        with TemporaryFile(dir=pin.parent) as tarball, TemporaryDirectory(dir=pin.parent) as scratch:
            registry.download(listing.versions[version].dist, tarball)
            try:
                _unpack(tarball, Path(scratch, version))
            except (tarfile.TarError, EOFError) as error:
                raise HarnessError(f"Cannot unpack {name}@{version} from the npm registry: {error}.") from None
            Path(scratch, version).rename(folder)
    for alias in (pin, pin.with_stem(_digest(version))):
        write_whole(alias, version.encode())
    return Package(name, version, folder)


def _unpack(tarball: IO[bytes], folder: Path) -> None:
    """Takes plain files only, as npm does, without the archive's top folder."""
    size = 0
    with tarfile.open(fileobj=tarball, mode="r|gz") as archive:
        for count, member in enumerate(archive):
            size += member.size
            if size > MAX_UNPACKED_BYTES or count > MAX_FILES:
                raise tarfile.TarError(f"it holds more than {MAX_UNPACKED_BYTES >> 30} GB or {MAX_FILES:,} files")
            path = folder.joinpath(*PurePosixPath(member.name).parts[1:]).resolve()
            if member.isfile() and folder.resolve() in path.parents and (source := archive.extractfile(member)):
                path.parent.mkdir(parents=True, exist_ok=True)
                with path.open("wb") as file:
                    shutil.copyfileobj(source, file)
    if not (folder / "package.json").is_file():
        raise tarfile.TarError("it has no package.json")
