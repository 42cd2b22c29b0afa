"""What play shows: the result of a scenario, and the evidence and proofs that are made of such results."""

from playproof.player.findings import CaptionedPicture
from playproof.runs.records import Event, Record


class ScenarioRequest(Record):
    """A scenario, and how it is to be played."""

    scenario: str
    """Its text."""
    seed: int | None
    """None takes the scenario's own."""
    contrast: bool = False
    """It is also played without its key input."""
    fine: bool = False
    """Drawn at full quality."""
    seen: bool = True
    """Whether frames are wanted. They take longer to draw than most scenarios take to play."""
    clip: bool = False
    saved: tuple[CaptionedPicture, ...] = ()
    """The saved pictures that it names, by their captions."""


class ScenarioResult(Record):
    """A scenario, as it went on a fresh page. Its pictures are paths in the run."""

    seed: int
    scenario: str
    holds: bool | None
    """None where the play-tester could not tell."""
    detail: str
    failed_at: int | None = None
    """The line that did not hold."""
    frames: tuple[CaptionedPicture, ...] = ()
    """Those that it asked for, and last the screen as it ended."""
    clip: str | None = None
    """An animated WebP, if one was asked for."""
    screen: str = ""
    """What could be read and clicked at the end, each with its place."""
    threw: str = ""
    sounds: int = 0
    """How many sounds the game began."""

    @property
    def lines_held(self) -> bool:
        """Every line of it held, even if it failed because the game threw."""
        return bool(self.holds or (self.threw and self.failed_at is None))


class Proof(Record):
    """A scenario, played with its key input and, where that was asked for, without."""

    trial: ScenarioResult
    without: ScenarioResult | None = None
    refusal: str | None = None
    """Why it proves nothing. None if it passes, and its key input is seen to matter."""
    only_text: bool = False
    """All that the key input was seen to change is words."""

    @property
    def shows_a_refusal(self) -> bool:
        """Its key input changes nothing, although the same input does work elsewhere in the play."""
        return self.refusal is None and self.without is not None and self.without.lines_held


class ScenarioPlayed(Event):
    """A scenario was played, and will not be played again in this run."""

    TYPE = "judge.played"

    game: str
    """The key that names the version of the game that was played."""
    play: ScenarioRequest
    proof: Proof


class Evidence(Record):
    """Play that is offered for one feature."""

    feature: str
    trial: ScenarioResult
    check: str | None = None
    """The check of the suite that it comes from, if the play-tester did not play it."""
    without: ScenarioResult | None = None
    """The same scenario without its key input, where that was played."""
