"""What a round claims: replays prove it, or else the play-tester tries to, and one judge prices what was proved."""

from functools import partial

from playproof.check.results import Status
from playproof.judge.marking import from_checks, from_tours
from playproof.judge.panel import mark_alone
from playproof.judge.tour import take_tours, views_of
from playproof.marathon.context import PROMPTS, MarathonContext
from playproof.marathon.events import Inspected, LaneBuilt, Priced, Proved, Refusal, RoundPlanned
from playproof.marathon.ledger import Ledger
from playproof.marathon.ratchet import Against, protect, vetting
from playproof.proofs.features import Feature, Shown
from playproof.proofs.runner import ScenarioRunner
from playproof.proofs.tester import TesterFindings, playtest

NO_SCENARIO = "The play-tester found no scenario that shows it."


def prove_claims(context: MarathonContext, runner: ScenarioRunner, plan: RoundPlanned, inspected: Inspected) -> Proved:
    ledger = context.ledger
    assert ledger.kept
    features, before = ledger.rubric.features, ledger.kept.inspection.checks
    mended = [each for each in features.values() if before.get(each.check or "") is not Status.PASS]
    passed = from_checks(mended, context.checked(inspected), context.seed)
    wanted = [features[name] for name in plan.claims if name not in {each.feature for each in passed}]
    against = _against(ledger, plan)
    lanes = [each for each in ledger.under_way if isinstance(each, LaneBuilt)]
    # An earlier scenario of looks or sound shows them as they are now. One of play would show nothing new.
    known = {name: text for name, text in ledger.shown_by.items() if not features[name].shown.needs_input}
    for lane in lanes:
        known |= lane.scenarios
    looks = [each for each in wanted if each.shown is Shown.LOOKS]
    played = [each for each in wanted if each not in looks]
    with vetting(context, runner, against) as vet:
        about = PROMPTS.render("claims", game=ledger.rubric.game, plan=plan, lanes=lanes)
        show = partial(
            playtest, context.judge, runner, about=about, seed=context.seed, strict=True, known=known, vet=vet
        )
        found = show(played, turns=context.request.method.tester_turns, leads=context.leads(inspected))
        seen = show(looks, turns=0).evidence
    toured = from_tours(looks, take_tours(runner, [context.seed])) if looks else []
    evidence = (*passed, *found.evidence, *toured, *seen)
    return Proved(round=plan.round, evidence=evidence, refused=refusals(played, found, against))


def price(context: MarathonContext, plan: RoundPlanned, proved: Proved) -> Priced:
    """Its evidence shows only what is new, so this judge can raise a mark and cannot lower one."""
    ledger = context.ledger
    if not proved.evidence:
        return Priced(round=plan.round)
    brief = PROMPTS.render("price", marks={each.feature: ledger.marks.get(each.feature, 0) for each in proved.evidence})
    seat = mark_alone("pricer", PROMPTS.render("pricer"), context.judge, ledger.rubric, proved.evidence, brief)
    raised = {name: mark for name, mark in seat.marks.items() if mark > ledger.marks.get(name, 0)}
    return Priced(
        round=plan.round,
        marks=raised,
        reasons=seat.reasons,
        note=seat.note,
        protections=protect(ledger, plan.round, proved.evidence, raised, _against(ledger, plan)),
        # A panel takes its own tours.
        shown_by={
            each.feature: each.trial.scenario
            for each in proved.evidence
            if each.feature in raised and not views_of(each.trial)
        },
    )


def refusals(wanted: list[Feature], found: TesterFindings, against: Against) -> tuple[Refusal, ...]:
    shown = {each.feature for each in found.evidence}
    return tuple(
        Refusal(
            feature=each.id,
            reason=(each.id in found.failed and found.failed[each.id].refusal) or NO_SCENARIO,
            since=against.get(each.id) or 0,
        )
        for each in wanted
        if each.id not in shown
    )


def _against(ledger: Ledger, plan: RoundPlanned) -> Against:
    """A feature that was built and not proved can still earn its mark later."""
    assert ledger.kept
    unearned = ledger.unearned
    return {name: unearned[name].since if name in unearned else ledger.kept.number for name in plan.claims}
