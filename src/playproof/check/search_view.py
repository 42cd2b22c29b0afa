"""What a report shows of a search: a map of where the player got to, and the source line of each fault."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Self

from playproof.pages.pictures import file_within

SHADES = 4
# The player is looked for only now and then, so smaller squares would leave gaps in its path.
LEAST_SQUARE = 48
# A player who keeps to one line still gets a map with some height.
WIDEST = 8
PLACE = re.compile(r"([\w@./-]+\.\w+):(\d{1,7})")
LINES_AROUND, LONGEST_LINE = 2, 200


@dataclass(frozen=True)
class PlaceMap:
    """The places of a search, for an SVG whose unit is one square."""

    box: str
    """The `viewBox`."""
    shades: dict[int, str]
    """A path of squares for each shade. The places where the player was most often have the highest."""
    width: int
    height: int
    """The extent of the places, in the game's pixels."""

    @classmethod
    def of(cls, places: Sequence[tuple[int, int, int]]) -> Self | None:
        if len(places) < 2:
            return None
        xs, ys, _ = zip(*places, strict=True)
        size, left, top = max(math.gcd(*xs, *ys), LEAST_SQUARE), min(xs), min(ys)
        visits = Counter[tuple[int, int]]()
        for x, y, count in places:
            visits[(x - left) // size, (y - top) // size] += count
        across, down, most = (max(xs) - left) // size + 1, (max(ys) - top) // size + 1, max(visits.values())
        wide, tall = max(across, down) + 2, max(down, across // WIDEST) + 2

        def shade(square: tuple[int, int]) -> int:
            return math.ceil(SHADES * math.log1p(visits[square]) / math.log1p(most))

        shades = {
            level: "".join(f"M{x} {y}h1v1h-1z" for x, y in alike)
            for level, alike in groupby(sorted(visits, key=shade), shade)
        }
        return cls(f"{(across - wide) / 2} {(down - tall) / 2} {wide} {tall}", shades, across * size, down * size)


@dataclass(frozen=True)
class SourceLines:
    """The lines of a game's file round one that a verdict names."""

    file: str
    line: int
    lines: dict[int, str]

    @classmethod
    def named_in(cls, detail: str, game: Path) -> Self | None:
        """None unless the run keeps that file, and it is not minified."""
        for name, number in PLACE.findall(detail):
            if file := file_within(game, name):
                line, numbered = int(number), enumerate(file.read_text("utf-8", errors="replace").split("\n"), 1)
                lines = {each: text for each, text in numbered if abs(each - line) <= LINES_AROUND}
                if line in lines and max(map(len, lines.values())) <= LONGEST_LINE:
                    return cls(name, line, lines)
        return None
