"""What the kinds of run share when a score is verified, or measured again."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from playproof.runs.folder import Run
from playproof.runs.records import Score
from playproof.runs.writer import reopen_run

# The subject of the run that a rescore leaves inside the one that it scores.
RESCORED = "rescored"


class CannotReplayError(Exception):
    """A run cannot be played again here, which says nothing against its score. The message says why."""


@dataclass(frozen=True)
class NewScore:
    """What a run earns from today's scorer."""

    value: float | None
    moved: Sequence[str] = ()
    """The verdicts that have changed."""
    detail: str = ""


def miscounts(run: Run, counted: Mapping[str, float]) -> list[str]:
    """The scores of a judged run that are not what its marks add up to, which is `counted` for each metric."""
    recorded = {score.metric: score.value for score in run.scores()}
    return [
        f"its marks add up to {counted.get(metric)}, and its {metric} score is {value:g}"
        for metric, value in recorded.items()
        if counted.get(metric) != value
    ]


def add_score(run: Run, score: Score, evidence: Run | None = None) -> None:
    """Adds a score to a finished run, and moves the run that measured it inside."""
    failure = None
    with reopen_run(run) as writer:
        try:
            writer.score(score.model_copy(update={"evidence": writer.adopt(evidence)}) if evidence else score)
        except BaseException as error:
            # An error that left the block would be logged as the run's own ending.
            failure = error
    if failure:
        raise failure
