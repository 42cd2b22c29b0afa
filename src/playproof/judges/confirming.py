"""Has a judge, who sees only a requirement and the frames, say whether a proof shows what it claims."""

from pydantic import BaseModel, Field

from playproof.judges.asking import BlindError, Judge
from playproof.judges.evidence import Confirmation, Proof
from playproof.judges.exhibits import chosen_frames
from playproof.judges.rubric import Feature
from playproof.judges.wording import GUARD, PROMPTS

UNSEEN = Confirmation(confirmed=None, reason="No judge that can see has looked at its frames.")


class _Answer(BaseModel):
    seen: str = ""
    shown: bool = Field(strict=True)


def confirm(judge: Judge | None, feature: Feature, proof: Proof) -> Confirmation:
    if judge is None:
        return UNSEEN
    frames = chosen_frames(proof.trial.frames)
    without = proof.without.frames[-1:] if proof.without else ()
    try:
        answer = judge.ask(
            f"confirm/{feature.id}",
            _Answer,
            system=PROMPTS.render("confirm", guard=GUARD),
            text=PROMPTS.render("confirm-frames", feature=feature, proof=proof, count=len(frames), without=without),
            images=[frame.path for frame in (*frames, *without)],
        )
    except BlindError:
        return UNSEEN
    return Confirmation(confirmed=answer.shown, reason=answer.seen)
