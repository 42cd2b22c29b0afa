"""What each page of the site shows. The served site and the exported one share these."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from markupsafe import Markup

from playproof.check.results import CheckResult
from playproof.errors import UsageError
from playproof.results.leaderboard.tables import Table, TableRow
from playproof.results.reading import Results
from playproof.results.report import grids
from playproof.results.report.charts import Axis, ChartPoint, Series, scatter_chart
from playproof.results.report.checks import KeptGame, deciding_check, kept_game
from playproof.results.report.page import page_of
from playproof.results.report.pictures import TYPES, file_within
from playproof.runs.folder import Run
from playproof.runs.listing import RunSummary, Stored
from playproof.runs.records import Score

Page = tuple[str, dict[str, object]]
"""A template, and what it shows."""
MOST_BUILDS = 120
MOST_RUNS = 2000
MOST_CHARTED = 12


@dataclass(frozen=True)
class Build:
    stored: Stored
    score: Score
    game: KeptGame

    @property
    def picture(self) -> str | None:
        """A view of play, as a path within the run."""
        check = deciding_check(self.stored.run)
        result = CheckResult.read(check) if check else None
        for verdict in sorted(result.checks if result else (), key=lambda verdict: verdict.id != "renders"):
            if check and verdict.pictures and file_within(check.path, verdict.pictures[0].path):
                return (check.path / verdict.pictures[0].path).relative_to(self.stored.run.path).as_posix()
        return None


def builds(runs: Iterable[Stored]) -> Iterator[Build]:
    for stored in runs:
        with suppress(UsageError):
            if stored.score and stored.run.header.kind != "play" and (game := kept_game(stored.run)):
                yield Build(stored, stored.score, game)


def leaderboard(results: Results) -> Page:
    return "leaderboard.html.jinja", {"board": results.board(), "grids": grids}


def cost(results: Results) -> Page:
    tables = [table for table in results.board().tables if any(row.seconds for row in table.rows)]
    return "cost.html.jinja", {"charts": [(grids.title(table), _cost_chart(table)) for table in tables[:MOST_CHARTED]]}


def _cost_chart(table: Table) -> Markup:
    """Local models cost no money, so a table with no price in it is drawn against time."""
    priced = all(row.cost is not None for row in table.rows) and any(row.cost for row in table.rows)

    def series(row: TableRow) -> Series:
        spent = (row.cost or 0) if priced else (row.seconds or 0) / 60
        return Series(row.entrant.name, [ChartPoint(spent, row.score.mean, row.score.low, row.score.high)])

    across = Axis("dollars a run" if priced else "minutes a run", low=0)
    return scatter_chart([series(row) for row in table.rows], across, Axis("score", 0, table.out_of))


def gallery(results: Results) -> Page:
    latest = zip(range(MOST_BUILDS), builds(reversed(results.runs)), strict=False)
    return "gallery.html.jinja", {"builds": [build for _, build in latest], "most": MOST_BUILDS}


def runs(results: Results) -> Page:
    rows, problems = [], list(results.problems)
    for stored in reversed(results.runs[-MOST_RUNS:]):
        try:
            rows.append((stored.name, RunSummary.of(stored)))
        except UsageError as error:
            problems.append(str(error))
    return "runs.html.jinja", {"rows": rows, "problems": problems, "total": len(results.runs)}


LISTS: dict[str, Callable[[Results], Page]] = {
    "index.html": leaderboard,
    "cost.html": cost,
    "gallery.html": gallery,
    "runs.html": runs,
}


class Linked:
    """Gives a run's pictures as links, and keeps a list of them."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self.files: set[Path] = set()

    def embed(self, folder: Path, path: str) -> str | None:
        file = file_within(folder, path)
        if not file or file.suffix not in TYPES:
            return None
        self.files.add(file)
        return quote(Path(os.path.relpath(file, self._run.path)).as_posix())


def report(run: Run, pictures: Linked) -> Page:
    name, values = page_of(run)
    return f"{name}.html.jinja", values | {"sheet": name, "pictures": pictures}
