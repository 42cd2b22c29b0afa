"""What the marathon's commands print with `--json`."""

from pathlib import Path
from typing import Literal, Self

from playproof.marathon.events import PanelReason, Refusal, Regression, RoundOutcome
from playproof.marathon.ledger import Ledger, LedgerRow
from playproof.marathon.notes import ReviewFinding
from playproof.marathon.reviews import Review, ReviewQuestion, doubts, owed_reviews
from playproof.marathon.spending import Spend
from playproof.marathon.stopping import StopDecision
from playproof.marathon.versions import STANDING
from playproof.runs.records import Record, RunStatus


class RoundLine(Record):
    round: int
    outcome: RoundOutcome
    score: float
    gain: float | None
    adjustment: float
    notes: tuple[str, ...]
    forecast: float | None
    plateau: int
    lanes: tuple[str, ...]
    panel: PanelReason | None
    drift: bool
    regressions: tuple[Regression, ...]
    refused: tuple[Refusal, ...]
    game: Path
    spent: Spend

    @classmethod
    def of(cls, row: LedgerRow, folder: Path) -> Self:
        return cls(
            round=row.number,
            outcome=row.outcome,
            score=row.score,
            gain=row.gain,
            adjustment=row.adjustment,
            notes=tuple(note.text for note in row.notes),
            forecast=row.forecast,
            plateau=row.plateau,
            lanes=tuple(lane.title for lane in row.lanes),
            panel=row.panel.occasion if row.panel else None,
            drift=row.inspection.drift,
            regressions=row.inspection.regressions,
            refused=tuple(row.refused),
            game=folder / row.game,
            spent=row.spent,
        )


class MarathonResult(Record):
    """A marathon's score, its rounds, and what is left for a person to do."""

    run: Path
    status: RunStatus
    score: float | None
    standing: Literal["waypoint", "final"]
    floor: float | None
    stopped: StopDecision | None
    rounds: tuple[RoundLine, ...]
    ratchet: tuple[str, ...]
    unprotected: tuple[str, ...]
    findings: tuple[ReviewFinding, ...]
    reviews_owed: tuple[Review, ...]
    unverified: tuple[ReviewQuestion, ...]
    spent: Spend
    verification_share: float | None
    game: Path | None
    report: Path

    @classmethod
    def of(cls, ledger: Ledger, report: Path) -> Self:
        run, spent = ledger.run, Spend.read(ledger.run)
        return cls(
            run=run.path,
            status=run.ending().status,
            score=ledger.score,
            standing=ledger.standing,
            floor=ledger.floor,
            stopped=StopDecision(**dict(ledger.stopped)) if ledger.stopped else None,
            rounds=tuple(RoundLine.of(row, run.path) for row in ledger.rows),
            ratchet=tuple(each.id for each in ledger.ratchet),
            unprotected=tuple(ledger.unprotected),
            findings=tuple(ledger.review.findings),
            reviews_owed=tuple(owed_reviews(ledger)),
            unverified=tuple(doubts(ledger)),
            spent=spent,
            verification_share=spent.verification_share,
            game=run.path / STANDING if ledger.rows else None,
            report=report,
        )
