"""What a marathon logs. Each phase of a round logs one event as it ends, and is then never run again."""

from enum import StrEnum

from playproof.build.events import Snapshot
from playproof.check.results import Status
from playproof.judge.results import Seat
from playproof.judge.rubric import Rubric
from playproof.marathon.notes import PendingNote
from playproof.marathon.spending import Spend
from playproof.marathon.stopping import StopDecision, StopRules
from playproof.player.findings import CaptionedPicture
from playproof.proofs.evidence import Evidence, ScenarioResult
from playproof.runs.records import Conditions, Event, Record


class RubricFrozen(Event):
    """The rubric and the judges, which are frozen from here on."""

    TYPE = "marathon.framed"

    rubric: Rubric
    era: Conditions
    """Of the judges' part."""
    builder: str
    """The model that is really served."""

    def summary(self) -> str:
        return f"rubric {self.rubric.name}, with {len(self.rubric.features)} features"


class Phase(Event):
    """A step of a round, which is logged as it ends."""

    round: int
    repair: bool = False
    """It belongs to the round's one chance at repair."""


class Lane(Record):
    """A piece of a round's work, which one build does."""

    title: str
    brief: str
    features: tuple[str, ...] = ()
    """Those that it claims to add or deepen."""
    findings: tuple[int, ...] = ()


class RoundPlanned(Phase):
    TYPE = "marathon.planned"

    campaign: str
    lanes: tuple[Lane, ...]
    forecast: float

    @property
    def claims(self) -> list[str]:
        return list(dict.fromkeys(feature for lane in self.lanes for feature in lane.features))

    def summary(self) -> str:
        return f"round {self.round}: {'; '.join(lane.title for lane in self.lanes)} (forecast {self.forecast:+g})"


class Version(Record):
    """A build, as a commit and as a folder that is never changed again."""

    snapshot: Snapshot
    game: str
    """The folder, relative to the run."""
    entry: str | None
    """None where there is no page to open."""


class LaneBuilt(Phase):
    TYPE = "marathon.lane"

    title: str
    build: str
    """The child run."""
    version: Version
    said: str = ""
    """The builder's last words."""
    scenarios: dict[str, str] = {}
    """Those that the builder offers for the features that it claims, by their ids."""


class Built(Phase):
    """All of a round's lanes have ended, and this is their version of the game."""

    TYPE = "marathon.built"

    version: Version
    check: str | None = None
    """A run that has already played the suite on it."""
    changes_input: bool = False


class Protection(Record):
    """A scenario of the ratchet. One that is proved again keeps its id, and every earlier version is kept."""

    id: str
    version: int = 1
    feature: str | None
    """None for that of a person's finding."""
    text: str
    saved: tuple[CaptionedPicture, ...] = ()
    """The saved pictures that it names."""
    round: int
    against: int | None = None
    """The round on whose build it fails."""


class Regression(Record):
    """Something that used to work, and no longer does."""

    id: str
    """A check's, or a scenario's."""
    detail: str
    scenario: str | None = None
    """Its text, if a scenario shows it."""


class Inspected(Phase):
    """The checks and the ratchet were played."""

    TYPE = "marathon.inspected"

    check: str | None = None
    """The run that played the suite. None where there was no page."""
    checks: dict[str, Status] = {}
    unreached: dict[str, str] = {}
    """The milestones that no play reached, each with its evidence. They are not among `checks`."""
    boots: bool = False
    """It passes the rubric's gate."""
    fingerprint: str | None = None
    drift: bool = False
    held: tuple[str, ...] = ()
    failing: tuple[str, ...] = ()
    """The ids of the scenarios that do not hold, newly or not."""
    advisories: dict[str, str] = {}
    reproved: tuple[Protection, ...] = ()
    regressions: tuple[Regression, ...] = ()

    def summary(self) -> str:
        passed = sum(status is Status.PASS for status in self.checks.values())
        played = len(self.held) + len(self.failing)
        lines = [f"{passed} of {len(self.checks)} checks pass, and {len(self.held)} of {played} scenarios hold"]
        if self.drift:
            lines.append("warning: WORLD DRIFT. The same seed no longer makes the same world.")
        lines += [f"warning: {each.id} no longer held, and was proved again" for each in self.reproved]
        return "\n".join(lines + [f"fail: regression in {each.id}. {each.detail}" for each in self.regressions])


class Diagnosed(Phase):
    """What the builder is told of the round's regressions."""

    TYPE = "marathon.diagnosed"

    brief: str


class Refusal(Record):
    """A feature that was claimed and earned nothing."""

    feature: str
    reason: str
    since: int
    """The round whose build is the previous one for this feature, until it earns something."""


class Credited(Phase):
    """What play has shown that is new."""

    protections: tuple[Protection, ...] = ()
    shown_by: dict[str, str] = {}
    """The scenario that shows each feature that earned a mark, looks and sound included."""
    refused: tuple[Refusal, ...] = ()

    def summary(self) -> str | None:
        lines = [f"pass: {each.id} joins the ratchet" for each in self.protections]
        return "\n".join(lines + [f"warning: no credit for {r.feature}. {r.reason}" for r in self.refused]) or None


class Proved(Credited):
    """The play-tester has tried the round's claims."""

    TYPE = "marathon.proved"

    evidence: tuple[Evidence, ...] = ()


class Priced(Credited):
    """One judge has raised the marks of what the round proved."""

    TYPE = "marathon.priced"

    marks: dict[str, int] = {}
    reasons: dict[str, str] = {}
    note: str = ""


class Break(Record):
    """A fault that the adversary found, and that play showed."""

    feature: str | None
    claim: str
    trial: ScenarioResult


class Challenged(Phase):
    """The adversary has tried to break the round's build."""

    TYPE = "marathon.challenged"

    tried: int = 0
    breaks: tuple[Break, ...] = ()

    def summary(self) -> str:
        return "\n".join([f"the adversary tried {self.tried}", *(f"fail: {each.claim}" for each in self.breaks)])


class PanelReason(StrEnum):
    """Why the full panel is held."""

    FIRST = "first"
    SCHEDULED = "scheduled"
    DISAGREEMENT = "disagreement"
    FINAL = "final"


class PanelSat(Credited):
    """The full panel has marked every feature afresh."""

    TYPE = "marathon.panel"

    occasion: PanelReason
    marks: dict[str, int] = {}
    seats: tuple[Seat, ...] = ()
    evidence: tuple[Evidence, ...] = ()


class MarathonFinished(PanelSat):
    """The fresh panel that gives the final score."""

    TYPE = "marathon.finished"


class RoundOutcome(StrEnum):
    KEPT = "kept"
    REPAIRED = "repaired"
    ROLLED_BACK = "rolled_back"


class Closed(Phase):
    """A round has ended."""

    TYPE = "marathon.closed"

    outcome: RoundOutcome
    marks: dict[str, int]
    """The judges' marks for the build that stands after this round."""
    score: float
    spent: Spend
    """By the whole marathon so far."""

    def summary(self) -> str:
        return f"round {self.round} {self.outcome.replace('_', ' ')}: {self.score:g} waypoint"


class NoteReceived(Event):
    """A note was taken from the inbox."""

    TYPE = "marathon.heard"

    id: str
    letter: PendingNote


class MarathonResumed(Event):
    """A marathon was resumed, perhaps under new rules."""

    TYPE = "marathon.resumed"

    stop: StopRules
    """They hold from here on."""
    attended: bool


class MarathonStopped(Event, StopDecision):
    TYPE = "marathon.stopped"

    def summary(self) -> str:
        return f"stopped by the rule '{self.rule}': {self.detail}"
