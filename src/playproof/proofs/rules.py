"""The rules of a proof: it must pass, its key input must be seen to matter, and it must suit its feature."""

from playproof.proofs.evidence import Proof
from playproof.proofs.features import Feature, Shown
from playproof.scenario.contrast import missed_evidence, shown_to_work
from playproof.scenario.playback import Playback
from playproof.scenario.steps import EvidenceKind, Form, Scenario
from playproof.suites.scenarios import read_text_scenario

TO_FORBID = (
    "To show that the game refuses an input, first use the same key or button where it works, "
    "in a part of the picture that you then expect to be unchanged."
)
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


def shortcut(scenario: Scenario) -> str | None:
    """Why a scenario does not count as a proof of any kind."""
    if scenario.has(Form.STORAGE):
        return "It sets `storage`, so it does not reach its state by play."
    if scenario.has(Form.ALLOW_ERRORS):
        return "It has `allow errors`, and a proof may not. Mend what the game throws."
    return None


def unfit(scenario: Scenario) -> str | None:
    """Why a scenario can prove nothing about an input, whatever the game does."""
    if reason := shortcut(scenario):
        return reason
    if not scenario.shows:
        return "It expects nothing that a player could see."
    if not scenario.key_input:
        return "It has no input before what it expects. Mark the line that causes it with `key:`."
    return None


def weigh(scenario: Scenario, played: Playback, without: Playback) -> tuple[str | None, set[EvidenceKind]]:
    """Why a scenario that passed proves nothing, and the kinds of expectation that depend on its input."""
    key, refusal = ", ".join(f"`{step.source}`" for step in scenario.key_input[:3]), None
    if without.failure:
        shows = {EvidenceKind.TEXT} if played.words_apart else missed_evidence(scenario, played, without)
        if not shows:
            refusal = f"Without its key input ({key}) nothing that it expects is seen to fail. {without.detail}"
    else:
        shows = set(shown_to_work(scenario, played, played.control)) if played.control else set()
        if not shows:
            refusal = f"It passes without its key input ({key}), so it does not show that play caused anything."
            refusal += f" {TO_FORBID}"
    return unfit(scenario) or refusal, shows
