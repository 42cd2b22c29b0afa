"""`playproof record`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from playproof.cli import options


def record(
    game: Annotated[str, Argument(metavar="GAME", help="A folder, an HTML file or a URL.")],
    out: Annotated[Path, Option(metavar="FILE", help="Where to write the scenario.")] = Path("recorded.scenario"),
    seed: options.Seed = None,
    runs: options.Runs = None,
    as_json: options.Json = False,
) -> None:
    """Play a game yourself, and keep the play as a scenario."""
    from playproof.check.record import record_game
    from playproof.cli.output import print_json, say
    from playproof.config.settings import load_settings

    settings = load_settings(runs=runs, seed=seed)
    made = record_game(game, out, settings, lambda text: say(text, stderr=True))
    if as_json:
        print_json(made)
    else:
        say(f"Wrote {made.steps} steps, {made.seconds:.0f} s of play, to {made.scenario}.")
