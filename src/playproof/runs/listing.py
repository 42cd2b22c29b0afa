"""Finds the runs in a folder."""

from datetime import datetime
from pathlib import Path

from playproof.errors import UsageError
from playproof.runs.folder import HEADER, Run
from playproof.runs.records import Record, RunStatus


class Row(Record):
    """A run at a glance, with its latest score."""

    run: Path
    id: str
    kind: str
    subject: str
    created: datetime
    status: RunStatus
    score: float | None
    score_max: float | None
    note: str | None
    era: str | None
    entrant: str | None


def list_runs(runs: Path) -> tuple[list[Row], list[str]]:
    """The runs, oldest first, and a message for each one that would not open."""
    if runs.is_file():
        raise UsageError(f"{runs} is a file. Give --runs the folder that holds your runs.")
    rows, problems = [], []
    for header in runs.glob(f"*/{HEADER}"):
        try:
            rows.append(_row(Run.open(header.parent)))
        except (UsageError, OSError) as error:
            problems.append(str(error))
    return sorted(rows, key=lambda row: row.created), problems


def find_run(name: str, runs: Path) -> Run:
    """A run by its path, or by its id in `runs`."""
    return Run.open(runs / name if (runs / name / HEADER).is_file() else Path(name))


def _row(run: Run) -> Row:
    score = next(reversed(run.scores()), None)
    return Row(
        run=run.path,
        id=run.id,
        kind=run.header.kind,
        subject=run.header.subject,
        created=run.header.created,
        status=run.ending().status,
        score=score.value if score else None,
        score_max=score.value_max if score else None,
        note=score.note if score else None,
        era=f"{score.era.name} {score.era.id}" if score else None,
        entrant=score.entrant.name if score else None,
    )
