"""Finds the place in a game's original source that a place in one of its scripts was made from."""

import posixpath
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING
from urllib.parse import unquote, urljoin, urlsplit
from urllib.request import urlopen

if TYPE_CHECKING:
    from symbolic.sourcemapcache import SourceMapCache

MAP_LINK = re.compile(rb"^[ \t]*//[#@] sourceMappingURL=(\S+)", re.MULTILINE)
# A line of a stack, as V8 writes it: "at name (address:line:column)", or with no name and no brackets.
STACK_LINE = re.compile(
    r"\s+at (?:async )?(?:(?P<name>.*?) \()?(?P<url>\S+://\S+):(?P<line>\d{1,9}):(?P<column>\d{1,9})\)?$"
)
MOST_LINES = 100
# A longer line is minified, and tells a reader nothing.
LONGEST_CODE = 200


@dataclass(frozen=True)
class SourcePlace:
    """A place in the source that a developer edits. Lines and columns count from 1."""

    file: str
    """Such as `src/main.ts`."""
    line: int
    column: int
    function: str | None = None
    """The name in the source of the function that holds it, where a source map tells that."""
    code: str = ""
    """The text of its line."""

    @property
    def is_library(self) -> bool:
        return "node_modules/" in self.file or "://" in self.file

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


class SourceMaps:
    """The source maps of one page's scripts. `read` gives the file at an address, or None if it cannot be had."""

    def __init__(self, read: Callable[[str], bytes | None]) -> None:
        self._read = read
        self._scripts: dict[str, _Script] = {}

    def forget(self) -> None:
        """For a new page, whose scripts may have been edited."""
        self._scripts.clear()

    def locate(self, url: str, line: int, column: int) -> SourcePlace:
        """Lines and columns count from 1, as in a stack. With no map, it is the place in the script itself."""
        if url not in self._scripts:
            self._scripts[url] = self._load(url)
        script = self._scripts[url]
        if script.map and (token := script.map.lookup(line, column, 0)) and token.src:
            file = _source_name(script.map_url, token.src)
            return SourcePlace(file, token.line, token.col, token.function_name, _code(token.context_line or ""))
        code = script.lines[line - 1].decode(errors="replace") if 0 < line <= len(script.lines) else ""
        return SourcePlace(_source_name(url, "") if script.lines else url, line, column, code=_code(code))

    def calls(self, stack: str) -> list[SourcePlace]:
        """The places in a stack, innermost first. The play-tester's own have no address, and are left out."""
        places = []
        for found in filter(None, map(STACK_LINE.match, stack.splitlines()[:MOST_LINES])):
            with suppress(ValueError):  # A game can write any text as a stack.
                place = self.locate(found["url"], int(found["line"]), int(found["column"]))
                places.append(replace(place, function=place.function or found["name"]))
        return places

    def _load(self, url: str) -> "_Script":
        body = self._read(url) or b""
        links = list(MAP_LINK.finditer(body))
        if not links or b"</script" in body[links[-1].end() :]:  # The map of a script in a page counts other lines.
            return _Script(body.splitlines())
        link, map_url, text = links[-1][1].decode(errors="replace"), url, None
        with suppress(ValueError):  # The link is the game's own, and can be anything.
            if link.startswith("data:"):
                with urlopen(link) as inline:
                    text = inline.read()
            else:
                map_url = urljoin(url, link)
                text = self._read(map_url)
        return _Script(body.splitlines(), _parsed(body, text) if text else None, map_url)


@dataclass(frozen=True)
class _Script:
    """A script as it was served, with its source map and the address that the map's paths start from."""

    lines: list[bytes]
    map: "SourceMapCache | None" = None
    map_url: str = ""


@lru_cache(maxsize=16)
def _parsed(script: bytes, source_map: bytes) -> "SourceMapCache | None":
    """None for a map that is damaged. A bundle's takes a second to read, and a game is opened many times."""
    from symbolic.exceptions import SymbolicError
    from symbolic.sourcemapcache import SourceMapCache

    with suppress(SymbolicError):
        return SourceMapCache.from_bytes(script, source_map)
    return None


def _source_name(base: str, source: str) -> str:
    """The path from the root of the site, which for a dev server and for `dist` is the path in the project."""
    if "://" in source:  # Such as webpack://game/./src/main.js.
        return posixpath.normpath(source.split("://", 1)[1].partition("/")[2].split("?")[0]).lstrip("/")
    page = unquote(urlsplit(base).path)
    return posixpath.normpath(posixpath.join(posixpath.dirname(page), source) if source else page).lstrip("/")


def _code(line: str) -> str:
    return line.strip() if len(line.strip()) <= LONGEST_CODE else ""
