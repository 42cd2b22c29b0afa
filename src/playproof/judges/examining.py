"""Holds a game to its requirements: plays each one's proof, and has a judge confirm it."""

from collections.abc import Mapping, Sequence

from playproof.checks.playback.takes import Venue
from playproof.judges.asking import Judge
from playproof.judges.bench import Bench
from playproof.judges.confirming import confirm
from playproof.judges.evidence import Play, Proof
from playproof.judges.exhibits import chosen_frames
from playproof.judges.marking import save_scenario
from playproof.judges.proofs import Proven, Settled, Standing
from playproof.judges.proving import refusal
from playproof.judges.request import TESTER_TURNS
from playproof.judges.requirements import Frozen
from playproof.judges.rubric import Feature
from playproof.judges.tester import playtest

NO_PROOF = "No proof of it was offered."


def examine(
    bench: Bench, judge: Judge, features: Sequence[Feature], scenarios: Mapping[str, str], seed: int
) -> list[Standing]:
    plays = {name: Play(scenario=text, seed=seed, contrast=True, clip=True) for name, text in scenarios.items()}
    proofs = dict(zip(plays, bench.play(list(plays.values())), strict=True))
    return [_standing(judge, feature, proofs.get(feature.id)) for feature in features]


def _standing(judge: Judge, feature: Feature, proof: Proof | None) -> Standing:
    bare = Standing(id=feature.id, text=feature.text, status=Proven.UNPROVED, detail=NO_PROOF)
    if proof is None:
        return bare
    status, detail = Proven.UNPROVED, refusal(feature, proof)
    if not detail:
        confirmation = confirm(judge, feature, proof)
        status = {True: Proven.PROVED, False: Proven.UNPROVED, None: Proven.UNCONFIRMED}[confirmation.confirmed]
        detail = confirmation.reason
        if status is Proven.UNPROVED:
            detail = f"A judge did not see it in the frames. {detail}"
    shown = {"frames": tuple(chosen_frames(proof.trial.frames)), "clip": proof.trial.clip}
    return bare.model_copy(update={"status": status, "detail": detail, **shown})


def settle(bench: Bench, judge: Judge, features: Sequence[Feature], scenarios: Mapping[str, str], seed: int) -> None:
    """Logs how they stand, and saves each proof as a scenario file."""
    found = examine(bench, judge, features, scenarios, seed)
    for place, each in enumerate(found):
        if each.id in scenarios:
            [trial] = bench.trials([Play(scenario=scenarios[each.id], seed=seed, contrast=True, clip=True)])
            path = save_scenario(bench.run, f"proof-{each.id}", each.text, trial)
            found[place] = each.model_copy(update={"scenario": path})
    bench.run.log(Settled(requirements=tuple(found)))


def prove_by_tester(judge: Judge, venue: Venue, features: Sequence[Feature], seed: int) -> None:
    """For a game made elsewhere: the AI play-tester writes the proofs."""
    judge.run.log(Frozen(requirements=tuple(features)))
    with Bench(judge.run, venue, "game") as bench:
        settle(bench, judge, features, proofs_by_tester(bench, judge, features, seed), seed)


def proofs_by_tester(bench: Bench, judge: Judge, features: Sequence[Feature], seed: int) -> dict[str, str]:
    """For each feature, the AI play-tester's proof, or else its last attempt."""

    def vet(feature: Feature, proof: Proof) -> str | None:
        standing = _standing(judge, feature, proof)
        return standing.detail if standing.status is Proven.UNPROVED else None

    found = playtest(judge, bench, features, seed=seed, turns=TESTER_TURNS, strict=True, vet=vet)
    tried = {name: proof.trial.scenario for name, proof in found.failed.items()}
    return tried | {each.feature: each.trial.scenario for each in found.evidence}
