"""What `build --json` prints."""

from pathlib import Path
from typing import Self

from playproof.build.events import HandedOver, Outcome
from playproof.build.request import current_request
from playproof.build.statistics import Statistics, build_statistics
from playproof.checks.results import CheckResult, Status
from playproof.judges.proofs import Standing, standings
from playproof.runs.folder import Run
from playproof.runs.records import Record


class CheckLine(Record):
    id: str
    status: Status
    detail: str


class BuildResult(Record):
    run: Path
    status: Outcome
    workspace: Path
    score: float
    score_max: float
    checks: tuple[CheckLine, ...]
    requirements: tuple[Standing, ...]
    """Beside the score, and no part of it."""
    report: Path
    statistics: Statistics

    @classmethod
    def read(cls, run: Run, report: Path) -> Self:
        """Of a build that got to its end."""
        score = run.scores()[-1]
        check = CheckResult.read(Run.open(run.path / score.evidence)) if score.evidence else None
        return cls(
            run=run.path,
            status=run.events(HandedOver)[-1].outcome,
            workspace=current_request(run).workspace(run),
            score=score.value,
            score_max=score.value_max,
            checks=tuple(CheckLine(**dict(verdict)) for verdict in (check.checks if check else ())),
            requirements=standings(run),
            report=report,
            statistics=build_statistics(run),
        )
