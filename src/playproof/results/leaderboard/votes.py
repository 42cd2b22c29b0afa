"""People's blind votes between two builds. They are kept beside the runs, since each is about two of them."""

from datetime import datetime
from enum import StrEnum
from pathlib import Path

from filelock import FileLock
from pydantic import Field, ValidationError

from playproof.runs.folder import whole_lines
from playproof.runs.records import Record
from playproof.runs.writer import append, mend

VOTES = "votes.jsonl"


class Choice(StrEnum):
    """Which of two builds a person preferred."""

    LEFT = "left"
    RIGHT = "right"
    TIE = "tie"


class Vote(Record):
    """One person's choice between two builds."""

    ballot: str
    """Names one showing of the pair, so that a form sent twice is one vote."""
    left: str
    right: str
    """Ids of runs."""
    choice: Choice
    at: datetime = Field(default_factory=lambda: datetime.now().astimezone())

    @property
    def left_share(self) -> float:
        return {Choice.LEFT: 1.0, Choice.TIE: 0.5, Choice.RIGHT: 0.0}[self.choice]


def cast(runs: Path, vote: Vote) -> None:
    with FileLock(runs / f".{VOTES}.lock"):
        (runs / VOTES).touch()
        mend(runs / VOTES)
        append(runs / VOTES, vote, durable=True)


def read_votes(runs: Path) -> tuple[list[Vote], list[str]]:
    """The first vote on each ballot, and a message for each line that cannot be read."""
    votes: dict[str, Vote] = {}
    problems = []
    for number, line in enumerate(whole_lines(runs / VOTES) if (runs / VOTES).is_file() else (), 1):
        try:
            vote = Vote.model_validate_json(line)
            votes.setdefault(vote.ballot, vote)
        except ValidationError:
            problems.append(f"{runs / VOTES}, line {number}, is damaged. Delete that line.")
    return list(votes.values()), problems
