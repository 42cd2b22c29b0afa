"""The two ways a command can fail: the user's mistake, and our fault."""

import platform
import sys
from importlib.util import find_spec


class PlayproofError(Exception):
    """A failure whose message says what happened, where, and what to do next."""

    exit_code: int


class UsageError(PlayproofError):
    """Bad usage or input."""

    exit_code = 2


class HarnessError(PlayproofError):
    """Playproof or its environment failed. It is never recorded as a score."""

    exit_code = 3


class NamespaceDeniedError(HarnessError):
    """A sandbox did not start because this machine denies it a user namespace."""


def require_extra(name: str) -> None:
    """Each extra is named after the module that it brings."""
    if find_spec(name):
        return
    if (name, sys.platform, platform.machine()) == ("ray", "darwin", "x86_64"):
        raise HarnessError("This needs Ray, which has no wheel for Intel Macs. Use another machine, or do without it.")
    raise HarnessError(how_to_add(name))


def how_to_add(extra: str) -> str:
    return (
        f"This needs the extra '{extra}'. Add it with: pip install 'playproof[{extra}]', "
        f"or in a checkout with: ./run extra {extra}"
    )
