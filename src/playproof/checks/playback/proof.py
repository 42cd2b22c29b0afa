"""Tells whether a scenario proves anything: it must pass, and fail without its key input."""

from playproof.checks.playback.takes import Playback
from playproof.playtest.controls import FEWEST_PIXELS
from playproof.playtest.pictures import changed
from playproof.playtest.scenario.sight import Sight
from playproof.playtest.scenario.steps import Form, Scenario, Shows

# Pixels about a text that its shadow or glow may take.
HALO = 14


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
    missed = [outcome.step for outcome in without.outcomes if outcome.holds is False and outcome.step.is_claim]
    shows = {step.form.shows for step in missed if step.form.shows and step.line > scenario.key_input[0].line}
    if Shows.PICTURE in shows and _only_words_differ(played.sight, without.sight):
        shows = shows - {Shows.PICTURE} | {Shows.TEXT}
    key, refusal = ", ".join(f"`{step.source}`" for step in scenario.key_input[:3]), None
    if without.holds:
        refusal = f"It passes without its key input ({key}), so it does not show that play caused anything."
    elif not shows:
        refusal = f"Without its key input ({key}) nothing that it expects is seen to fail. {without.detail}"
    return unfit(scenario) or refusal, shows


def _only_words_differ(one: Sight, other: Sight) -> bool:
    """Printing a word changes the picture too, and shows no more than the word does."""
    if not (one.picture and other.picture) or not (differs := changed(one.picture, other.picture)).any():
        return False
    for item in (item for sight in (one, other) for item in sight.screen.items if item.text):
        across, down = item.width / 2 + HALO, item.height / 2 + HALO
        top, left = max(0, round(item.y - down)), max(0, round(item.x - across))
        differs[top : max(0, round(item.y + down)), left : max(0, round(item.x + across))] = False
    return bool(differs.sum() < FEWEST_PIXELS)
