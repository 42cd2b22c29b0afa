"""Follows which of the game's own code has run. It steers the search and goes in the report, and decides no verdict."""

import re
from bisect import bisect_left
from typing import Any

from playproof.browser.added_script import AddedScript
from playproof.browser.source_maps import SourcePlace
from playproof.explore.source import Source

# A script this long with no source map has an engine in it, whose functions are not the game's.
BUNDLE_CHARACTERS = 150_000
# The characters that take two units of UTF-16.
WIDE = re.compile("[\U00010000-\U0010ffff]")
FunctionKey = tuple[str, int]
"""A script's address, and an offset in it."""


class Coverage:
    """The blocks and functions that have run in any page of the search, as V8 tells them."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._blocks: set[tuple[str, int, int, bool]] = set()
        self._ran: set[FunctionKey] = set()
        self._names: dict[FunctionKey, str] = {}
        self._programs: dict[str, tuple[int, list[int]]] = {}

    @property
    def is_telling(self) -> bool:
        """Whether it is worth its cost. Most of a bundle is an engine, and only a source map tells what is not."""
        return not any(map(_is_bare_bundle, self._source.scripts.values()))

    def start(self, script: AddedScript) -> None:
        script.send("Profiler.enable")
        script.send("Profiler.startPreciseCoverage", callCount=False, detailed=True)

    def stop(self, script: AddedScript) -> None:
        self.take(script)
        script.send("Profiler.stopPreciseCoverage")

    def take(self, script: AddedScript) -> tuple[int, int]:
        """Gives the number of blocks that are new, and the number of functions that V8 has listed."""
        known, scripts = len(self._blocks), script.send("Profiler.takePreciseCoverage")["result"]
        for covered in scripts:
            if covered["url"] in self._source.scripts:
                self._note(covered["url"], covered["scriptId"], covered["functions"])
        return len(self._blocks) - known, sum(
            len(each["functions"]) for each in scripts if each["url"].startswith("http")
        )

    def never_ran(self) -> list[tuple[str, SourcePlace]]:
        """The named functions of the game's own that no play has called, in the order of the source."""
        unused = []
        for (url, offset), name in sorted(self._names.items()):
            if name and (url, offset) not in self._ran:
                place = self._source.locate(url, offset)
                if place.code and not place.is_library:
                    unused.append((place.name or name, place))
        return unused

    def _note(self, url: str, script_id: str, functions: list[dict[str, Any]]) -> None:
        """V8 counts offsets in UTF-16, from the start of the script. Those in a page are told by their lengths."""
        length = functions[0]["ranges"][0]["endOffset"]
        for start, program in self._source.programs(url) if script_id not in self._programs else ():
            wide = [found.start() + index for index, found in enumerate(WIDE.finditer(program))]
            if len(program) + len(wide) == length:
                self._programs[script_id] = (start, wide)
        if script_id not in self._programs:
            return
        start, wide = self._programs[script_id]
        for function in functions:
            whole, *blocks = function["ranges"]
            at = whole["startOffset"]
            key = (url, start + at - bisect_left(wide, at))
            self._names.setdefault(key, function["functionName"])
            if whole["count"]:
                self._ran.add(key)
                self._blocks.update((url, start, each["startOffset"], each["count"] > 0) for each in (whole, *blocks))


def _is_bare_bundle(script: str) -> bool:
    return len(script) > BUNDLE_CHARACTERS and "sourceMappingURL=" not in script
