"""What a proof must have to count for a feature."""

from playproof.proofs.evidence import Proof
from playproof.proofs.features import Feature, Shown
from playproof.proofs.weighing import shortcut
from playproof.suites.scenarios import read_text_scenario

ONLY_TEXT = (
    "Its key input is seen to change nothing but words, and text proves only text. Expect the thing itself: "
    "a movement, a block, or a change in the picture apart from the words, caused by the same input as they are."
)


def refusal(feature: Feature, proof: Proof) -> str | None:
    """Why a proof does not count for this feature. None if it does."""
    if not proof.trial.holds:
        return proof.trial.detail
    if reason := shortcut(read_text_scenario(proof.trial.scenario)):
        return reason
    match feature.shown:
        case Shown.LOOKS:
            return None
        case Shown.SOUND:
            return _unheard(proof)
        case Shown.TEXT:
            return proof.refusal
        case Shown.PLAY:
            return proof.refusal or (ONLY_TEXT if proof.only_text else None)


def _unheard(proof: Proof) -> str | None:
    if not proof.trial.sounds:
        return "The game began no sound."
    if proof.without and proof.without.sounds == proof.trial.sounds:
        return "The game begins as many sounds without its key input, so that input is not heard to do anything."
    return None
