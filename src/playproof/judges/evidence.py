"""What play shows: a trial of a scenario, and the evidence and proofs that are made of trials."""

from playproof.checks.results import Picture
from playproof.runs.records import Event, Record


class Trial(Event):
    """A scenario was played on a fresh page. Its pictures are paths in the run."""

    TYPE = "judge.trial"

    game: str
    """The key of the bench that played it."""
    seed: int
    scenario: str
    """Its text."""
    fine: bool = False
    """Drawn at full quality."""
    holds: bool | None
    """None where the play-tester could not tell."""
    detail: str
    frames: tuple[Picture, ...] = ()
    """Those that it asked for, and last the screen as it ended."""
    screen: tuple[str, ...] = ()
    """What could be read and clicked at the end, each with its place."""
    threw: str = ""
    sounds: int = 0
    """How many sounds the game began."""


class Evidence(Record):
    """Play that is offered for one feature."""

    feature: str
    trial: Trial
    check: str | None = None
    """The check of the suite that it comes from, if the play-tester did not play it."""
    without: Trial | None = None
    """The same scenario without its key input, where that was played."""


class Proof(Record):
    """A scenario, played with its key input and without."""

    trial: Trial
    without: Trial | None = None
    refusal: str | None = None
    """Why it proves nothing. None if it passes, and fails without its key input."""


class Confirmation(Record):
    """Whether the frames show what is claimed."""

    confirmed: bool | None
    """None with no judge that can see."""
    reason: str
