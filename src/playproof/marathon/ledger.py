"""The ledger: every round, and how the marathon stands. It is worked out from the log and the inbox alone."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, pairwise, takewhile
from typing import Literal, Self, TypeVar

from pydantic import ValidationError

from playproof.check.replaying import VARIES
from playproof.check.results import Status
from playproof.errors import UsageError
from playproof.judge.rubric import Rubric
from playproof.marathon.events import (
    Built,
    Challenged,
    Closed,
    Credited,
    Diagnosed,
    Inspected,
    LaneBuilt,
    MarathonFinished,
    MarathonResumed,
    MarathonStopped,
    NoteReceived,
    PanelSat,
    Phase,
    Priced,
    Protection,
    Proved,
    Refusal,
    RoundOutcome,
    RoundPlanned,
    RubricFrozen,
    Version,
)
from playproof.marathon.notes import Note, PendingNote, ReviewNotes
from playproof.marathon.request import KIND, MarathonRequest
from playproof.marathon.spending import Spend
from playproof.marathon.stopping import plateau_counts
from playproof.runs import inbox
from playproof.runs.folder import Run
from playproof.runs.records import Event

P = TypeVar("P", bound=Phase)

LEDGER_EVENTS: tuple[type[Event], ...] = (
    RoundPlanned,
    LaneBuilt,
    Built,
    Inspected,
    Diagnosed,
    Proved,
    Priced,
    Challenged,
    PanelSat,
    Closed,
    RubricFrozen,
    MarathonFinished,
    NoteReceived,
    MarathonResumed,
    MarathonStopped,
)


@dataclass(frozen=True)
class LedgerRow:
    """A round that has ended."""

    number: int
    phases: tuple[Phase, ...] = field(repr=False)
    score: float
    """A waypoint, with people's notes applied."""
    judged: float
    """The judges' own score."""
    gain: float | None
    """What the model earned in the round. A feature that a person holds down earns nothing."""
    adjustment: float
    """The rest of the change in the score, which people's notes made."""
    notes: tuple[Note, ...]
    """Those about this round's build."""
    plateau: int
    spent: Spend

    def last(self, kind: type[P]) -> P | None:
        return next((phase for phase in reversed(self.phases) if isinstance(phase, kind)), None)

    def every(self, kind: type[P]) -> list[P]:
        return [phase for phase in self.phases if isinstance(phase, kind)]

    @property
    def outcome(self) -> RoundOutcome:
        return self.every(Closed)[-1].outcome

    @property
    def is_kept(self) -> bool:
        return self.outcome is not RoundOutcome.ROLLED_BACK

    @property
    def marks(self) -> dict[str, int]:
        return self.every(Closed)[-1].marks

    @property
    def version(self) -> Version:
        """What the round built, even if that was rolled back."""
        return self.every(Built)[-1].version

    @property
    def game(self) -> str:
        return self.version.game

    @property
    def entry(self) -> str | None:
        return self.version.entry

    @property
    def inspection(self) -> Inspected:
        return self.every(Inspected)[-1]

    @property
    def plan(self) -> RoundPlanned | None:
        return self.last(RoundPlanned)

    @property
    def forecast(self) -> float | None:
        return self.plan.forecast if self.plan else None

    @property
    def panel(self) -> PanelSat | None:
        return self.last(PanelSat)

    @property
    def priced(self) -> Priced | None:
        return self.last(Priced)

    @property
    def challenged(self) -> Challenged | None:
        return self.last(Challenged)

    @property
    def changes_input(self) -> bool:
        return self.is_kept and self.every(Built)[-1].changes_input

    @property
    def protections(self) -> list[Protection]:
        """Those that joined the ratchet, and the new versions of those that were proved again."""
        return _protections(self.phases)

    @property
    def lanes(self) -> list[LaneBuilt]:
        return self.every(LaneBuilt)

    @property
    def refused(self) -> list[Refusal]:
        shown = {feature for credit in self.every(Credited) for feature in credit.shown_by}
        last = {each.feature: each for credit in self.every(Credited) for each in credit.refused}
        return [each for each in last.values() if each.feature not in shown]


