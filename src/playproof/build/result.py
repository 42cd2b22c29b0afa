"""What `build --json` prints."""

from pathlib import Path
from typing import Self

from playproof.build.ending import outcome_of
from playproof.build.events import BuildEnding
from playproof.build.request import current_request
from playproof.build.statistics import Statistics, build_statistics
from playproof.check.results import CheckResult, Milestone, Status
from playproof.proofs.status import RequirementStatus, requirement_statuses
from playproof.runs.folder import Run
from playproof.runs.records import ProofCount, Record


class CheckLine(Record):
    id: str
    status: Status
    detail: str


class BuildResult(Record):
    run: Path
    status: BuildEnding
    proved: ProofCount | None
    """None where there are no requirements."""
    requirements: tuple[RequirementStatus, ...]
    """Beside the score, and no part of it."""
    workspace: Path
    score: float
    score_max: float
    checks: tuple[CheckLine, ...]
    milestones: tuple[Milestone, ...] = ()
    """Their files are relative to `check`."""
    check: Path | None = None
    """The run of the check that gave the score."""
    report: Path
    statistics: Statistics

    @classmethod
    def read(cls, run: Run, report: Path) -> Self:
        """The result of a build that got to its end."""
        score, outcome = run.scores()[-1], outcome_of(run)
        assert outcome
        check = CheckResult.read(Run.open(run.path / score.evidence)) if score.evidence else None
        return cls(
            run=run.path,
            status=outcome,
            proved=score.requirements,
            workspace=current_request(run).workspace(run),
            score=score.value,
            score_max=score.value_max,
            checks=tuple(CheckLine(**dict(verdict)) for verdict in (check.checks if check else ())),
            milestones=check.milestones if check else (),
            check=run.path / score.evidence if score.evidence else None,
            requirements=requirement_statuses(run),
            report=report,
            statistics=build_statistics(run),
        )
