"""`playproof runs`."""

from playproof.cli import options


def runs(runs: options.Runs = None, as_json: options.Json = False) -> None:
    """List the stored runs, oldest first."""
    from playproof.cli.output import print_json, say
    from playproof.cli.tables import print_table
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
        say(f"No runs in {folder}. `playproof demo` makes some.")
    else:
        lines = []
        for row in rows:
            score = "" if row.score is None else f"{score_text(row.score, row.score_max)} {row.note or ''}"
            if row.requirements:
                score = f"{row.requirements.proved} of {row.requirements.total} proved; checks {score}"
            lines.append((row.id, row.status, score, row.entrant or "", row.era or ""))
        print_table(("run", "status", "score", "entrant", "era"), lines)
