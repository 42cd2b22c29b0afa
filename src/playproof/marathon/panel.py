"""The full panel: it marks every feature afresh, from the checks, the ratchet and whatever else can be proved."""

from collections.abc import Sequence

from playproof.judge.marking import from_checks, from_tours
from playproof.judge.panel import mark_by_panel, merge
from playproof.judge.tour import take_tours
from playproof.marathon.claims import refusals
from playproof.marathon.context import MarathonContext
from playproof.marathon.events import Break, Inspected, PanelReason, PanelSat
from playproof.marathon.ratchet import plays_of, protect, vetting
from playproof.proofs.evidence import Evidence
from playproof.proofs.runner import ScenarioRunner
from playproof.proofs.tester import playtest


def hold_panel(
    context: MarathonContext,
    runner: ScenarioRunner,
    number: int,
    inspected: Inspected,
    occasion: PanelReason,
    breaks: Sequence[Break] = (),
) -> PanelSat:
    if not inspected.boots:
        return PanelSat(round=number, occasion=occasion)
    context = context.with_fresh_judges(f"{occasion} panel of round {number}")
    ledger, method = context.ledger, context.request.method
    rubric, ratchet = ledger.rubric, [each for each in ledger.ratchet if each.feature]
    passed = from_checks(rubric.features.values(), context.checked(inspected), context.seed)
    protected = {each.feature for each in passed} | {each.feature for each in ratchet}
    wanted = [each for name, each in rubric.features.items() if name not in protected]
    # What has never had a mark is a gain only if round 0 lacked it.
    against = {each.id: 0 if number and not ledger.marks.get(each.id) else None for each in wanted}
    retired = {each.text for each in ledger.protections if each.id in ledger.review.retired}
    results = runner.results(plays_of(ratchet, context.seed, seen=True))
    known = {name: text for name, text in ledger.shown_by.items() if text not in retired}
    # Between the first panel and the last, new features are found by the rounds that claim them.
    searches = occasion in (PanelReason.FIRST, PanelReason.FINAL)
    earned = [each for each in wanted if ledger.marks.get(each.id) and (each.id in known or each.shown.needs_input)]
    with vetting(context, runner, against) as vet:
        found = playtest(
            context.judge,
            runner,
            wanted if searches else earned,
            about=rubric.game,
            seed=context.seed,
            turns=method.tester_turns,
            strict=True,
            known=known,
            leads=context.leads(inspected),
            vet=vet,
        )
    # The tours come last, since they need other browsers, which draw at full quality.
    tours = take_tours(runner, context.request.seeds)
    held = [Evidence(feature=p.feature or "", trial=t) for p, t in zip(ratchet, results, strict=True) if t.holds]
    evidence = [*passed, *held, *from_tours(wanted, tours), *found.evidence]
    shown = {each.feature for each in evidence}
    evidence += [Evidence(feature=each.feature, trial=each.trial) for each in breaks if each.feature in shown]
    seats = mark_by_panel(
        context.panel or [context.judge], rubric, evidence, method.seats, sparing=occasion is not PanelReason.FINAL
    )
    marks = merge(seats)
    tried = [
        each for each in wanted if each.shown.needs_input and each.id in found.failed and each.id not in found.absent
    ]
    return PanelSat(
        round=number,
        occasion=occasion,
        marks=marks,
        seats=seats,
        evidence=tuple(evidence),
        protections=protect(ledger, number, found.evidence, marks, against),
        shown_by={each.feature: each.trial.scenario for each in found.evidence if marks.get(each.feature)},
        refused=refusals(tried, found, against),
    )
