"""Prints tables of text."""

from collections.abc import Sequence

from rich.cells import cell_len
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from playproof.cli.output import plain

# Rich takes a millisecond to fit each row, so a longer table is left as wide as it comes.
MOST_ROWS_FITTED = 200


def print_title(title: str, *, minor: bool = False) -> None:
    Console().print(plain(title), style="italic" if minor else "bold underline", soft_wrap=True)


def print_table(
    headings: Sequence[str], rows: Sequence[Sequence[str]], title: str = "", *, minor: bool = False
) -> None:
    """Fitted to a terminal. Anywhere else each row is one line, for `grep`."""
    console = Console()
    lines = [[plain(" ".join(cell.split())) for cell in line] for line in (headings, *rows)]
    if title:
        print_title(title, minor=minor)
    if console.is_terminal and len(rows) <= MOST_ROWS_FITTED:
        table = Table(
            *(Column(heading, overflow="fold", no_wrap=heading.plain == "run") for heading in lines[0]),
            box=None,
            pad_edge=False,
        )
        for line in lines[1:]:
            table.add_row(*line)
        console.print(table)
    else:
        widths = [max(cell.cell_len for cell in column) for column in zip(*lines, strict=True)]
        console.file.writelines(_padded(line, widths) for line in lines)


def _padded(line: Sequence[Text], widths: Sequence[int]) -> str:
    cells = (cell.plain + " " * (width - cell_len(cell.plain)) for cell, width in zip(line, widths, strict=True))
    return "  ".join(cells).rstrip() + "\n"
