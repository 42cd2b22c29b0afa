"""The headers that an engine's export needs of its host: for compressed files, and for threads."""

import os
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path

from playproof.browser.game import Game
from playproof.browser.kinds import PAGES, SCRIPTS
from playproof.browser.reach import ReadableFiles

COMPRESSED = (".br", ".gz", ".unityweb")
# Some hosts take these compressed under their plain names.
OFTEN_GZIPPED = (".wasm", ".pck", ".data", *SCRIPTS)
GZIP_START = b"\x1f\x8b\x08"
UNITY_MARK = b"UnityWeb Compressed Content"
# `credentialless` lets a game go on loading from hosts that know nothing of isolation.
ISOLATION = {"Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "credentialless"}

THREAD_WORDS = (b"SharedArrayBuffer", b"crossOriginIsolated")
UNPACKER_WORDS = {
    "gzip": (b"pako", b"fflate", b"DecompressionStream", b"nflate(", b"unzip", b"ungzip"),
    "br": (b"BrotliDecode", b"brotliDecompress", b"brotli-wasm"),
}
MOST_FOLDERS, MOST_CODE_FILES = 200, 400


def plain_name(name: str) -> str:
    """The name of a file once it is unpacked, which tells its type."""
    return name.rpartition(".")[0] if name.lower().endswith(COMPRESSED) else name


class Hosting:
    """What one game needs of its host, as far as its code shows."""

    def __init__(self, game: Game) -> None:
        self._root = game.keep_in or game.page_folder

    @property
    def headers(self) -> dict[str, str]:
        """For every file. A game that may use threads is isolated, without which it has no shared memory."""
        return ISOLATION if self._words.intersection(THREAD_WORDS) else {}

    def encoding(self, file: Path, asked: str) -> str | None:
        """The Content-Encoding of the file that answers the path `asked`. None if the game means to unpack it."""
        name = file.name.lower()
        if not name.endswith(COMPRESSED + OFTEN_GZIPPED):
            return None
        with file.open("rb") as opened:
            start = opened.read(200)
        if start.startswith(GZIP_START):
            encoding = "gzip"
        elif name.endswith(".br") or UNITY_MARK + b" (brotli)" in start:
            encoding = "br"
        else:
            return None
        stands_in = name.endswith(COMPRESSED) and not asked.lower().endswith(COMPRESSED)
        for_the_browser = stands_in or UNITY_MARK in start or plain_name(name).endswith(SCRIPTS)
        return encoding if for_the_browser or not self._words.intersection(UNPACKER_WORDS[encoding]) else None

    @cached_property
    def _words(self) -> set[bytes]:
        if self._root is None:
            return set()
        wanted = [*THREAD_WORDS, *(word for words in UNPACKER_WORDS.values() for word in words)]
        files = filter(ReadableFiles(self._root.resolve()).allows, _code_under(self._root))
        bodies = (file.read_bytes() for file in islice(files, MOST_CODE_FILES) if os.access(file, os.R_OK))
        return {word for body in bodies for word in wanted if word in body}


def _code_under(root: Path) -> Iterator[Path]:
    for folder, inner, names in islice(os.walk(root), MOST_FOLDERS):
        inner[:] = sorted(name for name in inner if name != "node_modules" and not name.startswith("."))
        yield from (Path(folder, name) for name in sorted(names) if name.lower().endswith(PAGES + SCRIPTS))
