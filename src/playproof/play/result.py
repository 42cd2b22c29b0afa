"""What `play` reports of a finished episode."""

from pathlib import Path
from typing import Self

from playproof.play.assignment import Objective
from playproof.play.events import Began, Ended, Ending
from playproof.runs.folder import Run
from playproof.runs.records import Record


class PlayResult(Record):
    run: Path
    level: str
    seed: int
    score: float
    completed: bool
    ending: Ending
    detail: str
    decisions: int
    budget: int
    game_seconds: float
    objectives: tuple[Objective, ...]
    report: Path

    @classmethod
    def read(cls, run: Run, report: Path) -> Self:
        began, ended, score = run.events(Began)[0], run.events(Ended)[-1], run.scores()[-1]
        return cls(
            run=run.path,
            level=began.level,
            seed=score.seed,
            score=score.value,
            completed=ended.ending is Ending.COMPLETED,
            ending=ended.ending,
            detail=ended.detail,
            decisions=ended.decisions,
            budget=began.budget,
            game_seconds=ended.game_seconds,
            objectives=ended.objectives,
            report=report,
        )
