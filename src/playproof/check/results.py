"""What a check of a game is asked, and what it finds."""

from enum import StrEnum
from typing import Literal, Self

from pydantic import Field, JsonValue

from playproof.check.page_log import PageLog
from playproof.explore.summary import Explored
from playproof.families.task import FAMILIES_VERSION, FamilyTask
from playproof.player.findings import CaptionedPicture, Finding
from playproof.runs.folder import Run
from playproof.runs.records import Conditions, Event, Record
from playproof.suites.table import SUITES, SuiteName

# Raise this whenever a change to the checks can change a verdict: it starts a new era.
SCORER_VERSION = 2
# What stands in place of a suite's name when a game is scored by the trials of a task.
TRIALS = "trials"


def check_era(
    suite: str,
    input: Literal["os", "synthetic"],
    skip: tuple[str, ...] = (),
    hosts: tuple[str, ...] = (),
    notes: str | None = None,
    window: str | None = None,
    fps: int | None = None,
    explore: float | None = None,
) -> Conditions:
    """The conditions under which two checks' scores can be compared."""
    facts: dict[str, JsonValue] = {"suite": suite, "scorer": SCORER_VERSION, "input": input}
    if skipped := set(skip) & set(SUITES[suite].check_ids):
        facts["skip"] = [*sorted(skipped)]
    if hosts:
        facts["allow_hosts"] = [*sorted(hosts)]
    if notes:
        facts["notes"] = notes
    if window:
        facts["window"] = window
    if fps:
        facts["fps"] = fps
    if explore and SUITES[suite].milestone_ids:
        facts["explore"] = explore
    return Conditions(name=f"{suite}/{input}/v{SCORER_VERSION}", facts=facts)


def trials_era(task: FamilyTask, input: Literal["os", "synthetic"], hosts: tuple[str, ...] = ()) -> Conditions:
    """It holds nothing that a seed draws, so that the scores of all seeds are pooled."""
    facts: dict[str, JsonValue] = {"suite": TRIALS, "scorer": SCORER_VERSION, "input": input, **task.facts}
    if hosts:
        facts["allow_hosts"] = [*sorted(hosts)]
    return Conditions(name=f"{TRIALS}/{input}/v{FAMILIES_VERSION}", facts=facts)


class CheckRequest(Record):
    """The settings of a check run."""

    game: str
    """A folder, an HTML file or a URL."""
    suite: SuiteName | None = None
    """None lets the play-tester choose."""
    task: FamilyTask | None = None
    """With one, the trials of its instance at `seed` are played in place of a suite."""
    seed: int = 0
    input: Literal["os", "synthetic"] | None = None
    """None takes real input where the machine has it."""
    label: str | None = None
    skip: tuple[str, ...] = ()
    scenarios: tuple[str, ...] = ()
    """Paths of scenario files, played after the suite."""
    query: str | None = None
    """The query string that makes the game run its own suite."""
    allow_hosts: tuple[str, ...] = ()
    awkward: bool = False
    """Whether to try other frame rates, small windows and a lost focus."""
    explore: float | None = Field(default=None, gt=0, le=20)
    """The minutes of work that the gameplay suite's search may take. None is its usual budget."""
    starts: tuple[str, ...] = ()
    """Paths of more scenario files that the search goes on from. They are not judged."""
    clips: bool = False
    """Whether the search's findings are filmed, and failed trials are pictured in the reference game too."""
    notes: str | None = None
    """The path of the file that declares the game's controls, query and saved state."""
    window: str | None = None
    """A size such as `800x600`, or a name such as `phone`. None is the usual window."""
    fps: int | None = None
    """The frames a second. None is the usual rate."""


class Started(Event):
    """The beginning of a check, once its game has been copied into the run."""

    TYPE = "check.started"

    entry: str
    """The page within the run's `game` folder, or the URL of a game that is served elsewhere."""


class Status(StrEnum):
    """How a check or a scenario came out."""

    PASS = "pass"
    FAIL = "fail"
    BLOCKED = "blocked"
    INCONCLUSIVE = "inconclusive"

    @staticmethod
    def of(finding: Finding) -> "Status":
        if finding.blocked:
            return Status.BLOCKED
        return {True: Status.PASS, False: Status.FAIL, None: Status.INCONCLUSIVE}[finding.holds]