@dataclass(frozen=True)
class Ledger:
    """A marathon as its log tells it: the rounds, the marks, the ratchet and people's notes."""

    run: Run
    request: MarathonRequest
    """With the stop rules that it was last given."""
    events: tuple[Event, ...] = field(repr=False)
    unread: tuple[NoteReceived, ...] = ()
    """Notes that wait in the inbox."""

    @classmethod
    def read(cls, run: Run, *, with_inbox: bool = True) -> Self:
        """A person's note shows at once. Only the marathon itself leaves it until it is between rounds."""
        if run.header.kind != KIND:
            raise UsageError(f"{run.id} is a {run.header.kind}, not a marathon. `playproof runs` lists the runs.")
        events = tuple(run.events(*LEDGER_EVENTS))
        request = MarathonRequest.model_validate(run.header.settings)
        for event in events:
            if isinstance(event, MarathonResumed):
                method = request.method.model_copy(update={"attended": event.attended})
                request = request.model_copy(update={"stop": event.stop, "method": method})
        logged = {event.id for event in events if isinstance(event, NoteReceived)}
        return cls(run, request, events, tuple(_unread(run, logged)) if with_inbox else ())

    @property
    def frozen(self) -> RubricFrozen:
        """The rubric and the judges, which are logged before round 0."""
        return next(event for event in self.events if isinstance(event, RubricFrozen))

    @property
    def rubric(self) -> Rubric:
        return self.frozen.rubric

    @cached_property
    def letters(self) -> list[PendingNote]:
        return [event.letter for event in (*self.events, *self.unread) if isinstance(event, NoteReceived)]

    @cached_property
    def review(self) -> ReviewNotes:
        return ReviewNotes(tuple(each.note for each in self.letters if each.note))

    @cached_property
    def phases(self) -> dict[int, list[Phase]]:
        by_round = defaultdict(list)
        for event in self.events:
            if isinstance(event, Phase) and not isinstance(event, MarathonFinished):
                by_round[event.round].append(event)
        return dict(by_round)

    @cached_property
    def rows(self) -> list[LedgerRow]:
        closed = [event for event in self.events if isinstance(event, Closed)]
        scores = [self.review.up_to(each.round).score(self.rubric, each.marks) for each in closed]
        gained = [self._gain(before, after) for before, after in pairwise(closed)]
        counts = plateau_counts(list(accumulate(gained, initial=0)), self.request.stop.min_gain)
        unadjusted = [self.rubric.score(each.marks) for each in closed[:1]]
        unadjusted += [score + gain for score, gain in zip(scores, gained, strict=False)]
        return [
            LedgerRow(
                number=number,
                phases=tuple(self.phases[number]),
                score=scores[number],
                judged=self.rubric.score(each.marks),
                gain=gained[number - 1] if number else None,
                adjustment=round(scores[number] - unadjusted[number], 2),
                notes=tuple(note for note in self.review.notes if note.round == number),
                plateau=counts[number],
                spent=each.spent - closed[number - 1].spent if number else each.spent,
            )
            for number, each in enumerate(closed)
        ]

    @property
    def under_way(self) -> list[Phase]:
        """The phases so far of a round that has not ended."""
        return self.phases.get(len(self.rows), [])

    @property
    def kept(self) -> LedgerRow | None:
        """The round whose build stands."""
        return next((row for row in reversed(self.rows) if row.is_kept), None)

    @property
    def final(self) -> MarathonFinished | None:
        return next((event for event in self.events if isinstance(event, MarathonFinished)), None)

    @property
    def stopped(self) -> MarathonStopped | None:
        """The rule that fired, if no round has begun since."""
        for event in reversed(self.events):
            if isinstance(event, MarathonStopped):
                return event
            if isinstance(event, MarathonResumed | RoundPlanned):
                break
        return None

    @property
    def standing(self) -> Literal["waypoint", "final"]:
        return "final" if self.final else "waypoint"

    @property
    def marks(self) -> dict[str, int]:
        """The judges' marks, without people's notes."""
        if self.final:
            return self.final.marks
        return self.rows[-1].marks if self.rows else {}

    @property
    def score(self) -> float | None:
        return self.review.score(self.rubric, self.marks) if self.rows else None

    @property
    def progress(self) -> list[float]:
        """The points that the model had gained by the end of each round."""
        return list(accumulate(row.gain or 0 for row in self.rows))

    @property
    def signed_off(self) -> int:
        """The latest round whose review is done, or -1. That of a build covers the rounds that went back to it."""
        latest = -1
        for letter in self.letters:
            if letter.note and letter.note.sign_off:
                number = letter.note.round or 0
                since = takewhile(lambda row: not row.is_kept, self.rows[number + 1 : letter.after + 1])
                latest = max(latest, number + len(list(since)))
        return latest

    @property
    def floor(self) -> float | None:
        return self.rows[0].score if self.rows else None

    @property
    def from_one_shot(self) -> bool:
        return self.request.game is None

    @property
    def campaign(self) -> str:
        return next((event.campaign for event in reversed(self.events) if isinstance(event, RoundPlanned)), "")

    @property
    def last_panel(self) -> PanelSat | None:
        return next((event for event in reversed(self.events) if isinstance(event, PanelSat)), None)

    @property
    def protections(self) -> list[Protection]:
        """Every version of every scenario that has been in the ratchet."""
        recorded = [
            Protection(id=each.scenario_id, feature=None, text=each.scenario, saved=each.saved, round=each.round)
            for each in self.review.findings
            if each.scenario
        ]
        return [*_protections(self.events), *recorded]

    @property
    def ratchet(self) -> list[Protection]:
        """The latest version of each scenario that is in it now."""
        latest = {each.id: each for each in self.protections}
        return [each for each in latest.values() if each.id not in self.review.retired]

    @property
    def shown_by(self) -> dict[str, str]:
        """The latest scenario that earned each feature a mark."""
        credits = (event for event in self.events if isinstance(event, Credited))
        return {name: text for credit in credits for name, text in credit.shown_by.items()}

    @property
    def unprotected(self) -> list[str]:
        """Features that have points, and that neither a scenario nor a check would miss."""
        if not self.marks:
            return []
        guarded = {each.feature for each in self.ratchet}
        checks = self.kept.inspection.checks if self.kept else {}
        passing = {name for name, status in checks.items() if status is Status.PASS and name != VARIES}
        guarded |= {name for name, each in self.rubric.features.items() if each.check in passing}
        return [name for name, mark in self.marks.items() if mark and name not in guarded]

    @property
    def unearned(self) -> dict[str, Refusal]:
        """Features that were refused credit, and have earned none since."""
        found: dict[str, Refusal] = {}
        for row in self.rows:
            found |= {each.feature: each for each in row.refused}
            for feature in (name for credit in row.every(Credited) for name in credit.shown_by):
                found.pop(feature, None)
        return found

    def _gain(self, before: Closed, after: Closed) -> float:
        """The same notes are applied on both sides, so that none of them counts as the model's gain or loss."""
        overrule = self.review.up_to(after.round).overrule
        return round(self.rubric.score(overrule(after.marks)) - self.rubric.score(overrule(before.marks)), 6)


def _protections(events: Iterable[Event]) -> list[Protection]:
    """A round that regresses earns nothing, and what it proved again goes back with its build."""
    found: list[Protection] = []
    for event in events:
        if isinstance(event, Credited):
            found += event.protections
        elif isinstance(event, Inspected) and not event.regressions:
            found += event.reproved
    return found


def _unread(run: Run, logged: set[str]) -> Iterator[NoteReceived]:
    for letter in inbox.unread(run, logged):
        try:
            yield NoteReceived(id=letter.id, letter=PendingNote.model_validate_json(letter.text))
        except ValidationError:
            file = run.path / inbox.INBOX / f"{letter.id}.txt"
            raise UsageError(f"{file} is not a note. Remove it, and use `playproof marathon note`.") from None
