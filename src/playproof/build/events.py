"""What a build logs, beside the events of the agent and of the model."""

from enum import StrEnum

from playproof.agent.limits import Limits
from playproof.runs.records import Event


class BuildBegan(Event):
    """A writer took the build up."""

    TYPE = "build.began"

    id: str

    def summary(self) -> str:
        return f"run {self.id}"


class SmallContext(Event):
    """The server's context is smaller than a build needs."""

    TYPE = "build.small_context"

    problem: str

    def summary(self) -> str:
        return f"warning: {self.problem}"


class BuildResumed(Event):
    """The user asked for more: with other limits, or with a message."""

    TYPE = "build.resumed"

    limits: Limits
    """They hold from here on."""


class Snapshot(Event):
    """A version of the workspace, committed to the run's `snapshots.git`."""

    TYPE = "build.snapshot"

    turn: int
    commit: str
    tree: str
    """Equal for equal files."""
    has_page: bool


class Purpose(StrEnum):
    """Why a snapshot is checked."""

    PLAYTEST = "playtest"
    GATE = "gate"
    SPOT_CHECK = "spot-check"
    HAND_OVER = "hand-over"
    SCORE = "score"


class SnapshotChecked(Event):
    """A snapshot was played. `smooth` is left out here, as it may vary between runs."""

    TYPE = "build.verified"

    purpose: Purpose
    snapshot: Snapshot
    check: str | None
    """The child run that played it, relative to the build's folder. None where there was no page to play."""
    passed: tuple[str, ...]
    """Without the milestones, since a search may reach one in a version and miss it in the next."""
    failing: tuple[str, ...]
    """For each check that failed or was blocked, its id and its evidence."""
    failed_milestones: int = 0
    seconds: float

    @property
    def merit(self) -> int:
        """The figure by which versions are compared."""
        return len(self.passed) - self.failed_milestones


class Submitted(Event):
    """The agent's proof of a requirement. It replaces any earlier one."""

    TYPE = "build.submitted"
    requirement: str
    scenario: str
    snapshot: Snapshot
    """The version on which it held."""


class SentBack(Event):
    """The gate found requirements without a proof."""

    TYPE = "build.sent_back"
    unproved: tuple[str, ...]


class BuildEnding(StrEnum):
    """How a build ended: for a reason of the agent's, or with a one-shot reply that cannot be played."""

    FINISHED = "finished"
    INCOMPLETE = "incomplete"
    """The model said that it had finished, and a requirement is not proved."""
    TIME_LIMIT = "time_limit"
    TURN_LIMIT = "turn_limit"
    COST_LIMIT = "cost_limit"
    STUCK = "stuck"
    REFUSED = "refused"
    CRASHED = "crashed"
    CUT_OFF = "cut_off"
    NO_PAGE = "no_page"


class HandedOver(Event):
    """The end of a build. One that is resumed with a larger budget has another."""

    TYPE = "build.handed_over"

    outcome: BuildEnding
    snapshot: Snapshot
    instead_of: Snapshot | None = None
    """The agent's last version, if that played worse."""
    game_lines: int
    test_lines: int

    @property
    def version(self) -> str:
        if self.instead_of and self.instead_of.turn == self.snapshot.turn:
            return "an earlier version with your own edits kept"
        return f"the version of turn {self.snapshot.turn}"

    def summary(self) -> str | None:
        if not self.instead_of:
            return None
        return (
            f"handed over {self.version}, which plays better than the last one; "
            f"that is kept as commit {self.instead_of.commit[:10]} in snapshots.git"
        )
