"""What the browser's process tells the process that writes the run."""

from dataclasses import dataclass

from playproof.browser.session import Crash
from playproof.errors import HarnessError
from playproof.player.findings import Finding
from playproof.processes.job import Limit, ProcessLimits


@dataclass(frozen=True)
class Alive:
    """The page has answered, and is being asked again."""


@dataclass(frozen=True)
class Playing:
    """What is being played from now on."""

    name: str | None
    """The check or scenario under way. None when the game's part is over."""
    is_scenario: bool = False


@dataclass(frozen=True)
class SuiteChosen:
    """The suite that the game is checked with."""

    suite: str
    reason: str | None
    """None if the request named it."""


@dataclass(frozen=True)
class OtherWorld:
    """The checks from here on are played with this seed."""

    seed: int


@dataclass(frozen=True)
class CheckFinished:
    """A check or a scenario has been played."""

    name: str
    finding: Finding
    is_scenario: bool = False


@dataclass(frozen=True)
class Fingerprint:
    """The short name of the game's world, if it could be read."""

    value: str | None


@dataclass(frozen=True)
class ClipMade:
    """An animated WebP of the play."""

    clip: bytes


def excess(cause: Limit | Crash, limits: ProcessLimits, *, in_game: bool) -> str:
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
