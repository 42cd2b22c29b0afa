"""The score of each entrant of a sweep on each season that it has played."""

from collections.abc import Iterable
from pathlib import Path

from playproof.results.leaderboard.tables import Mean
from playproof.results.reading import read_results
from playproof.runs.records import Record
from playproof.sweep.progress import JobLine, JobStatus


class SeasonScore(Record):
    """A row of a season's table, made from the sweep's own runs."""

    title: str
    entrant: str
    score: Mean

    def __str__(self) -> str:
        mean = self.score
        interval = "no interval yet" if mean.low is None else f"95% interval {mean.low:.1f} to {mean.high:.1f}"
        return f"{self.title}: {self.entrant} scores {mean.mean:.1f} ({interval})."


def season_scores(runs: Path, lines: Iterable[JobLine]) -> list[SeasonScore]:
    """There are none until every job is done, since the jobs that are missing may be the hard ones."""
    lines = list(lines)
    if any(line.status is not JobStatus.DONE for line in lines):
        return []
    board = read_results(runs, [str(line.run) for line in lines]).board("leading")
    return [
        SeasonScore(
            title=", ".join(filter(None, [table.title, table.conditions])), entrant=row.entrant.name, score=row.score
        )
        for table in board.tables
        if table.era.facts.get("season")
        for row in table.rows
        if row.score and not row.lacks
    ]
