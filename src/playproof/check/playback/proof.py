"""Tells whether a scenario proves anything: it must pass, and its key input must be seen to matter."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace

from playproof.check.playback.takes import Playback, StepOutcome
from playproof.scenario.steps import EvidenceKind, Form, Scenario, Step
from playproof.scenario.values import area_of
from playproof.scenario.views import PictureDifference

PlayWithout = Callable[[Collection[Step]], Playback]
"""Plays the scenario again, frame for frame, with some of its inputs left out."""

TO_FORBID = (
    "To show that the game refuses an input, first use the same key or button where it works, "
    "in a part of the picture that you then expect to be unchanged."
)


def contrast(scenario: Scenario, played: Playback, play_without: PlayWithout) -> Playback:
    """Adds the other plays that `weigh` needs to a play that held."""
    key = scenario.key_input
    without = play_without(key)
    played = replace(played, without=without)
    if not without.failure:
        if scenario.same_as_key and any(step.expects_no_change for step in _claims(scenario)):
            return replace(played, control=play_without(scenario.same_as_key))
        return played
    shows = _missed(scenario, played, without)
    if len(key) > 1 and EvidenceKind.TEXT in shows and shows != {EvidenceKind.TEXT}:
        return replace(played, words_apart=_are_words_apart(scenario, played, play_without))
    return played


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
        shows = {EvidenceKind.TEXT} if played.words_apart else _missed(scenario, played, without)
        if not shows:
            refusal = f"Without its key input ({key}) nothing that it expects is seen to fail. {without.detail}"
    else:
        shows = set(_shown_to_work(scenario, played, played.control)) if played.control else set()
        if not shows:
            refusal = f"It passes without its key input ({key}), so it does not show that play caused anything."
            refusal += f" {TO_FORBID}"
    return unfit(scenario) or refusal, shows


def _claims(scenario: Scenario) -> list[Step]:
    return [step for step in scenario.steps if step.is_claim and step.line > scenario.key_input[0].line]


def _pairs(scenario: Scenario, played: Playback, other: Playback) -> Iterator[tuple[StepOutcome, StepOutcome]]:
    """How each claim after the key input went in two plays."""
    lines = {step.line for step in _claims(scenario)}
    return (pair for pair in zip(played.outcomes, other.outcomes, strict=True) if pair[0].step.line in lines)


def _missed(scenario: Scenario, played: Playback, other: Playback) -> set[EvidenceKind]:
    return {_kind(held, missed) for held, missed in _pairs(scenario, played, other) if missed.holds is False}


def _kind(held: StepOutcome, missed: StepOutcome) -> EvidenceKind:
    """What the input is seen to change. A picture counts only where the two plays differ in more than words."""
    difference = _difference(held, missed)
    if (held.only_words and not held.step.expects_no_change) or (difference and not difference.is_more_than_words):
        return EvidenceKind.TEXT
    return held.step.form.shows or EvidenceKind.TEXT


def _difference(one: StepOutcome, other: StepOutcome) -> PictureDifference | None:
    return (
        PictureDifference(one.compared, other.compared, area_of(one.step)) if one.compared and other.compared else None
    )


def _are_words_apart(scenario: Scenario, played: Playback, play_without: PlayWithout) -> bool:
    """Whether the words that it expects depend only on key inputs that do nothing else which it expects."""
    apart = False
    for step in scenario.key_input:
        shows = _missed(scenario, played, play_without([step]))
        if EvidenceKind.TEXT in shows and shows != {EvidenceKind.TEXT}:
            return False
        apart |= EvidenceKind.TEXT in shows
    return apart


def _shown_to_work(scenario: Scenario, played: Playback, control: Playback) -> Iterator[EvidenceKind]:
    """For a key input that changes nothing: the claims which show that the same input does work elsewhere.

    Without its earlier uses, either the key input now has an effect, or what they did is missing from the picture.
    """
    for held, other in _pairs(scenario, played, control):
        difference = _difference(held, other)
        if held.step.expects_no_change and (other.holds is False or (difference and difference.is_more_than_words)):
            yield (
                EvidenceKind.PICTURE
                if difference and (difference.is_more_than_words or not other.only_words)
                else EvidenceKind.TEXT
            )
