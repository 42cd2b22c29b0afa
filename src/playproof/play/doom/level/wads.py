"""Finds the maps and lumps in a WAD file."""

import struct
from itertools import takewhile
from pathlib import Path

from playproof.errors import UsageError
from playproof.play.doom.engine.definitions import engine_folder

# The largest WADs that people play have some 30,000 lumps, and maps of a few megabytes.
MOST_LUMPS = 200_000
LARGEST_LUMP = 32 * 2**20
MAP_LUMPS = {"THINGS", "LINEDEFS", "SIDEDEFS", "VERTEXES", "SEGS", "SSECTORS", "NODES", "SECTORS", "REJECT"}
MAP_LUMPS |= {"BLOCKMAP", "BEHAVIOR", "SCRIPTS", "TEXTMAP", "ZNODES", "DIALOGUE"}
EPISODE_MAPS = [f"e{episode}m{number}" for episode in range(1, 5) for number in range(1, 10)]
NUMBERED_MAPS = [f"map{number:02}" for number in range(1, 33)]


class Wad:
    """A user's WAD file, of which only the directory is read until a lump is asked for.

    omgifol's WadIO would open the file for writing, respell the names of its maps, and read a lump of any size.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        if not path.is_file():
            raise UsageError(f"{path} is not a file. Give the path of a WAD.")
        header = self._bytes(0, 12)
        if header[:2] == b"PK":
            raise UsageError(f"{path} is a ZIP or PK3 archive, not a WAD. Unpack it, and give the WAD inside.")
        if len(header) < 12 or header[:4] not in (b"IWAD", b"PWAD"):
            raise UsageError(f"{path} is not a WAD: it does not begin with IWAD or PWAD.")
        self.is_iwad = header[:4] == b"IWAD"
        count, offset = struct.unpack("<II", header[4:])
        if count > MOST_LUMPS:
            raise self.broken(f"it claims {count:,} lumps, and the limit is {MOST_LUMPS:,}")
        size = path.stat().st_size
        if offset + 16 * count > size:
            raise self.broken("its directory lies past the end of the file, which may have been cut short")
        self._entries = [
            (name.partition(b"\0")[0].decode("latin-1").upper(), start, length)
            for start, length, name in struct.iter_unpack("<II8s", self._bytes(offset, 16 * count))
        ]
        for name, start, length in self._entries:
            if length and start + length > size:
                raise self.broken(f"its lump {name!r} lies past the end of the file")
        self._maps = {
            entry[0].lower(): index
            for index, (entry, following) in enumerate(zip(self._entries, self._entries[1:], strict=False))
            if following[0] in ("THINGS", "TEXTMAP") and entry[0] not in MAP_LUMPS
        }

    @property
    def maps(self) -> list[str]:
        return list(self._maps)

    def broken(self, cause: str) -> UsageError:
        return UsageError(f"{self.path} is a broken WAD: {cause}.")

    def text(self, name: str) -> str:
        """All the lumps of that name, joined."""
        return "\n".join(self._lump(*entry).decode("utf-8", "replace") for entry in self._entries if entry[0] == name)

    def map_lumps(self, name: str) -> dict[str, bytes]:
        entries = takewhile(lambda entry: entry[0] in MAP_LUMPS, self._entries[self._maps[name.lower()] + 1 :])
        return {entry[0]: self._lump(*entry) for entry in list(entries)[: len(MAP_LUMPS)]}

    def _lump(self, name: str, start: int, length: int) -> bytes:
        if length > LARGEST_LUMP:
            raise UsageError(f"The lump {name} of {self.path} is over the limit of {LARGEST_LUMP >> 20} MB.")
        return self._bytes(start, length)

    def _bytes(self, start: int, length: int) -> bytes:
        try:
            with self.path.open("rb") as file:
                file.seek(start)
                return file.read(length)
        except OSError as error:
            raise UsageError(f"{self.path} cannot be read: {error.strerror}.") from error


def stock_maps() -> list[str]:
    return EPISODE_MAPS + NUMBERED_MAPS


def stock_iwad(name: str) -> Path:
    """The Freedoom WAD for a map: Phase 1 for its own maps, such as e1m1, and Phase 2 for any other."""
    return engine_folder() / ("freedoom1.wad" if name.lower() in EPISODE_MAPS else "freedoom2.wad")
