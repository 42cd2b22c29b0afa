"""Charts as inline SVG that needs no script and no style, and takes its ink from the page, light or dark."""

import io
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any
from warnings import catch_warnings
from xml.etree import ElementTree

from markupsafe import Markup

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Mid tones, which show on both backgrounds. Markers differ too, for those who cannot tell them apart.
COLOURS = ("#3b82f6", "#e8762c", "#1fa876", "#d6559b", "#9070e8", "#c29b12", "#1fa5c4", "#e05252", "#7d8a99")
MARKERS = {"o": "●", "s": "■", "^": "▲", "D": "◆", "v": "▼"}
# Whatever is drawn in this colour gets the page's.
INK = "#010101"
# Small enough for the lettering to be read when a phone shrinks it.
INCHES = (6.0, 3.5)
MOST_CATEGORY_LABELS = 16
LOOK: dict[Any, object] = {
    **dict.fromkeys(("text.color", "axes.labelcolor", "xtick.color", "ytick.color", "grid.color"), INK),
    **{f"axes.spines.{side}": False for side in ("top", "right", "left", "bottom")},
    **{f"{axis}tick.{size}.size": 0 for axis in "xy" for size in ("major", "minor")},
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.alpha": 0.13,
    "font.size": 11,
    "svg.fonttype": "none",
    "svg.hashsalt": "playproof",
    "text.parse_math": False,
}
# Matplotlib's settings belong to the whole process, and the viewer draws from several threads.
_DRAWING = threading.Lock()


@dataclass(frozen=True)
class ChartPoint:
    x: float
    y: float
    low: float | None = None
    high: float | None = None
    """With `low`, the interval round `y`."""
    label: str = ""
    """Shown when the pointer rests on the point."""


@dataclass(frozen=True)
class Series:
    name: str
    points: Sequence[ChartPoint]
    dashed: bool = False


@dataclass(frozen=True)
class Axis:
    label: str
    low: float | None = None
    high: float | None = None
    whole: bool = False
    """Ticks fall on whole numbers only."""
    log: bool = False


def line_chart(series: Sequence[Series], x: Axis, y: Axis) -> Markup:
    with _canvas() as axes:
        for number, line in enumerate(series):
            xs, ys = [point.x for point in line.points], [point.y for point in line.points]
            axes.plot(xs, ys, "--" if line.dashed else "-", color=_colour(number), linewidth=1.8)
        return _finish(axes, series, x, y, _mark_points(axes, series, size=5))


def scatter_chart(series: Sequence[Series], x: Axis, y: Axis) -> Markup:
    with _canvas() as axes:
        return _finish(axes, series, x, y, _mark_points(axes, series, size=8))


def bar_chart(categories: Sequence[str], series: Sequence[Series], y: Axis, x: Axis | None = None) -> Markup:
    """A point's `x` is the index of its category."""
    tips: dict[str, str] = {}
    width = 0.8 / max(len(series), 1)
    with _canvas() as axes:
        for number, bars in enumerate(series):
            for point in bars.points:
                middle = point.x - 0.4 + width * (number + 0.5)
                gid = _tip(tips, point.label or f"{bars.name}, {categories[int(point.x)]}: {point.y:g}")
                axes.bar(middle, point.y, width * 0.92, color=_colour(number), gid=gid)
                if point.low is not None and point.high is not None:
                    axes.plot([middle, middle], [point.low, point.high], color=INK, linewidth=1.2)
        axes.axhline(0, color=INK, linewidth=0.8, alpha=0.5)
        every = len(categories) // MOST_CATEGORY_LABELS + 1
        axes.set_xticks(range(0, len(categories), every), categories[::every])
        axes.xaxis.grid(False)
        return _finish(axes, series, x or Axis(""), y, tips, symbols=False)


def _colour(number: int) -> str:
    return COLOURS[number % len(COLOURS)]


def _marker(number: int) -> str:
    return list(MARKERS)[number % len(MARKERS)]


def _tip(tips: dict[str, str], text: str) -> str:
    gid = f"tip-{len(tips)}"
    tips[gid] = text
    return gid


@contextmanager
def _canvas() -> Iterator["Axes"]:
    # Most pages have no chart, and this import takes half a second.
    import matplotlib
    from matplotlib.figure import Figure

    # Its warnings are of letters missing from its own font, which the browser does not use.
    with _DRAWING, matplotlib.rc_context(LOOK), catch_warnings(action="ignore", category=UserWarning):
        yield Figure(INCHES, layout="constrained").add_subplot()


def _mark_points(axes: "Axes", series: Sequence[Series], size: float) -> dict[str, str]:
    tips: dict[str, str] = {}
    for number, each in enumerate(series):
        for point in each.points:
            if point.low is not None and point.high is not None:
                axes.plot([point.x] * 2, [point.low, point.high], "_-", color=_colour(number), alpha=0.55)
            gid = _tip(tips, point.label or f"{each.name}: {point.x:g}, {point.y:g}")
            axes.plot(point.x, point.y, _marker(number), color=_colour(number), markersize=size, gid=gid, clip_on=False)
    return tips


def _finish(
    axes: "Axes", series: Sequence[Series], x: Axis, y: Axis, tips: dict[str, str], *, symbols: bool = True
) -> Markup:
    from matplotlib.ticker import MaxNLocator, NullFormatter

    axes.set(xlabel=x.label, ylabel=y.label)
    scales = ((x, axes.xaxis, axes.set_xscale, axes.set_xlim), (y, axes.yaxis, axes.set_yscale, axes.set_ylim))
    for axis, drawn, set_scale, set_limits in scales:
        if axis.log:
            set_scale("log")
            drawn.set_major_formatter("{x:g}")
            drawn.set_minor_formatter(NullFormatter())
        if axis.whole:
            drawn.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1))
        set_limits(axis.low, axis.high)
    text = io.StringIO()
    axes.get_figure(root=True).savefig(text, format="svg", transparent=True)  # type: ignore[union-attr]
    names = ", ".join(each.name for each in series)
    svg = _inline(text.getvalue(), tips, f"{y.label} by {x.label or 'category'}: {names}")
    keys = Markup(" ").join(
        Markup('<span><svg width="16" height="12"><text y="11" fill="{}">{}</text></svg>{}&emsp;</span>').format(
            _colour(number), MARKERS[_marker(number)] if symbols else "■", each.name
        )
        for number, each in enumerate(series)
    )
    return Markup('<figure class="chart">{}<figcaption>{}</figcaption></figure>').format(svg, keys)


def _inline(document: str, tips: dict[str, str], description: str) -> Markup:
    """A report forbids `style`, so each declaration becomes the attribute of the same name."""
    svg = ElementTree.fromstring(document)
    for element in list(svg.iter()):
        element.tag = element.tag.rpartition("}")[2]
        element.attrib = {name.rpartition("}")[2]: value for name, value in element.attrib.items()}
        for declaration in filter(None, element.attrib.pop("style", "").split(";")):
            name, _, value = (part.strip() for part in declaration.partition(":"))
            if name != "font-family":
                element.set(name, value.replace(INK, "currentColor"))
        if element.tag == "g" and (tip := tips.get(element.attrib.pop("id", ""))):
            ElementTree.SubElement(element, "title").text = tip
    for unwanted in [*svg.findall("metadata"), *svg.findall("defs[style]")]:
        svg.remove(unwanted)
    svg.attrib = {"viewBox": svg.attrib["viewBox"], "width": "100%", "role": "img", "aria-label": description}
    return Markup(ElementTree.tostring(svg, encoding="unicode"))
