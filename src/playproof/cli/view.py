"""`playproof view` and `playproof serve`."""

import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from playproof.cli import options


def view(
    run: Annotated[str | None, Argument(metavar="[RUN]", help="Open this run's page first.")] = None,
    port: options.Port = 0,
    open_browser: Annotated[bool, Option("--open/--no-open", help="Open the site in your browser.")] = True,
    runs: options.Runs = None,
    as_json: options.Json = False,
) -> None:
    """Browse the leaderboard, play the builds and follow runs. The site is served on this machine until Ctrl-C."""
    from urllib.parse import quote

    from playproof.config.settings import load_settings
    from playproof.runs.listing import find_run

    folder, path = load_settings(runs=runs).runs.resolve(), "/"
    if run:
        found = find_run(run, folder).path
        folder = folder if found.is_relative_to(folder) else found.parent
        path = f"/runs/{quote(found.relative_to(folder).as_posix())}/report.html"
    show_site(folder, path, port=port, open_browser=open_browser, as_json=as_json)


def serve(
    run: Annotated[str, Argument(metavar="RUN", help="A run's id or folder.")],
    port: options.Port = 0,
    open_browser: Annotated[bool, Option("--open/--no-open", help="Open the game in your browser.")] = True,
    allow_host: options.AllowHosts = None,
    runs: options.Runs = None,
    as_json: options.Json = False,
) -> None:
    """Play a run's game yourself. It is served on this machine, with no network, until Ctrl-C."""
    from playproof.config.settings import load_settings
    from playproof.runs.listing import find_run
    from playproof.viewer.serve_game import serve_game

    found = find_run(run, load_settings(runs=runs).runs)
    with serve_game(found, port, allow_host or ()) as url:
        _wait_for_ctrl_c(url, {"run": found.path}, open_browser=open_browser, as_json=as_json)


def show_site(runs: Path, path: str, *, port: int, open_browser: bool, as_json: bool) -> None:
    from playproof.config.settings import load_settings
    from playproof.viewer.app import serving

    with serving(runs, load_settings().cache, port) as address:
        _wait_for_ctrl_c(address + path, {}, open_browser=open_browser, as_json=as_json)


def _wait_for_ctrl_c(url: str, more: dict[str, object], *, open_browser: bool, as_json: bool) -> None:
    """Says where a page is served, and waits. `more` is printed with the address in JSON."""
    import webbrowser

    from playproof.cli.output import print_json, say

    with suppress(KeyboardInterrupt):
        if as_json:
            print_json(more | {"url": url})
        else:
            say(f"Serving {url} until Ctrl-C.")
        sys.stdout.flush()
        if open_browser:
            webbrowser.open(url)
        while True:
            time.sleep(60)
