"""What the browser's process tells the process that writes the run."""

from dataclasses import dataclass

from playproof.player.findings import Finding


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
