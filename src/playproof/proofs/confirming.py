"""Has a judge, who sees only a requirement, the inputs and the frames, say whether a proof shows what it claims."""

from pydantic import BaseModel, Field

from playproof.proofs.asking import BlindError, CostLimitError, Judge
from playproof.proofs.evidence import Confirmation, Proof
from playproof.proofs.features import Feature
from playproof.proofs.trial_summary import chosen_frames, inputs_of, measured_in
from playproof.proofs.wording import GUARD, PROMPTS
from playproof.suites.scenarios import read_text_scenario

UNSEEN = Confirmation(confirmed=None, reason="No judge that can see has looked at its frames.")
UNPAID = Confirmation(
    confirmed=None, reason="The run reached its limit of cost before a judge could look at its frames."
)


class _Answer(BaseModel):
    """What the judge saw in the frames, and whether that is the claim."""

    seen: str = ""
    shown: bool = Field(strict=True)


def confirm(judge: Judge | None, feature: Feature, proof: Proof) -> Confirmation:
    if judge is None:
        return UNSEEN
    frames = chosen_frames(proof.trial.frames)
    without = proof.without.frames[-1:] if proof.without and not proof.shows_a_refusal else ()
    scenario = read_text_scenario(proof.trial.scenario)
    text = PROMPTS.render(
        "confirm-frames",
        feature=feature,
        proof=proof,
        count=len(frames),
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
        return UNSEEN
    except CostLimitError:
        return UNPAID
    return Confirmation(confirmed=answer.shown, reason=answer.seen)
