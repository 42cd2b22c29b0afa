"""The status of each requirement of a run: proved, unconfirmed or unproved."""

from enum import StrEnum

from playproof.player.findings import CaptionedPicture
from playproof.runs.folder import Run
from playproof.runs.records import Event, Record


class ProofStatus(StrEnum):
    PROVED = "proved"
    UNCONFIRMED = "unconfirmed"
    """Its proof holds, and no judge that can see has looked at the frames."""
    UNPROVED = "unproved"


class RequirementStatus(Record):
    """A requirement, how far it is proved, and what shows it."""

    id: str
    text: str
    status: ProofStatus
    detail: str
    scenario: str | None = None
    """The file of its proof. This and the pictures are relative to the run."""
    clip: str | None = None
    frames: tuple[CaptionedPicture, ...] = ()

    @property
    def line(self) -> str:
        return f"{self.status:<11} {self.id}: {self.text}"


class ProofRefused(Event):
    """A proof that an agent offered, and that did not count when it was offered."""

    TYPE = "requirements.refused"
    requirement: str
    scenario: str


class ProofsSettled(Event):
    """The status of every requirement, once their proofs were played on the finished game."""

    TYPE = "requirements.settled"
    requirements: tuple[RequirementStatus, ...]


def requirement_statuses(run: Run) -> tuple[RequirementStatus, ...]:
    return next((event.requirements for event in reversed(run.events(ProofsSettled))), ())
