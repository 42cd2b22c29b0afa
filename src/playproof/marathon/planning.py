"""Has the builder plan a round: a few lanes from the ranked gaps, its campaign, and a forecast."""

from pydantic import BaseModel, Field

from playproof.marathon.context import PROMPTS, MarathonContext
from playproof.marathon.events import Lane, RoundPlanned
from playproof.marathon.ledger import Ledger
from playproof.proofs.features import NonEmptyText
from playproof.proofs.result_summary import steps_of
from playproof.proofs.wording import GUARD

MOST_GAPS = 40


class _Lane(BaseModel):
    title: NonEmptyText = Field(max_length=120)
    brief: NonEmptyText
    features: list[str] = []
    findings: list[int] = []


class _Plan(BaseModel):
    campaign: str
    lanes: list[_Lane] = Field(min_length=1)
    forecast: float = Field(ge=0, le=100, strict=True)


def plan_round(context: MarathonContext) -> RoundPlanned:
    ledger, most = context.ledger, context.request.method.lanes
    features = ledger.rubric.features

    def objection(plan: _Plan) -> str | None:
        unknown = [name for lane in plan.lanes for name in lane.features if name not in features]
        if unknown:
            return f"These are not ids of features: {', '.join(unknown)}."
        return f"Plan at most {most} lanes." if len(plan.lanes) > most else None

    plan = context.builder.ask(
        "plan",
        _Plan,
        system=PROMPTS.render("plan", most=most, minutes=context.request.build.limits.minutes, guard=GUARD),
        text=PROMPTS.render(
            "plan-standing",
            ledger=ledger,
            gaps=ledger.rubric.gaps(ledger.review.overrule(ledger.marks))[:MOST_GAPS],
            reasons=_reasons(ledger),
            steps=steps_of,
        ),
        objection=objection,
    )
    lanes = _led_by_findings(ledger, [Lane(**lane.model_dump()) for lane in plan.lanes])
    return RoundPlanned(round=len(ledger.rows), campaign=plan.campaign, lanes=lanes, forecast=plan.forecast)


def _reasons(ledger: Ledger) -> dict[str, str]:
    """The judges' latest reason for the mark of each feature."""
    reasons: dict[str, str] = {}
    for row in ledger.rows:
        if row.priced:
            reasons |= row.priced.reasons
        if row.panel and row.panel.seats:
            reasons |= row.panel.seats[0].reasons
    return reasons


def _led_by_findings(ledger: Ledger, lanes: list[Lane]) -> tuple[Lane, ...]:
    """Lanes for a person's findings go first, and the first takes any that no lane has yet had."""
    still_open = {finding.number for finding in ledger.review.open_findings}
    earlier = [lane for row in ledger.rows if row.is_kept and row.plan for lane in row.plan.lanes]
    left_out = still_open - {number for lane in (*earlier, *lanes) for number in lane.findings}
    lanes = sorted(lanes, key=lambda lane: still_open.isdisjoint(lane.findings))
    findings = [still_open.intersection(lane.findings) for lane in lanes]
    findings[0] |= left_out
    return tuple(
        lane.model_copy(update={"findings": tuple(sorted(own))}) for lane, own in zip(lanes, findings, strict=True)
    )
