"""A marathon: rounds until a rule stops them, and the fresh panel that finishes it."""

from playproof.judge.rubric import rubric_from
from playproof.judge.scoring import rubric_era
from playproof.marathon.context import MarathonContext
from playproof.marathon.events import MarathonFinished, MarathonStopped, PanelReason, RoundPlanned, RubricFrozen
from playproof.marathon.ledger import Ledger
from playproof.marathon.notes import PendingNote
from playproof.marathon.panel import hold_panel
from playproof.marathon.planning import plan_round
from playproof.marathon.ratchet import write_copy
from playproof.marathon.reviews import owed_reviews
from playproof.marathon.round import Round
from playproof.marathon.scoring import record_score
from playproof.marathon.spending import Spend
from playproof.marathon.stopping import StopDecision, StopRule
from playproof.marathon.versions import show_standing
from playproof.proofs.asking import CostLimitError
from playproof.proofs.requirements import draft_requirements
from playproof.runs.writer import RunWriter


def run_marathon(context: MarathonContext) -> None:
    try:
        _play_rounds(context.within_cost_limit())
    except CostLimitError:
        bring_up_to_date(context.run)
        detail = f"${context.request.stop.max_cost:,.2f} leaves too little to end this round, which can be resumed"
        context.run.log(MarathonStopped(rule=StopRule.COST, detail=detail))


def _play_rounds(context: MarathonContext) -> None:
    run = context.run
    run.once(RubricFrozen, lambda: _freeze_rubric(context))
    if not context.ledger.rows:
        Round(context, 0).play_first()
    while True:
        plan = run.recall(RoundPlanned, round=len(context.ledger.rows))
        if not plan:
            next_step = _next_step(context)
            if isinstance(next_step, StopDecision):
                run.log(MarathonStopped(**dict(next_step)))
                return
            plan = next_step
            run.log(plan)
        Round(context, plan.round).play(plan)


def finish_marathon(context: MarathonContext) -> None:
    """On the build that stands. A round that was under way is left as it fell."""
    kept = context.ledger.kept
    assert kept

    def final_panel() -> MarathonFinished:
        with context.scenario_runner(kept.version) as runner:
            panel = hold_panel(context, runner, kept.number, kept.inspection, PanelReason.FINAL)
        return MarathonFinished(**dict(panel))

    context.run.once(MarathonFinished, final_panel)
    bring_up_to_date(context.run)


def bring_up_to_date(run: RunWriter) -> list[PendingNote]:
    """Logs the notes that wait in the inbox, which it returns, and brings the score and the copies up to date."""
    unread = Ledger.read(run.run).unread
    for received in unread:
        run.log(received)
    ledger = Ledger.read(run.run, with_inbox=False)
    if ledger.kept:
        record_score(run, ledger)
        show_standing(run, ledger.kept.version)
        write_copy(ledger)
    return [each.letter for each in unread]


def _freeze_rubric(context: MarathonContext) -> RubricFrozen:
    request, method = context.request, context.request.method
    rubric = request.rubric or rubric_from(draft_requirements(context.judge, request.build.task.prompt))
    panel = context.panel or (context.judge,)
    era = rubric_era(rubric, request.build.input, context.judge, panel, method.seats, method.tester_turns)
    return RubricFrozen(rubric=rubric, era=era, builder=context.builder.name)


def _next_step(context: MarathonContext) -> RoundPlanned | StopDecision:
    if any(pending.note is None for pending in bring_up_to_date(context.run)):
        return StopDecision(rule=StopRule.PAUSE, detail="a person asked for a pause")
    ledger = context.ledger
    rules, rounds = ledger.request.stop, [row.spent for row in ledger.rows]
    scores = [*(row.score for row in ledger.rows[:-1]), ledger.score or 0]
    if stop := rules.reached(scores, Spend.read(context.run.run), rounds) or rules.plateau(ledger.progress):
        return stop
    if ledger.request.method.attended and (owed := owed_reviews(ledger)):
        return StopDecision(rule=StopRule.REVIEW, detail=f"round {owed[-1].round} is owed a review: {owed[-1].why}")
    plan = plan_round(context)
    return rules.not_worth(plan.forecast, rounds) or plan
