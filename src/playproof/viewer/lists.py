"""The pages of the site that list many runs. The served site and the exported one share these."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from markupsafe import Markup

from playproof.check.kept_game import KeptGame, deciding_check, kept_game
from playproof.check.results import CheckResult
from playproof.errors import UsageError
from playproof.pages.charts import Axis, ChartPoint, Series, chart
from playproof.pages.page import Page
from playproof.pages.pictures import file_within
from playproof.results.leaderboard import grids
from playproof.results.leaderboard.tables import Table, TableRow
from playproof.results.reading import Results
from playproof.runs.listing import RunSummary, Stored
from playproof.runs.records import Score
from playproof.viewer.rendering import site_page

MOST_BUILDS = 120
MOST_RUNS = 2000
MOST_CHARTED = 12


@dataclass(frozen=True)
class PlayableBuild:
    """A scored run that kept its game."""

    stored: Stored
    score: Score
    game: KeptGame

    @property
    def picture(self) -> str | None:
        """A view of play, as a path within the run."""
        check = deciding_check(self.stored.run)
        if not check:
            return None
        result = CheckResult.read(check)
        for verdict in sorted(result.checks if result else (), key=lambda verdict: verdict.id != "renders"):
            if verdict.pictures and file_within(check.path, verdict.pictures[0].path):
                return (check.path / verdict.pictures[0].path).relative_to(self.stored.run.path).as_posix()
        return None


def builds(runs: Iterable[Stored]) -> Iterator[PlayableBuild]:
    for stored in runs:
        with suppress(UsageError):
            if stored.score and (game := kept_game(stored.run)):
                yield PlayableBuild(stored, stored.score, game)


def leaderboard(results: Results) -> Page:
    return site_page("leaderboard", board=results.board(), grids=grids)


def cost(results: Results) -> Page:
    tables = [table for table in results.board().tables if any(row.seconds for row in table.rows)]
    return site_page("cost", charts=[(grids.title(table), _cost_chart(table)) for table in tables[:MOST_CHARTED]])


def _cost_chart(table: Table) -> Markup:
    """Local models cost no money, so a table with no price in it is drawn against time."""
    priced = all(row.cost is not None for row in table.rows) and any(row.cost for row in table.rows)

    def series(row: TableRow) -> Series:
        spent = (row.cost or 0) if priced else (row.seconds or 0) / 60
        return Series(row.entrant.name, [ChartPoint(spent, row.score.mean, row.score.low, row.score.high)])

    across = Axis("dollars a run" if priced else "minutes a run", low=0)
    return chart("scatter", [series(row) for row in table.rows], across, Axis("score", 0, table.out_of))


def gallery(results: Results) -> Page:
    return site_page("gallery", builds=list(islice(builds(reversed(results.runs)), MOST_BUILDS)), most=MOST_BUILDS)


def runs(results: Results) -> Page:
    rows, problems = [], list(results.problems)
    for stored in reversed(results.runs[-MOST_RUNS:]):
        try:
            rows.append((stored.name, RunSummary.of(stored)))
        except UsageError as error:
            problems.append(str(error))
    return site_page("runs", rows=rows, problems=problems, total=len(results.runs))


LISTS: dict[str, Callable[[Results], Page]] = {
    "index.html": leaderboard,
    "cost.html": cost,
    "gallery.html": gallery,
    "runs.html": runs,
}
