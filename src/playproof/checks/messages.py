"""What the browser's process tells the process that writes the run."""

from dataclasses import dataclass

from playproof.checks.results import Status, Suite
from playproof.playtest.findings import Finding


@dataclass(frozen=True)
class Alive:
    """The page has answered, and is being asked again."""


@dataclass(frozen=True)
class Playing:
    name: str | None
    """The check or scenario under way. None when the game's part is over."""
    is_scenario: bool = False


@dataclass(frozen=True)
class Chosen:
    suite: Suite
    reason: str | None


@dataclass(frozen=True)
class Outcome:
    name: str
    status: Status
    finding: Finding
    is_scenario: bool = False


@dataclass(frozen=True)
class Fingerprint:
    value: str | None


@dataclass(frozen=True)
class Recorded:
    clip: bytes
