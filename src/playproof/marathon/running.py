"""A marathon: rounds until a rule stops them, and the fresh panel that finishes it."""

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
from playproof.proofs.requirements import draft_requirements, rubric_from
from playproof.runs.writer import RunWriter


def run_marathon(course: MarathonContext) -> None:
    try:
        _play_rounds(course.within_cost_limit())
    except CostLimitError:
        settle(course.run)
        detail = f"${course.request.stop.max_cost:,.2f} leaves too little to end this round, which can be resumed"
        course.run.log(MarathonStopped(rule=StopRule.COST, detail=detail))


def _play_rounds(course: MarathonContext) -> None:
    run = course.run
    if not run.run.events(RubricFrozen):
        _frame(course)
    if not course.ledger.rows:
        Round(course, 0).play_first()
    while True:
        plan = next((phase for phase in course.ledger.under_way if isinstance(phase, RoundPlanned)), None)
        if not plan:
            next_step = _next_step(course)
            if isinstance(next_step, StopDecision):
                run.log(MarathonStopped(**dict(next_step)))
                return
            run.log(plan := next_step)
        Round(course, plan.round).play(plan)


def finish_marathon(course: MarathonContext) -> None:
    """On the build that stands. A round that was under way is left as it fell."""
    kept = course.ledger.kept
    assert kept
    if not course.ledger.final:
        course.run.log(
            MarathonFinished(**dict(hold_panel(course, kept.number, kept.version, kept.inspection, PanelReason.FINAL)))
        )
    settle(course.run)


def settle(run: RunWriter) -> list[PendingNote]:
    """Takes in people's letters, which it returns, and brings the score and the copies up to date."""
    letters = Ledger.read(run.run).unheard
    for letter in letters:
        run.log(letter)
    ledger = Ledger.read(run.run, with_inbox=False)
    if ledger.kept:
        record_score(run, ledger)
        show_standing(run, ledger.kept.version)
        write_copy(ledger)
    return [each.letter for each in letters]


def _frame(course: MarathonContext) -> None:
    request, method = course.request, course.request.method
    rubric = request.rubric or rubric_from(draft_requirements(course.judge, request.build.task.prompt))
    panel = course.panel or (course.judge,)
    era = rubric_era(rubric, request.build.input, course.judge, panel, method.seats, method.tester_turns)
    course.run.log(RubricFrozen(rubric=rubric, era=era, builder=course.builder.name))


def _next_step(course: MarathonContext) -> RoundPlanned | StopDecision:
    if any(letter.note is None for letter in settle(course.run)):
        return StopDecision(rule=StopRule.PAUSE, detail="a person asked for a pause")
    ledger = course.ledger
    rules, rounds = ledger.request.stop, [row.spent for row in ledger.rows]
    scores = [*(row.score for row in ledger.rows[:-1]), ledger.score or 0]
    if stop := rules.reached(scores, Spend.read(course.run.run), rounds) or rules.plateau(scores):
        return stop
    if ledger.request.method.attended and (owed := owed_reviews(ledger)):
        return StopDecision(rule=StopRule.REVIEW, detail=f"round {owed[-1].round} is owed a review: {owed[-1].why}")
    plan = plan_round(course)
    return rules.not_worth(plan.forecast, rounds) or plan
