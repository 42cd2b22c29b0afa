"""The `playproof` program. Each command imports what it needs when it runs, so that `--help` is quick."""

import errno
import os
import signal
import sys
from typing import Annotated, Any, NoReturn

import typer
from typer.core import TyperGroup

from playproof.cli.build import build
from playproof.cli.check import check
from playproof.cli.decisions import decisions
from playproof.cli.demo import demo
from playproof.cli.doctor import doctor
from playproof.cli.export import export
from playproof.cli.family import family
from playproof.cli.judge import grade, judge
from playproof.cli.leaderboard import leaderboard
from playproof.cli.marathon import marathon
from playproof.cli.mcp import mcp
from playproof.cli.play import levels, play
from playproof.cli.record import record
from playproof.cli.requirements import requirements
from playproof.cli.resume import resume, tell
from playproof.cli.runs import runs
from playproof.cli.sweep import sweep
from playproof.cli.tasks import tasks
from playproof.cli.trust import trust
from playproof.cli.verify import rescore, verify
from playproof.cli.view import serve, view
from playproof.errors import HarnessError, PlayproofError


class Commands(TyperGroup):
    """Playproof's commands, each of which says how to go on when Ctrl-C stops it."""

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt as interrupt:
            from playproof.cli.output import say
            from playproof.config.commands import same_command

            # Work that can be taken up again says how, in notes on the exception.
            advice = getattr(interrupt, "__notes__", [f"To begin again, run: {same_command()}"])
            say(" ".join(["Stopped.", *advice]), stderr=True)
            raise


app = typer.Typer(cls=Commands, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"playproof {version('playproof')}")
        raise typer.Exit


@app.callback()
def playproof(
    version: Annotated[
        bool, typer.Option("--version", is_eager=True, callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Has models build games and play them, and scores both by real play."""


for command in (
    *(demo, doctor, check, record, requirements, tasks, build, tell, judge, grade, serve),
    *(levels, play),
    *(sweep, runs, leaderboard, view, export, verify, resume, rescore, trust, mcp),
):
    app.command()(command)
app.add_typer(marathon, name="marathon")
app.add_typer(family, name="family")
app.add_typer(decisions, name="decisions")


def main() -> None:
    # Being told to stop ends a run as tidily as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        app(prog_name="playproof")
    except Exception as error:
        if os.environ.get("PLAYPROOF_DEBUG"):
            raise
        _fail(error)


def _fail(error: Exception) -> NoReturn:
    from playproof.cli.output import say

    advice = getattr(error, "__notes__", [])
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        error = HarnessError(f"{error}. What was recorded before is kept. Make room, and try again.")
    if not isinstance(error, PlayproofError):
        error = HarnessError(f"{type(error).__name__}: {error}. Set PLAYPROOF_DEBUG=1 to see where it happened.")
    say("\n".join([f"error: {error}", *advice]), stderr=True)
    sys.exit(error.exit_code)
