"""Copies of a project's files, kept outside the run, since a run is shared and a project may hold secrets."""

from collections.abc import Container
from contextlib import suppress
from pathlib import Path

from dulwich.object_store import BaseObjectStore
from dulwich.objects import Blob, ObjectID

from playproof.errors import HarnessError
from playproof.runs.writer import write_whole


class Backups:
    """Contents by their git id. What the run's snapshots hold needs no second copy."""

    def __init__(self, folder: Path, snapshots: BaseObjectStore) -> None:
        self._folder = folder
        self._snapshots = snapshots
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise HarnessError(
                f"Cannot keep a copy of the project in {folder}: {error.strerror}. "
                "Set PLAYPROOF_CACHE to another folder."
            ) from None

    def put(self, content: bytes) -> str:
        name = Blob.from_string(content).id.decode()
        if not (self._folder / name).exists():
            write_whole(self._folder / name, content)
        return name

    def get(self, name: str) -> bytes:
        """Raises FileNotFoundError if there is no copy."""
        if self._in_snapshots(name):
            return self._snapshots[ObjectID(name.encode())].as_raw_string()
        return (self._folder / name).read_bytes()

    def names(self) -> set[str]:
        return {copy.name for copy in self._folder.glob("*")}

    def keep_only(self, needed: Container[str | None]) -> None:
        for copy in self._folder.glob("*"):
            if copy.name not in needed or self._in_snapshots(copy.name):
                copy.unlink()
        with suppress(OSError):
            self._folder.rmdir()

    def _in_snapshots(self, name: str) -> bool:
        return ObjectID(name.encode()) in self._snapshots
