"""`playproof resume` and `playproof tell`."""

from typing import Annotated

from typer import Argument

from playproof.cli import options

RunName = Annotated[str, Argument(metavar="RUN", help="A run's id, or its folder.")]


def resume(
    run: RunName,
    minutes: options.Minutes = None,
    max_turns: options.MaxTurns = None,
    max_cost: options.MaxCost = None,
    base_url: options.BaseUrl = None,
    max_tokens: options.MaxTokens = None,
    timeout: options.Timeout = None,
    runs: options.Runs = None,
    as_json: options.Json = False,
) -> None:
    """Go on with a run that was stopped. Limits are totals, and count what is already spent."""
    from playproof import kinds
    from playproof.cli.output import progress, show
    from playproof.config.datafiles import validate
    from playproof.config.settings import Settings, load_settings
    from playproof.runs.listing import find_run

    settings = load_settings(runs=runs, timeout=timeout)
    changes = {"minutes": minutes, "max_turns": max_turns, "max_cost": max_cost, "base_url": base_url}
    flags = validate(changes | {"max_tokens": max_tokens}, Settings, "The command line")
    found = find_run(run, settings.runs)
    with progress() as watcher:
        result = kinds.resume(found, flags, settings, watcher)
    show(kinds.kind_of(found), result, as_json=as_json)


def tell(
    run: RunName,
    message: Annotated[str, Argument(help="What the agent should know.")],
    runs: options.Runs = None,
    as_json: options.Json = False,
) -> None:
    """Send a message to a build's agent, which reads it before its next turn."""
    from playproof.build import kind as build
    from playproof.cli.output import print_json, say
    from playproof.config.settings import load_settings
    from playproof.runs.listing import find_run

    found = find_run(run, load_settings(runs=runs).runs)
    letter, running = build.tell(found, message), found.has_writer()
    if as_json:
        print_json({"run": found.path, "message": letter.id, "running": running})
    else:
        say(f"The agent will read it {'before its next turn' if running else f'at `playproof resume {found.id}`'}.")
