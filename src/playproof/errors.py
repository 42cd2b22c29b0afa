"""The two ways a command can fail: the user's mistake, and our fault."""


class PlayproofError(Exception):
    """A failure whose message says what happened, where, and what to do next."""

    exit_code: int


class UsageError(PlayproofError):
    """Bad usage or input."""

    exit_code = 2


class HarnessError(PlayproofError):
    """Playproof or its environment failed. It is never recorded as a score."""

    exit_code = 3
