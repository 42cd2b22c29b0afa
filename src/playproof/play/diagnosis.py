"""Finds where an episode's decisions went, and where it went wrong."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

from playproof.play.assignment import Objective
from playproof.play.events import Ended, Ending, EpisodeBegan, EpisodeStep

# Two arrivals this close are at the same spot: it is two of the player's widths.
SAME_SPOT = 64
# Fewer repeats than this are ordinary backtracking.
TELLING_REPEATS = 3
# An area that took this share of a long episode is where the player was stuck.
TELLING_SHARE = 0.4
LONG_EPISODE = 20
SUCCESSES = frozenset({"arrived", "pressed", "destroyed", "drawn", "applied", "waited", "exited"})


@dataclass(frozen=True)
class AreaVisit:
    """How many decisions were taken in one area, and the first of them."""

    area: str
    decisions: int
    first: int


@dataclass(frozen=True)
class ObjectiveOutcome:
    objective: Objective
    decision: int | None
    """The one at which it was completed or failed."""


@dataclass(frozen=True)
class EpisodeFinding:
    """Something that went wrong in an episode, as a sentence for its report."""

    text: str
    decision: int
    """Where to start reading."""


@dataclass(frozen=True)
class EpisodeDiagnosis:
    stays: tuple[AreaVisit, ...]
    """The decisions taken in each area, most first."""
    outcomes: tuple[tuple[str, int], ...]
    fates: tuple[ObjectiveOutcome, ...]
    distance: int
    arrivals: int
    repeated_arrivals: tuple[int, ...]
    """The decisions that arrived at a spot where an earlier one had."""
    findings: tuple[EpisodeFinding, ...]

    @classmethod
    def of(cls, began: EpisodeBegan, steps: Sequence[EpisodeStep], ended: Ended | None) -> Self:
        areas = [began.state.area, *(step.state.area for step in steps)][: len(steps)]
        stays = tuple(AreaVisit(area, count, areas.index(area) + 1) for area, count in Counter(areas).most_common())
        arrivals = [step for step in steps if step.outcome == "arrived"]
        repeated = _repeated(arrivals)
        settled = {
            objective.id: ObjectiveOutcome(objective, step.number) for step in steps for objective in step.settled
        }
        return cls(
            stays=stays,
            outcomes=tuple(Counter(step.outcome for step in steps).most_common()),
            fates=tuple(settled.get(objective.id, ObjectiveOutcome(objective, None)) for objective in began.objectives),
            distance=round(sum(math.dist(*pair) for step in steps for leg in step.path for pair in pairwise(leg))),
            arrivals=len(arrivals),
            repeated_arrivals=repeated,
            findings=(*_endings(steps, ended), *_ruts(stays, repeated, len(arrivals)), *_retries(steps)),
        )


def _repeated(arrivals: Sequence[EpisodeStep]) -> tuple[int, ...]:
    spots: list[tuple[float, float]] = []
    repeated = []
    for step in arrivals:
        here = (step.state.x, step.state.y)
        if any(math.dist(here, spot) <= SAME_SPOT for spot in spots):
            repeated.append(step.number)
        else:
            spots.append(here)
    return tuple(repeated)


def _endings(steps: Sequence[EpisodeStep], ended: Ended | None) -> Iterator[EpisodeFinding]:
    if not ended or not steps or ended.ending is Ending.COMPLETED:
        return
    area, last = steps[-1].state.area, steps[-1].number
    if ended.ending is Ending.OUT_OF_DECISIONS:
        progress = max((step.number for step in steps if step.settled), default=0)
        since = f"The last objective fell at decision {progress}." if progress else "No objective fell."
        yield EpisodeFinding(f"The budget of {ended.decisions} ran out, in {area}. {since}", progress or last)
    else:
        yield EpisodeFinding(f"It ended in {area}. {ended.detail}", last)


def _ruts(stays: Sequence[AreaVisit], repeated: Sequence[int], arrivals: int) -> Iterator[EpisodeFinding]:
    decisions = sum(stay.decisions for stay in stays)
    if decisions >= LONG_EPISODE and (longest := stays[0]).decisions >= TELLING_SHARE * decisions:
        yield EpisodeFinding(f"{longest.decisions} of {decisions} decisions were in {longest.area}.", longest.first)
    if len(repeated) >= max(TELLING_REPEATS, TELLING_SHARE * arrivals):
        yield EpisodeFinding(f"{len(repeated)} of {arrivals} arrivals were at a spot reached before.", repeated[0])


def _retries(steps: Sequence[EpisodeStep]) -> list[EpisodeFinding]:
    failures: dict[tuple[str, str], list[int]] = {}
    for step in steps:
        if step.outcome not in SUCCESSES:
            failures.setdefault((str(step.action), step.outcome), []).append(step.number)
    worst = sorted(failures.items(), key=lambda failure: -len(failure[1]))[:3]
    return [
        EpisodeFinding(f"“{action}” came to “{outcome.replace('_', ' ')}” {len(numbers)} times.", numbers[0])
        for (action, outcome), numbers in worst
        if len(numbers) >= TELLING_REPEATS
    ]
