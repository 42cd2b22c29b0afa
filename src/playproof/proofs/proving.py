"""Holds a game to its requirements: plays each one's proof, and has a judge confirm it."""

from collections.abc import Mapping, Sequence

from playproof.check.playback.takes import GameSetup
from playproof.judge.marking import save_scenario
from playproof.judge.request import TESTER_TURNS
from playproof.judge.rubric import Feature
from playproof.proofs.asking import Judge
from playproof.proofs.confirming import confirm
from playproof.proofs.evidence import Proof, TrialRequest
from playproof.proofs.exhibits import chosen_frames
from playproof.proofs.requirements import RequirementsFrozen
from playproof.proofs.rules import refusal
from playproof.proofs.status import ProofsSettled, ProofStatus, RequirementStatus
from playproof.proofs.tester import playtest
from playproof.proofs.trials import TrialRunner

NO_PROOF = "No proof of it was offered."


def examine(
    bench: TrialRunner, judge: Judge, features: Sequence[Feature], scenarios: Mapping[str, str], seed: int
) -> list[RequirementStatus]:
    plays = {name: TrialRequest(scenario=text, seed=seed, contrast=True, clip=True) for name, text in scenarios.items()}
    proofs = dict(zip(plays, bench.play(list(plays.values())), strict=True))
    return [_standing(judge, feature, proofs.get(feature.id)) for feature in features]


def _standing(judge: Judge, feature: Feature, proof: Proof | None) -> RequirementStatus:
    bare = RequirementStatus(id=feature.id, text=feature.text, status=ProofStatus.UNPROVED, detail=NO_PROOF)
    if proof is None:
        return bare
    status, detail = ProofStatus.UNPROVED, refusal(feature, proof)
    if not detail:
        confirmation = confirm(judge, feature, proof)
        status = {True: ProofStatus.PROVED, False: ProofStatus.UNPROVED, None: ProofStatus.UNCONFIRMED}[
            confirmation.confirmed
        ]
        detail = confirmation.reason
        if status is ProofStatus.UNPROVED:
            detail = f"A judge did not see it in the frames. {detail}"
    shown = {"frames": tuple(chosen_frames(proof.trial.frames)), "clip": proof.trial.clip}
    return bare.model_copy(update={"status": status, "detail": detail, **shown})


def settle(
    bench: TrialRunner, judge: Judge, features: Sequence[Feature], scenarios: Mapping[str, str], seed: int
) -> None:
    """Logs how they stand, and saves each proof as a scenario file."""
    found = examine(bench, judge, features, scenarios, seed)
    for place, each in enumerate(found):
        if each.id in scenarios:
            [trial] = bench.trials([TrialRequest(scenario=scenarios[each.id], seed=seed, contrast=True, clip=True)])
            path = save_scenario(bench.run, f"proof-{each.id}", each.text, trial)
            found[place] = each.model_copy(update={"scenario": path})
    bench.run.log(ProofsSettled(requirements=tuple(found)))


def prove_by_tester(judge: Judge, venue: GameSetup, features: Sequence[Feature], seed: int) -> None:
    """For a game made elsewhere: the AI play-tester writes the proofs."""
    judge.run.log(RequirementsFrozen(requirements=tuple(features)))
    with TrialRunner(judge.run, venue, "game") as bench:
        settle(bench, judge, features, proofs_by_tester(bench, judge, features, seed), seed)


def proofs_by_tester(bench: TrialRunner, judge: Judge, features: Sequence[Feature], seed: int) -> dict[str, str]:
    """For each feature, the AI play-tester's proof, or else its last attempt."""

    def vet(feature: Feature, proof: Proof) -> str | None:
        standing = _standing(judge, feature, proof)
        return standing.detail if standing.status is ProofStatus.UNPROVED else None

    found = playtest(judge, bench, features, seed=seed, turns=TESTER_TURNS, strict=True, vet=vet)
    tried = {name: proof.trial.scenario for name, proof in found.failed.items()}
    return tried | {each.feature: each.trial.scenario for each in found.evidence}