class Verdict(Event):
    """The outcome of one check."""

    TYPE = "check.verdict"

    id: str
    status: Status
    detail: str
    """A sentence of evidence."""
    pictures: tuple[CaptionedPicture, ...] = ()
    scenario: str | None = None
    """For a failure or a milestone, the scenario file that shows it again, relative to the check's run folder."""
    clip: str | None = None
    """An animated WebP of that scenario, likewise."""
    rule: str | None = None
    """Where the check is a rule of a task, its words in the prompt."""

    def summary(self) -> str:
        return f"{self.status:<12} {self.id:<11} {self.detail}"


class ScenarioVerdict(Verdict):
    """The outcome of a scenario file, whose name is the id. It is not part of the score."""

    TYPE = "check.scenario"


class Shortened(Event):
    """A failing scenario, cut down."""

    TYPE = "check.shortened"
    id: str
    scenario: str
    """The short one, relative to the check's run folder."""
    steps: int
    steps_before: int

    def summary(self) -> str:
        return f"{'shrunk':<12} {self.id}: from {self.steps_before} steps to {self.steps}, in {self.scenario}"


class FirstDifference(Event):
    """The first frame at which the game and its baseline look different, when both are given the same input."""

    TYPE = "check.first_difference"

    id: str
    """The scenario or the check whose input they were given."""
    frame: int | None
    """Counted from the opening of the page. None if no such frame was found."""
    detail: str
    pictures: tuple[CaptionedPicture, ...] = ()
    """The baseline's, and then the game's."""

    def summary(self) -> str:
        return f"{'baseline':<12} {self.id}: {self.detail}"


class Advisory(Event):
    """Something a player would mind, which is reported and not scored."""

    TYPE = "check.advisory"

    id: str
    detail: str

    def summary(self) -> str:
        return f"{'advisory':<12} {self.id}: {self.detail}"


class SelfReport(Event):
    """What the game's own suite says of it. It proves nothing, and is shown apart."""

    TYPE = "check.self_report"

    passed: int | None
    failed: int | None
    total: int | None
    world_hash: str | None
    detail: str

    def summary(self) -> str:
        return f"self-reported: {self.detail}"


class Measured(Event):
    """The end of a check, and the conditions that it ran under."""

    TYPE = "check.measured"

    suite: SuiteName | Literal["trials"]
    suite_reason: str | None = None
    """Why the play-tester chose this suite, if the choice was left to it."""
    input: Literal["os", "synthetic"]
    score: float
    score_max: float
    fingerprint: str | None
    clip: str | None = None
    """An animated WebP of the play, relative to the check's run folder."""
    picture: str | None = None
    """Where trials were played, a JPEG of the game as it opens, likewise."""
    era: Conditions


class Milestone(Record):
    """Something that a game promises its player, and the proof that it can be reached."""

    id: str
    reached: bool
    scenario: str | None
    clip: str | None


class CheckResult(Measured):
    """A finished check, read back from its run."""

    checks: tuple[Verdict, ...]
    milestones: tuple[Milestone, ...] = ()
    explored: Explored | None = None
    advisories: tuple[Advisory, ...]
    scenarios: tuple[ScenarioVerdict, ...]
    self_reported: SelfReport | None
    logs: tuple[PageLog, ...] = ()

    @property
    def binding_checks(self) -> tuple[Verdict, ...]:
        """The checks that a game has to pass. A milestone that no play has reached is not held against it."""
        milestones = {each.id for each in self.milestones}
        return tuple(
            each for each in self.checks if each.id not in milestones or each.status is not Status.INCONCLUSIVE
        )

    @classmethod
    def read(cls, run: Run) -> Self | None:
        """None if the check did not get to its end."""
        measured = run.events(Measured)
        if not measured:
            return None
        # A script that goes missing late in play overturns the first verdict on `loads`.
        latest = {verdict.id: verdict for verdict in run.events(Verdict)}
        suite = SUITES.get(measured[-1].suite)
        checks = tuple(latest[id] for id in (suite.check_ids if suite else latest) if id in latest)
        return cls(
            **dict(measured[-1]),
            checks=checks,
            milestones=tuple(
                Milestone(id=each.id, reached=each.status is Status.PASS, scenario=each.scenario, clip=each.clip)
                for each in checks
                if suite and each.id in suite.milestone_ids
            ),
            explored=next(reversed(run.events(Explored)), None),
            advisories=tuple(run.events(Advisory)),
            scenarios=tuple(run.events(ScenarioVerdict)),
            logs=tuple(run.events(PageLog)),
            self_reported=next(iter(run.events(SelfReport)), None),
        )
