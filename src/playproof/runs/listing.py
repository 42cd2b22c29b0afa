"""Finds the runs in a folder."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Self

from playproof.errors import UsageError
from playproof.runs.folder import EVENTS, HEADER, SCORES, Run, read_header
from playproof.runs.records import ProofCount, Record, RunStatus, Score

# Runs may be sorted into folders, such as one for each person's bundle.
DEPTH = 3
# Where a sweep keeps its runs until they end.
SWEEPS = ".sweeps"


@dataclass(frozen=True, slots=True)
class Stored:
    """A run with its scores, which is all that a table needs of it."""

    name: str
    """Its path within the runs folder, which for most is their id."""
    run: Run
    scores: list[Score]

    @property
    def score(self) -> Score | None:
        return self.scores[-1] if self.scores else None

    def standing_scores(self) -> list[Score]:
        """The last of each metric in each era."""
        if len(self.scores) < 2:
            return self.scores
        return list({(score.metric, score.era.id): score for score in self.scores}.values())


class RunSummary(Record):
    """A run at a glance, with its latest score."""

    run: Path
    id: str
    kind: str
    subject: str
    created: datetime
    status: RunStatus
    requirements: ProofCount | None
    score: float | None
    score_max: float | None
    note: str | None
    era: str | None
    entrant: str | None

    @classmethod
    def of(cls, stored: Stored) -> Self:
        run, score = stored.run, stored.score
        status = run.ending().status
        return cls(
            run=run.path,
            id=run.id,
            kind=run.header.kind,
            subject=run.header.subject,
            created=run.header.created,
            status=RunStatus.INCOMPLETE if status is RunStatus.FINISHED and score and score.incomplete else status,
            requirements=score.requirements if score else None,
            score=score.value if score else None,
            score_max=score.value_max if score else None,
            note=score.note if score else None,
            era=f"{score.era.name} {score.era.id}" if score else None,
            entrant=score.entrant.name if score else None,
        )


def read_runs(runs: Path, names: Sequence[str] = ()) -> tuple[list[Stored], list[str]]:
    """The runs named, or else all of them, oldest first; and a message for each one that would not open."""
    if names:
        named = {run.path: run for run in (find_run(name, runs) for name in names)}
        losses = [loss for run in named.values() if (loss := run.lost_scores())]
        return _each_once([Stored(run.id, run, run.scores()) for run in named.values()], losses)
    if runs.is_file():
        raise UsageError(f"{runs} is a file. Give --runs the folder that holds your runs.")
    root = runs.resolve()
    if (root / HEADER).is_file():
        return read_runs(root.parent, [str(root)])
    if root.is_dir() and not os.access(root, os.R_OK | os.X_OK):
        raise UsageError(f"You may not read {runs}. Change its permissions, or give another folder with --runs.")
    found, problems = [], []
    for name, path in _folders(root):
        try:
            run = Run(path, read_header(path))
            found.append(Stored(name, run, run.scores(lines := run.score_lines())))
            if loss := run.lost_scores(lines):
                problems.append(loss)
        except (UsageError, OSError) as error:
            problems.append(str(error))
    return _each_once(found, problems)


def list_runs(runs: Path) -> tuple[list[RunSummary], list[str]]:
    found, problems = read_runs(runs)
    rows = []
    for stored in found:
        try:
            rows.append(RunSummary.of(stored))
        except (UsageError, OSError) as error:
            problems.append(str(error))
    return rows, list(dict.fromkeys(problems))


def find_run(name: str, runs: Path) -> Run:
    """A run by its path, or by its id in `runs`."""
    places = [runs / name, Path(name)]
    found = next((place for place in places if (place / HEADER).is_file()), None)
    return Run.open(found or next((path for _, path in _folders(runs) if path.name == name), Path(name)))


def _folders(folder: Path, prefix: str = "", depth: int = DEPTH) -> Iterator[tuple[str, Path]]:
    """Those that hold any part of a run. A folder that starts with a dot holds work in progress."""
    try:
        inner = [entry for entry in os.scandir(folder) if entry.name[0] != "." and entry.is_dir()]
    except (FileNotFoundError, NotADirectoryError, PermissionError):
        return
    for entry in inner:
        path = (folder / entry.name).resolve() if entry.is_symlink() else folder / entry.name
        if any(os.access(f"{entry.path}/{part}", os.F_OK) for part in (HEADER, EVENTS, SCORES)):
            yield prefix + entry.name, path
        elif depth > 1:
            yield from _folders(path, f"{prefix}{entry.name}/", depth - 1)


def _each_once(found: list[Stored], problems: list[str]) -> tuple[list[Stored], list[str]]:
    """A bundle that was dropped in twice must not double its runs. The copy with most scores is the later one."""
    kept: dict[tuple[datetime, str], Stored] = {}
    for stored in sorted(found, key=lambda each: (-len(each.scores), len(each.name), each.name)):
        if (first := kept.setdefault((stored.run.header.created, stored.run.id), stored)) is not stored:
            problems.append(f"{stored.run.path} is a copy of {first.name}, which is counted once.")
    return sorted(kept.values(), key=lambda each: each.run.header.created), sorted(problems)
