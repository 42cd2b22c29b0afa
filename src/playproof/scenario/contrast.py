"""The plays of a scenario without its key input, which show what that input causes."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace

from playproof.scenario.performance import StepOutcome
from playproof.scenario.playback import Playback
from playproof.scenario.steps import EvidenceKind, Scenario, Step
from playproof.scenario.values import area_of
from playproof.scenario.views import PictureDifference

PlayWithout = Callable[[Collection[Step]], Playback]
"""Plays the scenario again, frame for frame, with some of its inputs left out."""


def contrast(scenario: Scenario, played: Playback, play_without: PlayWithout) -> Playback:
    """Adds the other plays that a proof needs to a play that held."""
    key = scenario.key_input
    without = play_without(key)
    played = replace(played, without=without)
    if not without.failure:
        if scenario.same_as_key and any(step.expects_no_change for step in _claims(scenario)):
            return replace(played, control=play_without(scenario.same_as_key))
        return played
    shows = missed_evidence(scenario, played, without)
    if len(key) > 1 and EvidenceKind.TEXT in shows and shows != {EvidenceKind.TEXT}:
        return replace(played, words_apart=_are_words_apart(scenario, played, play_without))
    return played


def _claims(scenario: Scenario) -> list[Step]:
    return [step for step in scenario.steps if step.is_claim and step.line > scenario.key_input[0].line]


def _pairs(scenario: Scenario, played: Playback, other: Playback) -> Iterator[tuple[StepOutcome, StepOutcome]]:
    """How each claim after the key input went in two plays."""
    lines = {step.line for step in _claims(scenario)}
    return (pair for pair in zip(played.outcomes, other.outcomes, strict=True) if pair[0].step.line in lines)


def missed_evidence(scenario: Scenario, played: Playback, other: Playback) -> set[EvidenceKind]:
    """The kinds of claim that held in `played` and failed in `other`."""
    return {_kind(held, missed) for held, missed in _pairs(scenario, played, other) if missed.holds is False}


def _kind(held: StepOutcome, missed: StepOutcome) -> EvidenceKind:
    """What the input is seen to change. A picture counts only where the two plays differ in more than words."""
    difference = _difference(held, missed)
    if (held.only_words and not held.step.expects_no_change) or (difference and not difference.is_more_than_words):
        return EvidenceKind.TEXT
    return held.step.form.shows or EvidenceKind.TEXT


def _difference(one: StepOutcome, other: StepOutcome) -> PictureDifference | None:
    return (
        PictureDifference(one.compared, other.compared, area_of(one.step, one.compared.jpeg))
        if one.compared and other.compared
        else None
    )


def _are_words_apart(scenario: Scenario, played: Playback, play_without: PlayWithout) -> bool:
    """Whether the words that it expects depend only on key inputs that do nothing else which it expects."""
    apart = False
    for step in scenario.key_input:
        shows = missed_evidence(scenario, played, play_without([step]))
        if EvidenceKind.TEXT in shows and shows != {EvidenceKind.TEXT}:
            return False
        apart |= EvidenceKind.TEXT in shows
    return apart


def shown_to_work(scenario: Scenario, played: Playback, control: Playback) -> Iterator[EvidenceKind]:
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
