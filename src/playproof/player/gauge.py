"""How far the view has turned and moved, whatever it is read from."""

import math
from dataclasses import dataclass
from typing import Protocol, TypeVar

Mark = TypeVar("Mark")


@dataclass(frozen=True)
class Rotation:
    """A turn of the view, in degrees."""

    right: float = 0.0
    up: float = 0.0

    @property
    def size(self) -> float:
        return math.hypot(self.right, self.up)

    def __str__(self) -> str:
        parts = [(self.right, "right", "left"), (self.up, "up", "down")]
        said = [f"{abs(angle):.0f}° {more if angle > 0 else less}" for angle, more, less in parts if abs(angle) >= 0.5]
        return " and ".join(said) or "not at all"


@dataclass(frozen=True)
class Offset:
    """A movement of the eye, in blocks, along the ground and from the way that the view was facing."""

    forward: float = 0.0
    right: float = 0.0
    up: float = 0.0

    @property
    def distance(self) -> float:
        """Along the ground."""
        return math.hypot(self.forward, self.right)

    @property
    def bearing(self) -> float:
        """Degrees to the right of straight ahead."""
        return math.degrees(math.atan2(self.right, self.forward))


BEARINGS = {"forward": 0.0, "right": 90.0, "back": 180.0, "left": -90.0}
# Each way of turning, as so much right and so much up.
TURNS = {"right": (1, 0), "left": (-1, 0), "up": (0, 1), "down": (0, -1)}


def wrapped(degrees: float) -> float:
    return (degrees + 180) % 360 - 180


class Gauge(Protocol[Mark]):
    """A way to measure how the view turns and moves. A `Mark` is its note of where the view was."""

    source: str
    """For evidence: "measured from ..."."""
    tolerance: float
    """The degrees by which a true direction may be misread."""

    def mark(self) -> Mark:
        """Notes where the view is now."""
        ...

    def turned(self, since: Mark) -> Rotation | None:
        """None if it cannot be told."""
        ...

    def follow(self, since: Mark, frames: int) -> list[Offset]:
        """Steps the game, and gives the path from `since`. It is empty if it cannot be told."""
        ...

    def come_to_rest(self, most_frames: int) -> bool: ...
