"""`playproof trust`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from playproof.cli import options


def trust(
    name: Annotated[str, Argument(metavar="FILE|RUN", help="A playproof.toml, a sweep's file, or a run.")],
    forget: Annotated[bool, Option("--forget", help="Take the trust back.")] = False,
    runs: options.Runs = None,
    as_json: options.Json = False,
) -> None:
    """Let a file or a run use the programs, addresses and paths that it names."""
    from playproof.cli.output import print_json, say
    from playproof.config.settings import load_settings
    from playproof.results import trust as operation

    # The settings cannot be read while their own file waits to be trusted.
    folder = Path() if Path(name).expanduser().exists() else load_settings(runs=runs).runs
    if forget:
        operation.forget(name, folder)
    granted = [] if forget else [str(permission) for permission in operation.trust(name, folder)]
    if as_json:
        print_json({"name": name, "granted": granted})
    elif granted:
        say("\n  ".join([f"{name} may now use:", *granted]))
    else:
        say(f"{name} is no longer trusted." if forget else f"{name} asks for nothing that needs your trust.")
