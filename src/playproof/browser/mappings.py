"""Reads a source map, in the format of ECMA-426."""

import string
from functools import cached_property, lru_cache
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field

DIGITS = {digit: value for value, digit in enumerate(string.ascii_uppercase + string.ascii_lowercase + "0123456789+/")}


class SourceMap(BaseModel):
    """A source map's file. Its lines and columns count from 0."""

    sources: list[str | None]
    root: str | None = Field(None, alias="sourceRoot")
    contents: list[str | None] | None = Field(None, alias="sourcesContent")
    names: list[str] = []
    mappings: str

    def find(self, line: int, column: int) -> tuple[str, int, int, str | None, str] | None:
        """For a place in the script: its source, the line and the column there, its name, and the text of that line.

        Raises `LookupError` or `ValueError` if the map is damaged.
        """
        starts, segments = self._decoded
        on_line = segments[starts[line] : starts[line + 1]]
        begun = on_line[np.cumsum(on_line[:, 0]) <= column]
        if not len(begun) or begun[-1, -1] < 4:  # The bundler wrote this code itself.
            return None
        _, source, source_line, source_column, name, length = begun[-1].tolist()
        text = ((self.contents or [])[source:] or [None])[0] or ""
        path = "/".join(part for part in ((self.root or "").rstrip("/"), self.sources[source]) if part)
        code = "".join(text.split("\n")[source_line : source_line + 1])
        return path, source_line, source_column, self.names[name] if length == 5 else None, code

    @cached_property
    def _decoded(self) -> tuple[list[int], NDArray[np.int64]]:
        """The index of each line's first segment, and the segments, with all but their first field summed up."""
        lines = [line.split(",") if line else [] for line in self.mappings.split(";")]
        segments = np.array([_segment(text) for line in lines for text in line], np.int64).reshape(-1, 6)
        segments[:, 1:5] = np.cumsum(segments[:, 1:5], axis=0)
        return [0, *accumulate(map(len, lines))], segments


@lru_cache(maxsize=50_000)
def _segment(text: str) -> tuple[int, ...]:
    """Its five fields, each a difference from the last segment's, and then how many of them it has."""
    fields, value, shift = [], 0, 0
    for digit in map(DIGITS.__getitem__, text):
        value, shift = value | (digit & 31) << shift, shift + 5
        if shift > 35:
            raise ValueError("A number has more than 32 bits.")
        if digit < 32:
            fields.append(-(value >> 1) if value & 1 else value >> 1)
            value = shift = 0
    return (*[*fields, 0, 0, 0, 0, 0][:5], len(fields))
