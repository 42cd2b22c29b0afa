"""Playproof: a result counts only when real play proves it. Only the names in `__all__` are public."""

from importlib import import_module
from typing import TYPE_CHECKING

from playproof.errors import HarnessError, PlayproofError, UsageError

if TYPE_CHECKING:
    from playproof.api import (
        BuildResult,
        CheckReport,
        PlayResult,
        RunSummary,
        build_game,
        check_game,
        play_level,
        read_runs,
    )

__all__ = [
    "BuildResult",
    "CheckReport",
    "HarnessError",
    "PlayResult",
    "PlayproofError",
    "RunSummary",
    "UsageError",
    "build_game",
    "check_game",
    "play_level",
    "read_runs",
]


def __getattr__(name: str) -> object:
    """The rest is imported on first use, so that the command starts quickly."""
    if name not in __all__:
        raise AttributeError(f"module 'playproof' has no attribute '{name}'")
    return getattr(import_module("playproof.api"), name)
