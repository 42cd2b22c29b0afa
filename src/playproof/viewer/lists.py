"""The pages of the site that list many runs. The served site and the exported one share these."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from markupsafe import Markup

from playproof.check.kept_game import KeptGame, deciding_check, kept_game
from playproof.check.report import view_of_play
from playproof.errors import UsageError
from playproof.kinds import kind_of
from playproof.marathon.ledger import Ledger
from playproof.marathon.request import KIND as MARATHON
from playproof.pages.charts import Axis, ChartPoint, Series, chart, round_ticks
from playproof.pages.page import Page
from playproof.results.leaderboard import grids
from playproof.results.leaderboard.tables import Board, Table, TableRow
from playproof.results.leaderboard.titles import era_words
from playproof.results.reading import Results
from playproof.runs.listing import RunSummary, Stored
from playproof.runs.records import Score
from playproof.viewer.rendering import site_page


@dataclass(frozen=True)
class PlayableBuild:
    """A scored run that kept its game."""

    stored: Stored
    score: Score
    game: KeptGame

    @property
    def picture(self) -> str | None:
        """A view of play, as a path within the run."""
        return view_of_play(self.stored.run, deciding_check(self.stored.run))

    @cached_property
    def prompt(self) -> str | None:
        """What was asked for. None for a game that was only checked."""
        run = self.stored.run
        if run.header.kind == MARATHON:
            return Ledger.read(run).request.build.task.prompt
        brief = kind_of(run).brief
        return brief(run).prompt if brief else None


@dataclass(frozen=True)
class ListedRun:
    """A row of the list of runs."""

    stored: Stored
    summary: RunSummary
    seed: object
    eras: dict[str, str]
    """The title of each era that it was scored in, by id."""

    @classmethod
    def of(cls, stored: Stored) -> Self:
        header = stored.run.header
        eras = {era.id: era_words(header.kind, era)[0] for score in stored.scores for era in score.eras}
        return cls(
            stored, RunSummary.of(stored), stored.score.seed if stored.score else header.settings.get("seed"), eras
        )


def builds(runs: Iterable[Stored]) -> Iterator[PlayableBuild]:
    for stored in runs:
        with suppress(UsageError):
            if stored.score and (game := kept_game(stored.run)):
                yield PlayableBuild(stored, stored.score, game)


def latest_builds(results: Results) -> list[PlayableBuild]:
    """Each entrant's latest game in each era and case."""
    entries = defaultdict(list)
    for stored in reversed(results.runs):
        if stored.score:
            entries[stored.score.era.id, stored.score.case, stored.score.entrant.id].append(stored)
    return [build for runs in entries.values() if (build := next(builds(runs), None))]


def page(name: str, results: Results) -> Page | None:
    if name in LISTS:
        return LISTS[name](results)
    return dict(_table_pages(results.board())).get(name)


def pages(results: Results) -> Iterator[tuple[str, Page]]:
    yield from ((name, make(results)) for name, make in LISTS.items())
    yield from _table_pages(results.board())


def _of_board(name: str, board: Board, **more: object) -> Page:
    functions = {"axis_ticks": round_ticks, "spending_chart": _spending_chart, "case_columns": _case_columns}
    return site_page(name, board=board, grids=grids, **functions, **more)


def _case_columns(table: Table) -> dict[str, dict[str, str]]:
    """Each case's heading, under that of its group. Tasks are grouped by their family, and headed by their tier."""
    groups: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for case in table.cases:
        group, _, heading = case.rpartition("-") if len(table.tiers) > 1 else ("", "", case)
        groups[group][case] = heading
    return groups


def _table_pages(board: Board) -> Iterator[tuple[str, Page]]:
    return ((f"table-{table.id}.html", _of_board("table", board, table=table)) for table in board.tables)


def _spending_chart(table: Table, field: str) -> Markup | None:
    """The ranked entrants against their `cost` or their `seconds`. One whose figure is not known is not drawn."""
    brief = all((row.seconds or 0) < 120 for row in table.ranked)
    time = ("seconds a run", 1) if brief else ("minutes a run", 60)
    label, unit = {"cost": ("dollars a run", 1), "seconds": time}[field]

    def series(row: TableRow) -> Series:
        spent, score = getattr(row, field), row.score
        if spent is None or score is None:
            return Series(f"{row.entrant.name} (not known)", [])
        return Series(row.entrant.name, [ChartPoint(spent / unit, score.mean, score.low, score.high)])

    if not any(getattr(row, field) for row in table.ranked):
        return None
    up = Axis(f"{table.measure_name} ({table.unit})", table.lowest, table.out_of)
    return chart("scatter", [series(row) for row in table.ranked], Axis(label, low=0), up)


def _gallery(results: Results) -> Page:
    def merit(build: PlayableBuild) -> tuple[float, float]:
        count = build.score.requirements
        return count.proved / count.total if count else 0, build.score.value

    # A season's games are grouped by task. Any other era has one group.
    tables: defaultdict[str, defaultdict[str, list[PlayableBuild]]] = defaultdict(lambda: defaultdict(list))
    for build in sorted(latest_builds(results), key=merit, reverse=True):
        tables[build.score.eras[0].id][build.score.era.id].append(build)
    groups = [sorted(eras.values(), key=lambda builds: builds[0].score.case or "") for eras in tables.values()]
    groups.sort(key=lambda tasks: -sum(map(len, tasks)))
    return site_page("gallery", groups=groups, era_words=era_words)


def _runs(results: Results) -> Page:
    rows, problems = [], list(results.problems)
    for stored in reversed(results.runs):
        try:
            rows.append(ListedRun.of(stored))
        except UsageError as error:
            problems.append(str(error))
    choices = {
        "era": {id: f"{title} ({id})" for row in rows for id, title in row.eras.items()},
        "entrant": {score.entrant.id: score.entrant.name for row in rows for score in row.stored.scores},
        "kind": {row.summary.kind: row.summary.kind for row in rows},
        "status": {row.summary.status: row.summary.status for row in rows},
    }
    return site_page("runs", rows=rows, problems=problems, choices=choices)


LISTS: dict[str, Callable[[Results], Page]] = {
    "index.html": lambda results: _of_board("leaderboard", results.board()),
    "cost.html": lambda results: _of_board("cost", results.board("leading")),
    "gallery.html": _gallery,
    "runs.html": _runs,
}
