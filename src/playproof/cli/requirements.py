"""`playproof requirements`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from playproof.cli import options


def requirements(
    prompt: Annotated[str, Argument(help="The game that is wanted.")],
    out: Annotated[Path, Option(metavar="FILE", help="Where to write them.")] = Path("requirements.md"),
    model: options.ModelName = None,
    base_url: options.BaseUrl = None,
    effort: options.Effort = None,
    runs: options.Runs = None,
    as_json: options.Json = False,
) -> None:
    """Draft a prompt's requirements into a file, to edit and give to --requirements."""
    from playproof.build.drafting import draft_to_file
    from playproof.cli.output import print_json, progress, say
    from playproof.config.settings import load_settings

    with progress() as watcher:
        drafted = draft_to_file(
            prompt, out, load_settings(runs=runs, model=model, base_url=base_url, effort=effort), watcher
        )
    if as_json:
        print_json({"file": out.resolve(), "requirements": drafted})
    else:
        say(f"Wrote {len(drafted)} requirements to {out}.")
