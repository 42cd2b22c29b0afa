"""What a person says of a marathon. It outranks the judges."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field, StringConstraints

from playproof.config.datafiles import Strict
from playproof.judge.rubric import FULL_MARK, Marks, Rubric
from playproof.player.findings import CaptionedPicture
from playproof.runs.records import Record

LONGEST_TEXT = 4000
LONGEST_SCENARIO = 1_000_000

Text = Annotated[str, StringConstraints(strip_whitespace=True, max_length=LONGEST_TEXT)]


class Note(Strict):
    """What a person says after playing a build. Every part may be left out."""

    round: int | None = Field(default=None, ge=0)
    """Whose build was played, and whose score is the first that it changes. None is the build that stands."""
    by: Text = ""
    finding: Text = ""
    feature: Text = ""
    """While the finding is open, this feature's mark is at most `mark`."""
    mark: int = Field(default=0, ge=0, le=FULL_MARK)
    scenario: str = Field(default="", max_length=LONGEST_SCENARIO)
    """The text of a scenario that holds once the finding is mended. It joins the ratchet."""
    saved: tuple[CaptionedPicture, ...] = ()
    """The saved pictures that the scenario names."""
    adjust: float = Field(default=0, ge=-100, le=100)
    """Points. With a finding they last until it is closed, and without one for good."""
    steer: Text = ""
    sign_off: bool = False
    """The review of this round, and of those before it, is done."""
    confirm: tuple[str, ...] = ()
    """Ids of what the machines could not verify, and the person has."""
    close: tuple[int, ...] = ()
    retire: Text = ""
    """The id of a scenario to take out of the ratchet."""
    reason: Text = ""

    @property
    def text(self) -> str:
        """All that it does, and who said so, in a sentence."""
        done = []
        if self.finding:
            done.append(f"found “{self.finding}”")
        if self.feature:
            done.append(f"held {self.feature} to a mark of {self.mark}")
        if self.scenario:
            done.append("added a scenario to the ratchet")
        if self.adjust:
            done.append(f"adjusted the score by {self.adjust:+g}")
        done += [f"closed finding {number}" for number in self.close]
        done += [f"confirmed {item}" for item in self.confirm]
        if self.retire:
            done.append(f"took {self.retire} out of the ratchet (“{self.reason}”)")
        if self.steer:
            done.append(f"advised “{self.steer}”")
        if self.sign_off:
            done.append("signed off the review")
        return f"{self.by or 'A person'} {'; '.join(done)}."


class PendingNote(Record):
    """A note, or a request to pause, as it waits in the marathon's inbox."""

    note: Note | None = None
    """None asks for a pause."""
    after: int = 0
    """The latest round when it was written."""
    form: str = ""
    """Names one showing of the review page, so that a form sent twice is one note."""


class ReviewFinding(Record):
    """A fault that a person found."""

    number: int
    text: str
    by: str
    round: int
    feature: str | None
    mark: int
    adjust: float
    scenario: str | None
    saved: tuple[CaptionedPicture, ...]
    open: bool

    @property
    def scenario_id(self) -> str:
        return f"finding.{self.number}"


@dataclass(frozen=True)
class ReviewNotes:
    """All that people have said."""

    notes: tuple[Note, ...] = ()

    @property
    def findings(self) -> list[ReviewFinding]:
        closed = {number for note in self.notes for number in note.close}
        return [
            ReviewFinding(
                number=number,
                text=note.finding,
                by=note.by,
                round=note.round or 0,
                feature=note.feature or None,
                mark=note.mark,
                adjust=note.adjust,
                scenario=note.scenario or None,
                saved=note.saved,
                open=number not in closed,
            )
            for number, note in enumerate((note for note in self.notes if note.finding), 1)
        ]

    @property
    def open_findings(self) -> list[ReviewFinding]:
        return [finding for finding in self.findings if finding.open]

    @property
    def retired(self) -> dict[str, str]:
        """The reason for each scenario that was taken out."""
        return {note.retire: note.reason for note in self.notes if note.retire}

    @property
    def confirmed(self) -> set[str]:
        return {item for note in self.notes for item in note.confirm}

    def up_to(self, number: int) -> "ReviewNotes":
        """Those that bear on a round's score. Later ones stay, with no effect, so that findings keep their numbers."""
        return ReviewNotes(
            tuple(note if (note.round or 0) <= number else Note(finding=note.finding) for note in self.notes)
        )

    def overrule(self, marks: Marks) -> dict[str, int]:
        def limits(feature: str) -> Iterable[int]:
            return (finding.mark for finding in findings if finding.feature == feature)

        findings = self.open_findings
        return {feature: min([mark, *limits(feature)]) for feature, mark in marks.items()}

    def score(self, rubric: Rubric, marks: Marks) -> float:
        lasting = sum(note.adjust for note in self.notes if not note.finding)
        points = rubric.score(self.overrule(marks)) + lasting + sum(finding.adjust for finding in self.open_findings)
        return round(min(100.0, max(0.0, points)), 2)
