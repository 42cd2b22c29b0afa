"""What the search and the builder have already found of a game, for the AI play-tester to start from."""

import re
from dataclasses import dataclass, replace
from typing import Self

from playproof.proofs.features import Feature, Shown
from playproof.proofs.result_summary import steps_of
from playproof.scenario.steps import Form, Scenario, StepPrefix, StepRole
from playproof.suites.scenarios import read_text_scenario

FIRST_LINES, LAST_LINES = 4, 12
# The inputs before a milestone that are taken to cause it. Each may cost one more play.
KEY_INPUTS = 4
# The words of a requirement that a milestone may prove. They only choose what a judge is asked about.
MILESTONE_WORDS = {
    "score": r"scores?|points?|count",
    "lose": r"los(?:e|es|ing|t)|game over|dies?|ends?",
    "restart": r"restarts?|again|new game|back at the start",
    "progress": r"levels?|waves?|stages?",
    "win": r"wins?|winning|won|victory",
}


@dataclass(frozen=True)
class Lead:
    """A scenario that has passed on the game."""

    scenario: str
    about: str
    """What it showed."""
    milestone: str | None = None
    """None for a scenario of the builder's."""

    def may_show(self, feature: Feature) -> bool:
        """Whether the feature speaks of its milestone, or of words that it expects."""
        claims = (step for step in read_text_scenario(self.scenario).steps if step.is_claim)
        words = [re.escape(step.values["TEXT"].strip(" !.:")) for step in claims if "TEXT" in step.values]
        wanted = "|".join(filter(None, [*words, MILESTONE_WORDS.get(self.milestone or "")]))
        return bool(wanted and re.search(rf"\b(?:{wanted})\b", f"{feature.id} {feature.text}", re.IGNORECASE))

    def as_proof_of(self, feature: Feature) -> str:
        """The search marks no key input and expects only words, and a proof needs more."""
        if not self.milestone:
            return self.scenario
        scenario = read_text_scenario(self.scenario)
        key = _last_inputs(scenario)
        lines = [f"{StepPrefix.KEY} {step.bare}" if step.line in key else step.source for step in scenario.steps]
        if feature.shown is Shown.PLAY:
            lines.append("expect picture changed")
        return "".join(f"{line}\n" for line in lines)


@dataclass(frozen=True)
class Leads:
    """All that is known of one version of a game."""

    way_in: str = ""
    """A sentence on how `start` gets into play."""
    controls: tuple[str, ...] = ()
    plays: tuple[Lead, ...] = ()

    @property
    def named(self) -> dict[str, Lead]:
        """The plays, under the names by which a model knows them."""
        return {f"S{number}": lead for number, lead in enumerate(self.plays, 1)}

    def with_builders(self, *scenarios: str) -> Self:
        own = (Lead(text, "The builder's own play, perhaps of an earlier version.") for text in scenarios)
        return replace(self, plays=(*self.plays, *own))


NO_LEADS = Leads()


def abridged(scenario: str) -> list[str]:
    """The lines of a scenario. Of a long one, the first and the last."""
    lines = steps_of(scenario)
    if len(lines) <= 2 * (FIRST_LINES + LAST_LINES):
        return lines
    return [*lines[:FIRST_LINES], f"({len(lines) - FIRST_LINES - LAST_LINES} more lines)", *lines[-LAST_LINES:]]


def _last_inputs(scenario: Scenario) -> list[int]:
    """The lines of the last inputs before the last claim, and after any claim before that."""
    claims = [0, 0, *(step.line for step in scenario.steps if step.is_claim)]
    inputs = (step for step in scenario.steps if step.form.role is StepRole.INPUT and step.form is not Form.RELEASE)
    return [step.line for step in inputs if claims[-2] < step.line < claims[-1]][-KEY_INPUTS:]
