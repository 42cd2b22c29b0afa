"""Counts the search's work, so that its budget gives the same search on any machine."""

from collections.abc import Mapping

# What each unit of work costs, in milliseconds of one core of a current server. `benchmarks.gameplay` shows the fit.
COSTS = {
    "frames": 0.04,
    "scenes": 0.15,
    "draws": 0.001,
    "sparedDraws": 0.0001,
    "paintedDraws": 0.002,
    "graphicsCalls": 0.005,
    "spritesRead": 0.008,
    "markupReads": 0.6,
    "orders": 4,
    "loads": 110,
    "scriptsLoaded": 40,
    "graphicsContexts": 350,
    "functionsCovered": 0.08,
    "assemblyFrames": 0.6,
}


class Work:
    """The units of work done so far."""

    def __init__(self) -> None:
        self.counts = dict.fromkeys(COSTS, 0.0)

    def add(self, counts: Mapping[str, float]) -> None:
        for unit, count in counts.items():
            self.counts[unit] += count

    @property
    def seconds(self) -> float:
        """How long that takes on one core of a current server."""
        return sum(COSTS[unit] * count for unit, count in self.counts.items()) / 1000
