"""What a trial shows."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Shot:
    caption: str
    jpeg: bytes


@dataclass(frozen=True)
class Finding:
    holds: bool | None
    """None when the play-tester could not tell."""
    detail: str
    """A sentence of evidence."""
    shots: tuple[Shot, ...] = ()
    steps: tuple[str, ...] = ()
    """For a failure, the scenario lines after `start` that show it again, where plain steps can."""
    only_words: bool = False
    """The pictures that it compared differ, and only where there is text."""
