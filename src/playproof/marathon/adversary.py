"""The judge that tries to break a round's build. A fault counts only once play has shown it."""

from pydantic import BaseModel, Field

from playproof.marathon.context import PROMPTS, MarathonContext
from playproof.marathon.events import Break, Built, Challenged, Proved, RoundPlanned
from playproof.marathon.versions import diff
from playproof.proofs.evidence import ScenarioRequest
from playproof.proofs.features import NonEmptyText
from playproof.proofs.result_summary import describe_result, frame_sheet, steps_of
from playproof.proofs.runner import ScenarioRunner
from playproof.proofs.wording import GUARD
from playproof.scenario.steps import VOCABULARY

MOST_ATTACKS = 4


class _Attack(BaseModel):
    claim: NonEmptyText
    feature: str | None = None
    steps: list[str] = Field(min_length=1)


class _Attacks(BaseModel):
    attacks: list[_Attack]


class _Faults(BaseModel):
    faults: list[int]


def challenge(
    context: MarathonContext, runner: ScenarioRunner, plan: RoundPlanned, built: Built, proved: Proved
) -> Challenged:
    ledger, judge = context.ledger, context.judge
    assert ledger.kept
    if not (changed := diff(context.run, ledger.kept.version, built.version)):
        return Challenged(round=plan.round)
    features = ledger.rubric.features
    answer = judge.ask(
        "adversary",
        _Attacks,
        system=PROMPTS.render("adversary", vocabulary=VOCABULARY, guard=GUARD, most=MOST_ATTACKS),
        text=PROMPTS.render(
            "adversary-round",
            claims=[features[name] for name in plan.claims],
            earned=[name for name, mark in ledger.marks.items() if mark],
            evidence=[each for each in proved.evidence if features[each.feature].shown.needs_input],
            steps=steps_of,
            diff=changed,
        ),
    )
    attacks = answer.attacks[:MOST_ATTACKS]
    results = runner.results([ScenarioRequest(scenario="\n".join(each.steps), seed=context.seed) for each in attacks])
    failed = [
        Break(feature=attack.feature if attack.feature in features else None, claim=attack.claim, trial=result)
        for attack, result in zip(attacks, results, strict=True)
        if result.holds is False and result.frames
    ]
    if not failed:
        return Challenged(round=plan.round, tried=len(attacks))
    verdict = judge.ask(
        "adversary",
        _Faults,
        system=PROMPTS.render("faults", guard=GUARD),
        text="\n".join(
            f"{number}. {each.claim} {describe_result(each.trial)}" for number, each in enumerate(failed, 1)
        ),
        images=[path for each in failed if (path := frame_sheet(context.run, each.trial))],
    )
    breaks = tuple(each for number, each in enumerate(failed, 1) if number in verdict.faults)
    return Challenged(round=plan.round, tried=len(attacks), breaks=breaks)
