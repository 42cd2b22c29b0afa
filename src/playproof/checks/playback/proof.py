"""Tells whether a scenario proves anything: it must pass, and fail without its key input."""

from playproof.checks.playback.takes import Playback
from playproof.playtest.scenario.steps import Form, Scenario, Shows


def unfit(scenario: Scenario) -> str | None:
    """Why a scenario can prove nothing, whatever the game does."""
    if scenario.has(Form.STORAGE):
        return "It sets `storage`, so it does not reach its state by play."
    if not scenario.shows:
        return "It expects nothing that a player could see."
    if not scenario.key_input:
        return "It has no input before what it expects. Mark the line that causes it with `key:`."
    return None


def weigh(scenario: Scenario, played: Playback, without: Playback) -> tuple[str | None, set[Shows]]:
    """Why a scenario that passed proves nothing, and the kinds of expectation that failed without its key input."""
    shows = {
        Shows.TEXT if held.only_words or missed.only_words else held.step.form.shows
        for held, missed in zip(played.outcomes, without.outcomes, strict=True)
        if missed.holds is False and held.step.is_claim and held.step.form.shows
        if held.step.line > scenario.key_input[0].line
    }
    key, refusal = ", ".join(f"`{step.source}`" for step in scenario.key_input[:3]), None
    if without.holds:
        refusal = f"It passes without its key input ({key}), so it does not show that play caused anything."
    elif not shows:
        refusal = f"Without its key input ({key}) nothing that it expects is seen to fail. {without.detail}"
    return unfit(scenario) or refusal, shows
