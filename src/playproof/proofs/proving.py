"""Holds a game to its requirements: plays each one's proof, and has a judge confirm it."""

from collections.abc import Mapping, Sequence
from itertools import islice

from pydantic import BaseModel, Field

from playproof.proofs.asking import BlindError, CostLimitError, Judge
from playproof.proofs.evidence import Proof, ScenarioRequest, ScenarioResult
from playproof.proofs.features import Feature
from playproof.proofs.leads import NO_LEADS, Leads
from playproof.proofs.requirements import RequirementsFrozen
from playproof.proofs.result_summary import captions_of, chosen_frames, inputs_of, measured_in
from playproof.proofs.rules import refusal
from playproof.proofs.runner import ScenarioRunner
from playproof.proofs.status import ProofsSettled, ProofStatus, RequirementStatus
from playproof.proofs.tester import playtest
from playproof.proofs.wording import GUARD, PROMPTS
from playproof.runs.writer import RunWriter
from playproof.scenario.parser import SUFFIX
from playproof.scenario.playback import GameSetup
from playproof.suites.scenarios import read_text_scenario

# The most requests that the play-tester makes to write the proofs of a list of requirements.
PROVING_TURNS = 8
# The most of the plays already found that are tried as the proof of one requirement.
MOST_GUESSES = 2
SCENARIOS = "scenarios"
NO_PROOF = "No proof of it was offered."


class _Answer(BaseModel):
    seen: str = ""
    shown: bool = Field(strict=True)


def examine(
    runner: ScenarioRunner, judge: Judge, features: Sequence[Feature], scenarios: Mapping[str, str], seed: int
) -> list[RequirementStatus]:
    """The status of each requirement, given the scenario that is offered for it under its id."""
    plays = {
        name: ScenarioRequest(scenario=text, seed=seed, contrast=True, clip=True) for name, text in scenarios.items()
    }
    proofs = dict(zip(plays, runner.play(list(plays.values())), strict=True))
    return [_status_of(judge, feature, proofs.get(feature.id)) for feature in features]


def _status_of(judge: Judge, feature: Feature, proof: Proof | None) -> RequirementStatus:
    bare = RequirementStatus(id=feature.id, text=feature.text, status=ProofStatus.UNPROVED, detail=NO_PROOF)
    if proof is None:
        return bare
    status, detail = ProofStatus.UNPROVED, refusal(feature, proof)
    if not detail:
        status, detail = confirm(judge, feature, proof)
        if status is ProofStatus.UNPROVED:
            detail = f"A judge did not see it in the frames. {detail}"
    shown = {"frames": tuple(chosen_frames(proof.trial.frames)), "clip": proof.trial.clip}
    return bare.model_copy(update={"status": status, "detail": detail, **shown})


def confirm(judge: Judge, feature: Feature, proof: Proof) -> tuple[ProofStatus, str]:
    """Asks a judge, who sees only the inputs and the frames, whether they show the feature. Gives its reason too."""
    frames = chosen_frames(proof.trial.frames)
    without = proof.without.frames[-1:] if proof.without and not proof.shows_a_refusal else ()
    scenario = read_text_scenario(proof.trial.scenario)
    text = PROMPTS.render(
        "confirm-frames",
        feature=feature,
        proof=proof,
        count=len(frames),
        captions=captions_of(frames),
        without=without,
        inputs=inputs_of(scenario),
        any_key=bool(scenario.key_input),
        measured=measured_in(scenario),
    )
    try:
        answer = judge.ask(
            f"confirm/{feature.id}",
            _Answer,
            system=PROMPTS.render("confirm", guard=GUARD),
            text=text,
            images=[frame.path for frame in (*frames, *without)],
        )
    except BlindError:
        return ProofStatus.UNCONFIRMED, "No judge that can see has looked at its frames."
    except CostLimitError:
        return ProofStatus.UNCONFIRMED, "The run reached its limit of cost before a judge could look at its frames."
    return (ProofStatus.PROVED if answer.shown else ProofStatus.UNPROVED), answer.seen


def settle(
    runner: ScenarioRunner, judge: Judge, features: Sequence[Feature], scenarios: Mapping[str, str], seed: int
) -> None:
    """Logs the status of each requirement, and saves each proof as a scenario file."""
    found = examine(runner, judge, features, scenarios, seed)
    for place, each in enumerate(found):
        if each.id in scenarios:
            [result] = runner.results(
                [ScenarioRequest(scenario=scenarios[each.id], seed=seed, contrast=True, clip=True)]
            )
            path = save_scenario(runner.run, f"proof-{each.id}", each.text, result)
            found[place] = each.model_copy(update={"scenario": path})
    runner.run.log(ProofsSettled(requirements=tuple(found)))


def prove_by_tester(
    judge: Judge, setup: GameSetup, features: Sequence[Feature], seed: int, leads: Leads = NO_LEADS
) -> None:
    """For a game made elsewhere: the AI play-tester writes the proofs."""
    judge.run.log(RequirementsFrozen(requirements=tuple(features)))
    with ScenarioRunner(judge.run, setup, "game") as runner:
        settle(runner, judge, features, proofs_by_tester(runner, judge, features, seed, leads), seed)


def proofs_by_tester(
    runner: ScenarioRunner, judge: Judge, features: Sequence[Feature], seed: int, leads: Leads
) -> dict[str, str]:
    """For each feature, the AI play-tester's proof, or else its last attempt."""

    def vet(feature: Feature, proof: Proof) -> str | None:
        found = _status_of(judge, feature, proof)
        return found.detail if found.status is ProofStatus.UNPROVED else None

    def is_proof(feature: Feature, scenario: str) -> bool:
        """A guess counts only once a judge has seen it."""
        [proof] = runner.play([ScenarioRequest(scenario=scenario, seed=seed, contrast=True)])
        return _status_of(judge, feature, proof).status is ProofStatus.PROVED

    known = {}
    for feature in features:
        guesses = (lead.as_proof_of(feature) for lead in leads.plays if lead.may_show(feature))
        if proof := next((text for text in islice(guesses, MOST_GUESSES) if is_proof(feature, text)), None):
            known[feature.id] = proof
    found = playtest(
        judge, runner, features, seed=seed, turns=PROVING_TURNS, strict=True, known=known, leads=leads, vet=vet
    )
    tried = {name: proof.trial.scenario for name, proof in found.failed.items()}
    return tried | {each.feature: each.trial.scenario for each in found.evidence}


def save_scenario(run: RunWriter, name: str, claim: str, result: ScenarioResult) -> str:
    """Writes it where `playproof check --scenario` can play it, and gives its path in the run."""
    path = f"{SCENARIOS}/{name}{SUFFIX}"
    (run.path / SCENARIOS).mkdir(exist_ok=True)
    steps = [line for line in result.scenario.strip().splitlines() if not line.lower().startswith("seed ")]
    lines = [f"# {' '.join(claim.split())}", f"seed {result.seed}", *steps, ""]
    (run.path / path).write_text("\n".join(lines), encoding="utf-8")
    return path
