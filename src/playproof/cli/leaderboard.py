"""`playproof leaderboard`."""

import gc
from typing import Annotated, Literal

from typer import Option

from playproof.cli import options
from playproof.errors import UsageError

SOURCES = {
    "score": "a check, a build or an episode gives",
    "proved": "a build with requirements gives",
    "rubric": "`playproof judge RUN` gives",
    "visual": "`playproof judge RUN` gives",
    "human": "`playproof grade RUN` gives",
    "votes": "the Compare page of `playproof view` gives",
}


def leaderboard(
    names: options.RunNames = None,
    era: options.Era = None,
    by: Annotated[
        Literal["score", "proved", "rubric", "visual", "human", "votes"] | None,
        Option("--by", help="The measure to rank on.", show_default="the one that reflects each task's prompt"),
    ] = None,
    details: Annotated[bool, Option("--details", help="Add each check's pass rate and each level's score.")] = False,
    runs: options.Runs = None,
    as_json: options.Json = False,
) -> None:
    """Compare entrants: one table for each era, with intervals, ranges of ranks and what is missing."""
    from playproof.cli.output import print_json, say
    from playproof.cli.tables import print_table, print_title
    from playproof.config.settings import load_settings
    from playproof.pages.wording import plural
    from playproof.results.leaderboard.grids import LEGEND, absences, grids, subtitle, title
    from playproof.results.leaderboard.tables import Measure
    from playproof.results.reading import read_results

    gc.disable()  # Every run stays in memory until the command ends, so the collector would walk them for nothing.
    folder = load_settings(runs=runs).runs
    results = read_results(folder, names or (), era)
    board = results.board(Measure(by) if by else None if as_json else "leading")
    for problem in board.problems:
        say(f"warning: {problem}", stderr=True)
    if by and not board.tables and (measures := sorted({table.measure.value for table in results.board().tables})):
        raise UsageError(f"No run has the measure '{by}', which {SOURCES[by]}. These have {', '.join(measures)}.")
    if as_json:
        print_json(board)
        return
    for table in board.tables:
        print_title(title(table))
        say(f"{subtitle(table)}\n{table.finding}\n")
        for grid in grids(table, details=details):
            if grid.rows:
                print_table(grid.headings, grid.rows, grid.title, minor=True)
                say("")
    for grid in absences(board):
        print_table(grid.headings, grid.rows, grid.title)
        say("")
    if board.running:
        say(f"Still going, and not yet counted: {plural(len(board.running), 'run')}.")
    say(LEGEND if board.tables else f"No scores in {folder}. `playproof demo` makes some.")
