"""`playproof export`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from playproof.cli import options
from playproof.errors import UsageError

USUAL_NAMES = {
    "site": "site",
    "csv": "leaderboard.csv",
    "scores": "scores.csv",
    "json": "leaderboard.json",
    "markdown": "leaderboard.md",
    "atif": "trajectories",
    "bundle": "runs.zip",
    "video": "episode.webm",
}


def export(
    form: Annotated[str, Argument(metavar="FORM", help=f"One of: {', '.join(USUAL_NAMES)}.")],
    names: options.RunNames = None,
    out: Annotated[
        Path | None, Option(metavar="PATH", help="Where to write it.", show_default="a name of its own")
    ] = None,
    era: options.Era = None,
    with_missions: Annotated[
        bool, Option("--with-missions", help="In a bundle, keep each mission's source, which gives it away.")
    ] = False,
    with_families: Annotated[
        bool, Option("--with-families", help="Keep failed trials, and all that gives a private family away.")
    ] = False,
    runs: options.Runs = None,
    as_json: options.Json = False,
) -> None:
    """Write the site, a table, trajectories, a bundle of runs, or an episode's video."""
    from playproof.cli.output import print_json, say
    from playproof.config.datafiles import suggest
    from playproof.config.outputs import require_new
    from playproof.config.settings import load_settings
    from playproof.results.export import WRITERS, Export
    from playproof.results.reading import read_results

    if form not in USUAL_NAMES:
        raise UsageError(f"Nothing can be exported as '{form}'. {suggest(form, USUAL_NAMES)}")
    require_new(out := out or Path(USUAL_NAMES[form]))
    results = read_results(folder := load_settings(runs=runs).runs, names or (), era)
    if not results.runs:
        raise UsageError(f"There are no runs in {folder}. `playproof demo` makes some.")
    job = Export(results, folder, out, with_missions and form == "bundle", with_families)
    if form == "site":
        from playproof.viewer.publishing import publish

        publish(job)
    else:
        WRITERS[form](job)
    problems = [*results.problems, *job.problems]
    for problem in problems:
        say(f"warning: {problem}", stderr=True)
    if as_json:
        print_json({"path": out.resolve(), "runs": len(results.runs) - len(job.left_out), "problems": problems})
    else:
        say(f"Wrote {out}.")
