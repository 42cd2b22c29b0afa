"""Serves the viewer on loopback."""

from contextlib import AbstractContextManager
from pathlib import Path

from playproof.errors import UsageError
from playproof.viewer.app import create_app
from playproof.viewer.loopback import on_loopback


def serving(runs: Path, cache: Path, port: int = 0) -> AbstractContextManager[str]:
    """Serves until the block ends, and gives the address, with no slash at its end. Port 0 takes any that is free."""
    if runs.is_file():
        raise UsageError(f"{runs} is a file. Give --runs the folder that holds your runs.")
    return on_loopback(create_app(runs.resolve(), cache), port)
