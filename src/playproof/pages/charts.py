"""Charts as inline SVG that needs no script and no style, and takes its ink from the page, light or dark."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Self

from markupsafe import Markup

from playproof.pages.page import Page

# The plot's edges, in a drawing that is small enough for its lettering to be read when a phone shrinks it.
LEFT, RIGHT, TOP, BOTTOM = 54, 420, 14, 212
MOST_TICKS = 7
# Whole numbers are short, so more of them fit.
MOST_WHOLE_TICKS = 16
# The room between the outermost points and an end of an axis that was not given, as a share of its length.
MARGIN = 0.05
# How much of the room between two whole numbers the bars at one of them take.
BARS_WIDTH = 0.8


@dataclass(frozen=True)
class ChartPoint:
    """One value of a series."""

    x: float
    y: float
    low: float | None = None
    high: float | None = None
    """With `low`, the interval round `y`."""
    label: str = ""
    """Shown when the pointer rests on the point."""


@dataclass(frozen=True)
class Series:
    """The points that have one colour and one entry in the legend."""

    name: str
    points: Sequence[ChartPoint]


@dataclass(frozen=True)
class Axis:
    """What an axis is called, and where it ends. An end that is not given is fitted to the points."""

    label: str
    low: float | None = None
    high: float | None = None
    whole: bool = False
    """Whether ticks fall on whole numbers only."""


@dataclass(frozen=True)
class _FittedAxis:
    """An axis with both of its ends known, and their places in the drawing."""

    axis: Axis
    low: float
    high: float
    start: float
    end: float

    @classmethod
    def of(cls, axis: Axis, values: Sequence[float], start: float, end: float) -> Self:
        given = [value for value in (axis.low, axis.high) if value is not None]
        least, most = min([*values, *given], default=0), max([*values, *given], default=0)
        margin = MARGIN * (most - least) or 1
        low = least - margin if axis.low is None else axis.low
        high = most + margin if axis.high is None else axis.high
        return cls(axis, low, high, start, end)

    def place(self, value: float) -> float:
        return round(self.start + (self.end - self.start) * (value - self.low) / (self.high - self.low), 1)

    @property
    def ticks(self) -> list[float]:
        return round_ticks(self.low, self.high, whole=self.axis.whole)


def round_ticks(low: float, high: float, *, whole: bool = False) -> list[float]:
    """The multiples of the least round step that gives few enough of them."""
    least_step = max((high - low) / MOST_WHOLE_TICKS, 1) if whole else (high - low) / MOST_TICKS
    power = 10.0 ** math.floor(math.log10(least_step))
    step = next(digit * power for digit in (1, 2, 5, 10) if digit * power >= least_step)
    first, last = math.ceil(round(low / step, 9)), math.floor(round(high / step, 9))
    return [number * step for number in range(first, last + 1)]


def chart(form: Literal["line", "scatter", "bar"], series: Sequence[Series], x: Axis, y: Axis) -> Markup:
    """Bars stand side by side at whole values of `x`. A scatter numbers its series, since colours run out."""
    points = [point for each in series for point in each.points]
    xs = [point.x for point in points]
    ys = [value for point in points for value in (point.y, point.low, point.high) if value is not None]
    if form == "bar":
        xs = [value + side * BARS_WIDTH / 2 for value in xs for side in (-1, 1)]
        ys.append(0)
    values: dict[str, object] = {"form": form, "series": series, "bars_width": BARS_WIDTH}
    values |= {"x": _FittedAxis.of(x, xs, LEFT, RIGHT), "y": _FittedAxis.of(y, ys, BOTTOM, TOP)}
    return Markup(Page("pages/templates/chart.html.jinja", values).render())
