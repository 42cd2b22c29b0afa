"""`playproof serve`."""

from typing import Annotated

from typer import Argument, Option

from playproof.cli import options


def serve(
    run: Annotated[str, Argument(metavar="RUN", help="A run's id or folder.")],
    port: options.Port = 0,
    open_browser: Annotated[bool, Option("--open/--no-open", help="Open the game in your browser.")] = True,
    allow_host: options.AllowHosts = None,
    runs: options.Runs = None,
    as_json: options.Json = False,
) -> None:
    """Play a run's game yourself. It is served on this machine, with no network, until Ctrl-C."""
    from playproof.cli.view import wait_for_ctrl_c
    from playproof.config.settings import load_settings
    from playproof.runs.listing import find_run
    from playproof.viewer.serve_game import serve_game

    found = find_run(run, load_settings(runs=runs).runs)
    with serve_game(found, port, allow_host or ()) as url:
        wait_for_ctrl_c(url, {"run": found.path}, open_browser=open_browser, as_json=as_json)
