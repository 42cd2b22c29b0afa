"""The limits on a game's browser, and the verdict on a game that passes one."""

from playproof.browser.session import Crash
from playproof.errors import HarnessError
from playproof.processes.job import Limit, ProcessLimits

LIMITS = ProcessLimits(seconds=30 * 60, silence_seconds=60, memory_bytes=3 * 1024**3)


def verdict_on_limit(cause: Limit | Crash, limits: ProcessLimits, *, in_game: bool) -> str:
    """The verdict on a game that passed a limit. Raises if the fault is ours."""
    if cause is Limit.STALLED and in_game:
        raise HarnessError(
            "The browser was kept waiting, by a server that does not answer or by a machine that is too busy, "
            "so the game could not be measured. Try again."
        )
    if not in_game or cause == Crash(killed=True):
        what = "stopped answering" if isinstance(cause, Limit) else "was killed"
        raise HarnessError(f"The browser {what}, through no fault of the game. `playproof doctor` tries it alone.")
    return {
        Limit.SILENCE: f"The game froze: one frame or script ran for the limit of {limits.silence_seconds:g} s.",
        Limit.MEMORY: f"The game took more than the limit of {limits.memory_bytes / 1024**3:g} GB of memory.",
        Limit.TIME: f"The game is too slow to play through in the limit of {limits.seconds / 60:g} minutes.",
        Crash(killed=False): "The game crashed its tab, as running out of memory does.",
    }[cause]
