"""The report of an episode: the path on a map, where it went wrong, and every decision."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from playproof.models.recording import ModelReplied
from playproof.pages.page import Page
from playproof.play.cost_cap import stopped_by_cap
from playproof.play.diagnosis import SUCCESSES, EpisodeDiagnosis
from playproof.play.events import Decided, Ended, EpisodeBegan, EpisodeStep, MapMark
from playproof.play.request import PlayRequest
from playproof.runs.folder import Run

# About the width at which the map is shown, and the margin round it.
MAP_PIXELS = 700
MARGIN_PIXELS = 24


@dataclass(frozen=True)
class MapView:
    """The level and the path as SVG, in which y grows downwards."""

    view_box: str
    unit: float
    """The map units in about one pixel."""
    walls: str
    steps: str
    marks: Sequence[MapMark]
    legs: Sequence[str]
    """The path data of each decision."""
    stops: Sequence[tuple[int, int]]
    """Where the player stood before each decision, and at the end."""

    @classmethod
    def of(cls, began: EpisodeBegan, steps: Sequence[EpisodeStep]) -> Self:
        plan = began.plan
        stops = [(round(state.x), -round(state.y)) for state in (began.state, *(step.state for step in steps))]
        corners = [*stops, *((wall[end], -wall[end + 1]) for wall in plan.walls for end in (0, 2))]
        xs, ys = zip(*corners, strict=True)
        width, height = max(xs) - min(xs), max(ys) - min(ys)
        unit = round(max(width, height, MAP_PIXELS) / MAP_PIXELS, 2)
        margin = round(MARGIN_PIXELS * unit)
        return cls(
            view_box=f"{min(xs) - margin} {min(ys) - margin} {width + 2 * margin} {height + 2 * margin}",
            unit=unit,
            walls=_path((line[:2], line[2:]) for line in plan.walls),
            steps=_path((line[:2], line[2:]) for line in plan.steps),
            marks=[mark.model_copy(update={"y": -mark.y}) for mark in plan.marks],
            legs=[_path(step.path) for step in steps],
            stops=stops,
        )


def _path(stretches: Iterable[Sequence[tuple[int, ...]]]) -> str:
    return "".join("M" + "L".join(f"{x} {-y}" for x, y in stretch) for stretch in stretches if stretch)


def page(run: Run) -> Page:
    """A run that stopped before the engine had started has no map and no diagnosis."""
    began, ended = next(iter(run.events(EpisodeBegan)), None), next(reversed(run.events(Ended)), None)
    decisions = run.events(Decided)
    steps = [decided.step for decided in decisions]
    values: dict[str, object] = {
        "request": PlayRequest.read(run),
        "began": began,
        "decisions": decisions,
        "ended": ended,
        "capped": stopped_by_cap(run),
        "map": MapView.of(began, steps) if began else None,
        "diagnosis": EpisodeDiagnosis.of(began, steps, ended) if began else None,
        "replies": {number: event.reply.message for number, event in enumerate(run.events(ModelReplied), 1)},
        "SUCCESSES": SUCCESSES,
    }
    return Page("play/templates/page.html.jinja", values)
