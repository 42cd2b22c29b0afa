"""Lays a leaderboard out as grids of text, for a terminal and for Markdown."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from playproof.pages.wording import dollars, duration, plural
from playproof.results.leaderboard.statistics import MOST_RUNS_TO_SETTLE
from playproof.results.leaderboard.tables import Board, Mean, Measure, Pair, Table, TableRow
from playproof.results.leaderboard.titles import case_noun

LEGEND = (
    "Each interval holds the true mean at least 95 times in 100. A range of ranks leaves out only those that the data "
    "rule out, and all the ranges of a table hold together as often."
)


@dataclass(frozen=True)
class Grid:
    """A table whose cells are ready to show."""

    title: str
    headings: list[str]
    rows: list[list[str]]


def title(table: Table) -> str:
    return f"{table.title}: {table.measure_name} ({table.unit})"


def subtitle(table: Table) -> str:
    return f"Era {table.era.id}{': ' if table.conditions else ''}{table.conditions}."


def grids(table: Table, *, details: bool) -> Iterator[Grid]:
    """With `details`, also the pass rate of each check and the score of each mission."""
    names = table.names
    yield _grid("", [_cells(table, row) for row in table.ranked])
    if table.unranked:
        yield _grid("Not ranked", [_cells(table, row) for row in table.unranked])
    if table.pairs:
        pairs = [
            {
                "entrant": names[pair.first],
                "against": names[pair.second],
                "difference": _with_interval(pair.difference, "+.1f"),
                "on": f"{pair.difference.n} {'paired' if pair.paired else 'unpaired'}",
                "verdict": _verdict(pair, table),
            }
            for pair in table.pairs
        ]
        yield _grid("Head to head", pairs)
    if table.gaps:
        gaps = [
            {
                "model": gap.model,
                "metric": gap.metric,
                "one-shot floor": _with_interval(gap.floor, count=True),
                "iterated ceiling": _with_interval(gap.ceiling, count=True),
                "gap": _with_interval(gap.gap, "+.1f"),
                "ceiling by": names[gap.ceiling_entrant],
            }
            for gap in table.gaps
        ]
        yield _grid("What iterating adds", gaps)
    if details:
        yield from filter(None, [case_grid(table), *rate_grids(table)])


def case_grid(table: Table) -> Grid | None:
    noun = case_noun(table.era.facts)
    scores = [[case, *(_with_interval(row.cases.get(case), count=True) for row in table.rows)] for case in table.cases]
    return Grid(f"Scores by {noun}", [noun, *table.names.values()], scores) if scores else None


def rate_grids(table: Table) -> Iterator[Grid]:
    """The pass rate of each check, rule or objective, in a grid for each case."""
    parts, headings = table.parts, ["", *table.names.values()]
    for case in table.cases or [""]:
        start = f"{case}: " if case else ""
        rates = [
            [part.removeprefix(start), *(_with_interval(row.parts.get(part), ".0%") for row in table.rows)]
            for part in parts
            if part.startswith(start)
        ]
        if rates:
            yield Grid(f"Pass rates in {case}" if case else "Pass rates", headings, rates)


def absences(board: Board) -> Iterator[Grid]:
    if board.missing:
        names = {id: name for table in board.tables for id, name in table.names.items()}
        rows = [
            {
                "run": each.run,
                "status": each.status.value,
                "missing from": names.get(each.entrant or "", "no row"),
                "cause": each.detail[:200],
            }
            for each in board.missing
        ]
        yield _grid("Runs that ended with no score", rows)


def markdown(board: Board) -> str:
    blocks = ["# Leaderboard", LEGEND]
    for table in board.tables:
        blocks += [f"## {_escaped(title(table))}", _escaped(f"{subtitle(table)} {table.finding}")]
        for grid in grids(table, details=True):
            blocks += _markdown(grid, "###")
    for grid in absences(board):
        blocks += _markdown(grid, "##")
    return "\n\n".join(blocks) + "\n"


def _cells(table: Table, row: TableRow) -> dict[str, str]:
    score, tiers = row.score, table.tiers if len(table.tiers) > 1 else []
    ceiling = f" (up to {row.score_max:.1f})" if score and row.score_max != score.mean else ""
    return {
        "rank": "" if row.lacks else row.ranks,
        "entrant": row.entrant.name,
        "n": str(score.n) if score else "",
        "rating" if table.measure is Measure.VOTES else "mean": f"{score.mean:.1f}{ceiling}" if score else "",
        "95% interval": _interval(score) if score else "",
        **{f"tier {tier}": f"{row.tiers[tier].mean:.1f}" if tier in row.tiers else "" for tier in tiers},
        "proved": f"{row.requirements.proved} of {row.requirements.total}" if row.requirements else "",
        "incomplete": plural(row.incomplete, "run") if row.incomplete else "",
        "missing": _missing(row),
        **{each.name: _with_interval(row.grades.get(each.id)) for each in table.gradings},
        "votes won": _with_interval(row.votes, ".0%", count=True),
        "cost": "" if row.seconds is None else dollars(row.cost),
        "time": "" if row.seconds is None else duration(row.seconds),
        "lacks": row.lacks,
    }


def _missing(row: TableRow) -> str:
    if row.score_if_missing_were_zero is None:
        return str(row.missing or "")
    return f"{row.missing} (as zeros: {row.score_if_missing_were_zero:.1f})"


def _grid(name: str, rows: list[dict[str, str]]) -> Grid:
    """A grid without the columns that are empty."""
    headings = [heading for heading in next(iter(rows), ()) if any(row[heading] for row in rows)]
    return Grid(name, headings, [[row[heading] for heading in headings] for row in rows])


def _markdown(grid: Grid, level: str) -> list[str]:
    if not grid.rows:
        return []
    lines = [map(_escaped, grid.headings), ["---"] * len(grid.headings), *(map(_escaped, row) for row in grid.rows)]
    table = "\n".join(f"| {' | '.join(line)} |" for line in lines)
    return [f"{level} {grid.title}", table] if grid.title else [table]


def _escaped(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|~&#!$]", r"\\\g<0>", " ".join(text.split()))


def _interval(mean: Mean, form: str = ".1f") -> str:
    return "" if mean.low is None or mean.high is None else f"{mean.low:{form}} to {mean.high:{form}}"


def _with_interval(mean: Mean | None, form: str = ".1f", *, count: bool = False) -> str:
    if mean is None:
        return ""
    notes = ", ".join(filter(None, [_interval(mean, form), f"n={mean.n}" if count else ""]))
    return f"{mean.mean:{form}}" + (f" ({notes})" if notes else "")


def _verdict(pair: Pair, table: Table) -> str:
    if pair.verdict == "better":
        return "better"
    if table.measure is Measure.VOTES:
        return "tie: more votes, on more builds, may settle it"
    if pair.difference.low is None:
        return "too few runs to tell"
    if pair.more_runs:
        return f"tie: about {plural(pair.more_runs, 'more run')} each should settle it"
    if pair.difference.mean == 0:
        return "tie: no difference so far"
    return f"tie: over {MOST_RUNS_TO_SETTLE:,} more runs each to settle it"
