"""`playproof serve`."""

from typing import Annotated

from typer import Argument, Option

from playproof.cli import options

AllowHosts = Annotated[
    list[str] | None, Option("--allow-host", metavar="HOST[:PORT]", help="Let the game reach this host.")
]


def serve(
    run: Annotated[str, Argument(metavar="RUN", help="A run's id or folder.")],
    port: Annotated[int, Option("--port", min=0, max=65535, help="0 takes any free port.")] = 0,
    open_browser: Annotated[bool, Option("--open/--no-open", help="Open the game in your browser.")] = True,
    allow_host: AllowHosts = None,
    runs: options.Runs = None,
    as_json: options.Json = False,
) -> None:
    """Play a run's game yourself. It is served on this machine, with no network, until Ctrl-C."""
    import sys
    import time
    import webbrowser
    from contextlib import suppress

    from playproof.cli.output import print_json, say
    from playproof.config.settings import load_settings
    from playproof.runs.listing import find_run
    from playproof.viewer.serve_game import serve_game

    found = find_run(run, load_settings(runs=runs).runs)
    with serve_game(found, port, allow_host or ()) as url, suppress(KeyboardInterrupt):
        if as_json:
            print_json({"run": found.path, "url": url})
        else:
            say(f"Serving {url} until Ctrl-C.")
        sys.stdout.flush()
        if open_browser:
            webbrowser.open(url)
        while True:
            time.sleep(60)
