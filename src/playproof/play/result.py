"""What `play` reports of an episode."""

from pathlib import Path
from typing import Self

from playproof.models.spending import Spending
from playproof.play.assignment import Objective
from playproof.play.events import CapReached, Ended, Ending, EpisodeBegan
from playproof.play.request import PlayRequest
from playproof.runs.folder import Run
from playproof.runs.records import Record


class PlayResult(Record):
    run: Path
    level: str
    seed: int
    score: float | None
    """None if the cap on cost stopped it."""
    completed: bool
    ending: Ending
    detail: str
    decisions: int
    budget: int
    game_seconds: float
    objectives: tuple[Objective, ...]
    cost: float | None
    """US dollars. None where a price is not known."""
    report: Path

    @classmethod
    def read(cls, run: Run, report: Path) -> Self:
        kinds: tuple[type[Ended | CapReached], ...] = (Ended, CapReached)
        began, ended = run.events(EpisodeBegan)[0], run.events(*kinds)[-1]
        ending = ended.ending if isinstance(ended, Ended) else Ending.COST_LIMIT
        cost = Spending.of_runs(run).cost
        return cls(
            run=run.path,
            level=began.level,
            seed=PlayRequest.read(run).seed,
            score=run.scores()[-1].value if run.scores() else None,
            completed=ending is Ending.COMPLETED,
            ending=ending,
            detail=ended.detail,
            decisions=ended.decisions,
            budget=began.budget,
            game_seconds=ended.game_seconds,
            objectives=ended.objectives,
            cost=None if cost is None else round(cost, 6),
            report=report,
        )
