"""The first step of verification: the checks and the ratchet. A model is asked only when a scenario newly fails."""

from collections.abc import Iterator

from playproof.check.starts import found_by_search
from playproof.judge.checking import SuiteResult
from playproof.judge.marking import gate_failure
from playproof.marathon.context import MarathonContext
from playproof.marathon.events import Built, Inspected, Protection, Regression
from playproof.marathon.ratchet import new_faults, plays_of, threw_before, vetting
from playproof.proofs.evidence import Proof
from playproof.proofs.features import Feature
from playproof.proofs.proving import confirm
from playproof.proofs.runner import ScenarioRunner
from playproof.proofs.status import ProofStatus
from playproof.proofs.tester import playtest

REPROVING_TURNS = 3


def inspect(context: MarathonContext, runner: ScenarioRunner, built: Built) -> Inspected:
    ledger, version = context.ledger, built.version
    before = ledger.kept.inspection if ledger.kept else None
    found = Inspected(round=built.round, repair=built.repair, check=built.check)
    if not version.entry:
        gone = (Regression(id="loads", detail="There is no page to open."),) if before and before.check else ()
        return found.model_copy(update={"check": None, "regressions": gone})

    checked = context.checked(found)
    result, worse = checked.result, tuple(_worse_checks(context, runner, checked))
    prints = [row.inspection.fingerprint for row in ledger.rows if row.is_kept and row.inspection.fingerprint]
    found = found.model_copy(
        update={
            "checks": {verdict.id: verdict.status for verdict in result.binding_checks},
            "unreached": {each.id: each.detail for each in result.checks if each not in result.binding_checks},
            "advisories": {advisory.id: advisory.detail for advisory in result.advisories},
            "boots": not gate_failure(ledger.rubric, result),
            "fingerprint": result.fingerprint,
            "drift": bool(prints and result.fingerprint) and result.fingerprint != prints[-1],
            "regressions": worse,
        }
    )
    if not found.boots:
        return found

    results = dict(zip(ledger.ratchet, runner.results(plays_of(ledger.ratchet, context.seed, seen=False)), strict=True))
    # A finding's scenario is expected to fail until the finding is mended.
    newly = [p for p, result in results.items() if not result.holds and (p.feature or (before and p.id in before.held))]
    reproved = {each.id: new for each in newly if (new := _prove_again(context, runner, each, found))}
    lost = tuple(
        Regression(id=each.id, detail=results[each].detail, scenario=None if each.saved else each.text)
        for each in newly
        if each.id not in reproved
    )
    return found.model_copy(
        update={
            "held": tuple(each.id for each, result in results.items() if result.holds),
            "failing": tuple(each.id for each, result in results.items() if not result.holds),
            "reproved": tuple(reproved.values()),
            "regressions": worse + lost,
        }
    )


def _worse_checks(context: MarathonContext, runner: ScenarioRunner, checked: SuiteResult) -> Iterator[Regression]:
    ledger = context.ledger
    found = found_by_search(ledger.run.path / checked.path, checked.result)
    for verdict in new_faults([row.inspection.checks for row in ledger.rows if row.is_kept], checked.result):
        if verdict.id == "no_errors" and verdict.id in found and threw_before(context, runner, found[verdict.id]):
            continue
        file = ledger.run.path / checked.path / verdict.scenario if verdict.scenario else None
        yield Regression(id=verdict.id, detail=verdict.detail, scenario=file.read_text("utf-8") if file else None)


def _prove_again(
    context: MarathonContext, runner: ScenarioRunner, old: Protection, found: Inspected
) -> Protection | None:
    """The game may only have changed its menus or its land. The new scenario meets all that the old one did."""
    if not old.feature:
        return None
    rubric = context.ledger.rubric
    with vetting(context, runner, {old.feature: old.against}) as vet:

        def vet_and_confirm(feature: Feature, proof: Proof) -> str | None:
            if refusal := vet(feature, proof):
                return refusal
            status, reason = confirm(context.judge, feature, proof)
            return None if status is ProofStatus.PROVED else f"Its frames do not show the feature. {reason}"

        shown = playtest(
            context.judge,
            runner,
            [rubric.features[old.feature]],
            about=rubric.game,
            seed=context.seed,
            turns=min(REPROVING_TURNS, context.request.method.tester_turns),
            strict=True,
            hints={old.feature: old.text},
            leads=context.leads(found),
            vet=vet_and_confirm,
        )
    if not shown.evidence:
        return None
    text = shown.evidence[0].trial.scenario
    return old.model_copy(update={"version": old.version + 1, "text": text, "round": found.round})
