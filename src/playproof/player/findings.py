"""What play has shown about a game, and the pictures of it."""

from dataclasses import dataclass

from playproof.runs.records import Record


@dataclass(frozen=True)
class Shot:
    """A picture of the game, with its caption."""

    caption: str
    jpeg: bytes


class CaptionedPicture(Record):
    """A `Shot` that a run has kept."""

    caption: str
    path: str
    """A JPEG, relative to the run's folder."""


@dataclass(frozen=True)
class Finding:
    """The answer to a check or to a line of a scenario, with its evidence."""

    holds: bool | None
    """None when the play-tester could not tell."""
    detail: str
    """A sentence of evidence."""
    shots: tuple[Shot, ...] = ()
    steps: tuple[str, ...] = ()
    """For a failure, the scenario lines after `start` that show it again, where plain steps can."""
    only_words: bool = False
    """The pictures that it compared differ, and only where there is text."""
    blocked: bool = False
    """It does not hold because it could not be played: a check that it needs has failed."""
    applies: bool = True
    """A check that does not apply to the game is left out of its result."""
    scenario: str | None = None
    """The whole text of a scenario that has shown this, whether it holds or not."""
    clip: bytes | None = None
    """An animated WebP of that scenario's moment."""
