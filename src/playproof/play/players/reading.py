"""Reads an observation back from its text, as any outside agent would have to."""

import math
import re
from dataclasses import dataclass
from typing import Self

Spot = tuple[float, float]
POINT = r"\((-?\d+), (-?\d+)\)"
ENTRY = re.compile(rf"^ ([twp]\d+) (.+?): \d+ [NESW]+ {POINT}(.*)$", re.MULTILINE)
BEARINGS = ("east", "north-east", "north", "north-west", "west", "south-west", "south", "south-east")


@dataclass(frozen=True)
class ListedLine:
    """One listed line."""

    id: str
    name: str
    at: Spot
    notes: str

    @property
    def sort(self) -> str:
        return self.id[0]

    @property
    def to(self) -> str | None:
        return find(r"; to ([^;,]+)", self.notes)

    @property
    def barred(self) -> bool:
        return "; locked" in self.notes or "; blocked" in self.notes


@dataclass(frozen=True)
class ParsedObservation:
    text: str
    last: str
    """How the last action went."""
    at: Spot
    health: int
    area: str
    entries: tuple[ListedLine, ...]
    orders: tuple[str, ...]
    """The objectives that are still open."""

    @classmethod
    def of(cls, text: str) -> Self:
        listed = ENTRY.findall(text)
        at = re.search(rf"^You: at {POINT}", text, re.MULTILINE)
        return cls(
            text=text,
            last=find(r"^Last: .*?\. (.*)", text) or "",
            at=(float(at[1]), float(at[2])) if at else (0.0, 0.0),
            health=int(find(r"Health (\d+)", text) or 100),
            area=find(r"^Area: (.+?)\.(?: Areas seen|$)", text) or "",
            entries=tuple(ListedLine(id, name, (float(x), float(y)), notes) for id, name, x, y, notes in listed),
            orders=tuple(re.findall(r"^Objective \(open\): (.*)", text, re.MULTILINE)),
        )

    @property
    def goal(self) -> Spot | None:
        """Where the brief puts the exit."""
        found = re.search(rf"^Brief: .*{POINT}.* about (\d+) to the ([a-z-]+)", self.text, re.MULTILINE)
        if not found:
            return None
        angle, far = math.radians(45 * BEARINGS.index(found[4])), int(found[3])
        return int(found[1]) + far * math.cos(angle), int(found[2]) + far * math.sin(angle)


def find(pattern: str, text: str) -> str | None:
    found = re.search(pattern, text, re.MULTILINE)
    return found[1] if found else None
