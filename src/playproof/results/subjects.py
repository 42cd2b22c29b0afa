"""Finds the game that a user names to be judged or graded: a folder, a page or a URL, or a run of any kind."""

from pathlib import Path

from playproof.errors import UsageError
from playproof.judge.request import KIND as JUDGE
from playproof.judge.subject import Subject, subject_at, subject_of_run
from playproof.kinds import kind_of
from playproof.runs.folder import HEADER, Run
from playproof.runs.listing import find_run


def find_subject(given: str, runs: Path) -> Subject:
    run = _named_run(given, runs)
    return subject_of_run(kind_of(run), run) if run else subject_at(given)


def find_graded(given: str, runs: Path) -> Run | Subject:
    """The judge run that is named, which takes a person's grade itself, or else the game."""
    run = _named_run(given, runs)
    return run if run and run.header.kind == JUDGE else find_subject(given, runs)


def _named_run(given: str, runs: Path) -> Run | None:
    if "://" in given or (Path(given).exists() and not Path(given, HEADER).is_file()):
        return None
    try:
        return find_run(given, runs)
    except UsageError:
        if Path(given, HEADER).is_file():
            raise
        return None
