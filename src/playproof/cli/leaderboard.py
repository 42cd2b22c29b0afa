"""`playproof leaderboard`."""

import gc
from typing import Annotated

from typer import Option

from playproof.cli import options


def leaderboard(
    names: options.RunNames = None,
    era: options.Era = None,
    details: Annotated[bool, Option("--details", help="Add each check's pass rate and each level's score.")] = False,
    runs: options.Runs = None,
    as_json: options.Json = False,
) -> None:
    """Compare entrants: one table for each era, with intervals, ties and what is missing."""
    from playproof.cli.output import print_json, say
    from playproof.cli.tables import print_table
    from playproof.config.settings import load_settings
    from playproof.pages.wording import plural
    from playproof.results.leaderboard.grids import LEGEND, absences, grids, title
    from playproof.results.reading import read_results

    gc.disable()  # Every run stays in memory until the command ends, so the collector would walk them for nothing.
    folder = load_settings(runs=runs).runs
    board = read_results(folder, names or (), era).board()
    for problem in board.problems:
        say(f"warning: {problem}", stderr=True)
    if as_json:
        print_json(board)
        return
    for table in board.tables:
        for grid in grids(table, details=details):
            print_table(grid.headings, grid.rows, grid.title or title(table), minor=bool(grid.title))
    for grid in absences(board):
        print_table(grid.headings, grid.rows, grid.title)
    if board.running:
        say(f"Still going, and not yet counted: {plural(len(board.running), 'run')}.")
    say(LEGEND if board.tables else f"No scores in {folder}. `playproof demo` makes some.")
