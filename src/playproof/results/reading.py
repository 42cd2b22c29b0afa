"""Reads the runs that a table or an export is about."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from playproof.errors import UsageError
from playproof.results.leaderboard.board import Only, make_board
from playproof.results.leaderboard.tables import Board
from playproof.results.leaderboard.votes import Vote, read_votes
from playproof.runs.listing import Stored, read_runs
from playproof.runs.records import Score

MOST_ERAS_NAMED = 12


@dataclass(frozen=True)
class Results:
    """Stored runs, the votes on them, and a message for each that could not be read."""

    runs: list[Stored]
    votes: list[Vote]
    problems: list[str]

    def board(self, only: Only = None) -> Board:
        return make_board(self.runs, self.votes, self.problems, only)


def read_results(folder: Path, names: Sequence[str] = (), era: str | None = None) -> Results:
    """The runs named, or else all. `era` is the start of an era's id, or part of its name."""
    runs, problems = read_runs(folder, names)
    votes, spoilt = read_votes(folder)
    return Results(_of_era(runs, era) if era else runs, votes, problems + spoilt)


def _of_era(runs: list[Stored], wanted: str) -> list[Stored]:
    """With the grades of those runs, and the runs that have no score and so no era."""

    def fits(score: Score) -> bool:
        return any(era.id.startswith(wanted) or wanted.lower() in era.name.lower() for era in score.eras)

    chosen = {stored.run.id for stored in runs if any(map(fits, stored.scores))}
    if not chosen:
        eras = sorted(
            {f"{era.id} ({era.name})" for stored in runs for score in stored.scores for era in score.eras[:1]}
        )
        known = f"There are {', '.join(eras[:MOST_ERAS_NAMED])}." if eras else "No run has a score."
        raise UsageError(f"No era is called '{wanted}'. {known}")
    kept = []
    for stored in runs:
        scores = [score for score in stored.scores if fits(score) or score.about in chosen]
        if scores or not stored.scores:
            kept.append(replace(stored, scores=scores))
    return kept
