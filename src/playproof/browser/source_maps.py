"""Finds the place in a game's original source that a place in one of its scripts was made from."""

import posixpath
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from urllib.parse import unquote, urljoin, urlsplit
from urllib.request import urlopen

from playproof.browser.mappings import SourceMap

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
    name: str | None = None
    """The name that stands there in the source, where a source map gives one."""
    code: str = ""
    """The text of its line."""
    function: str | None = None
    """For a place in a stack, the function that holds it."""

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
        with suppress(LookupError, ValueError):
            if script.map and (found := script.map.find(line - 1, column - 1)):
                source, source_line, source_column, name, code = found
                file = _source_name(script.map_url, source)
                return SourcePlace(file, source_line + 1, source_column + 1, name, _code(code))
        return SourcePlace(_source_name(url, "") if script.lines else url, line, column, code=_code(script.line(line)))

    def calls(self, stack: str) -> list[SourcePlace]:
        """The places in a stack, innermost first. The play-tester's own have no address, and are left out."""
        places: list[SourcePlace] = []
        for found in filter(None, map(STACK_LINE.match, stack.splitlines()[:MOST_LINES])):
            with suppress(ValueError):  # A game can write any text as a stack.
                url, line, column = found["url"], int(found["line"]), int(found["column"])
                place = self.locate(url, line, column)
                # A minifier renames functions, and the map has the name of each at the place that calls it.
                called = places[-1].function if places else None
                if place.name and self._scripts[url].line(line).startswith(f"{called}(", column - 1):
                    places[-1] = replace(places[-1], function=place.name)
                places.append(replace(place, function=found["name"]))
        return places

    def _load(self, url: str) -> "_Script":
        body = self._read(url) or b""
        lines = body.decode(errors="replace").split("\n") if body else []
        links = list(MAP_LINK.finditer(body))
        if not links or b"</script" in body[links[-1].end() :]:  # The map of a script in a page counts other lines.
            return _Script(lines)
        link = links[-1][1].decode(errors="replace")
        with suppress(ValueError, OSError):  # The link and the map are the game's own, and can be anything.
            if link.startswith("data:"):
                with urlopen(link) as inline:
                    return _Script(lines, _parsed(inline.read()), url)
            map_url = urljoin(url, link)
            return _Script(lines, _parsed(self._read(map_url) or b""), map_url)
        return _Script(lines)


@dataclass(frozen=True)
class _Script:
    """A script as it was served, with its source map and the address that the map's paths start from."""

    lines: list[str]
    map: SourceMap | None = None
    map_url: str = ""

    def line(self, number: int) -> str:
        return self.lines[number - 1] if 0 < number <= len(self.lines) else ""


@lru_cache(maxsize=8)
def _parsed(source_map: bytes) -> SourceMap:
    """A bundle's map is slow to decode, and a game is opened many times."""
    return SourceMap.model_validate_json(source_map)


def _source_name(base: str, source: str) -> str:
    """The path from the root of the site, which for a dev server and for `dist` is the path in the project."""
    if "://" in source:  # Such as webpack://game/./src/main.js.
        return posixpath.normpath(source.split("://", 1)[1].partition("/")[2].split("?")[0]).lstrip("/")
    page = unquote(urlsplit(base).path)
    return posixpath.normpath(posixpath.join(posixpath.dirname(page), source) if source else page).lstrip("/")


def _code(line: str) -> str:
    return line.strip() if len(line.strip()) <= LONGEST_CODE else ""
