"""`playproof runs`."""

from playproof.cli import options


def runs(runs: options.Runs = None, as_json: options.Json = False) -> None:
    """List the stored runs, oldest first."""
    from rich.console import Console
    from rich.table import Column, Table

    from playproof.cli.output import plain, print_json, say
    from playproof.config.settings import load_settings
    from playproof.runs.listing import list_runs
    from playproof.runs.records import score_text

    folder = load_settings(runs=runs).runs
    rows, problems = list_runs(folder)
    for problem in problems:
        say(f"warning: {problem}", stderr=True)
    if as_json:
        print_json(rows)
    elif not rows:
        say(f"No runs in {folder}. `playproof demo` makes two.")
    else:
        headings = ("status", "score", "entrant", "era")
        table = Table(Column("run", no_wrap=True), *(Column(name, overflow="fold") for name in headings), box=None)
        for row in rows:
            score = "" if row.score is None else f"{score_text(row.score, row.score_max)} {row.note or ''}"
            table.add_row(*map(plain, (row.id, row.status, score, row.entrant or "", row.era or "")))
        console = Console()
        Console(width=console.width if console.is_terminal else 1000).print(table)
