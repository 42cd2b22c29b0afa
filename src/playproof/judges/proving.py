"""What a proof must have to count for a feature."""

from playproof.judges.evidence import Proof
from playproof.judges.rubric import Feature, Shown

ONLY_TEXT = (
    "All that its key input is seen to change is words, and text proves only text. "
    "Expect the thing itself: a movement, a block, or a change in the picture apart from the words."
)


def refusal(feature: Feature, proof: Proof) -> str | None:
    """Why it does not count."""
    if not proof.trial.holds:
        return proof.trial.detail
    match feature.shown:
        case Shown.LOOKS:
            return None
        case Shown.SOUND:
            return None if proof.trial.sounds else "The game began no sound."
        case Shown.TEXT:
            return proof.refusal
        case Shown.PLAY:
            return proof.refusal or (ONLY_TEXT if proof.only_text else None)
