"""Puts questions during a run: falls back to the rules when the decider fails, and logs every decision."""

import time
from enum import StrEnum
from typing import Any

from pydantic import JsonValue

from playproof.decisions.deciders import DECISION_SECONDS, Decider, RuleDecider
from playproof.decisions.questions import QUESTIONS, Option, Question
from playproof.decisions.situation import PosedQuestion, Probabilities, Situation, likeliest
from playproof.errors import PlayproofError
from playproof.runs.folder import Run
from playproof.runs.records import Event
from playproof.runs.writer import RunWriter

# A decider that keeps failing is rested, so that it does not cost every turn its whole time limit.
FAILURES_BEFORE_REST = 3
REST_DECISIONS = 20
BY_RULE = RuleDecider()


class DecisionMade(Event):
    TYPE = "decision.made"

    question: str
    state: str
    """The situation, as a decider is told it."""
    probabilities: dict[str, float]
    """Its keys are the options that were open."""
    choice: str
    seconds: float
    decider: str
    """Who gave this answer."""
    fallback: str | None = None
    """Why the rules answered in the decider's place."""

    def summary(self) -> str | None:
        return self.fallback and f"warning: the rules decided '{self.question}': {self.fallback}"


class DecisionOutcome(Event):
    """What followed the latest decision on a question."""

    TYPE = "decision.outcome"

    question: str
    outcome: str


class Decisions:
    """The control decisions of one run."""

    def __init__(self, decider: Decider, run: RunWriter, seconds: float = DECISION_SECONDS) -> None:
        decider.record_in(run)
        self._decider = decider
        self._run = run
        self._seconds = seconds
        self._failures = 0
        self._resting = 0
        self._awaiting_outcome: set[str] = set()
        self._first = {made.question: made.choice for made in reversed(run.run.events(DecisionMade))}

    def first(self, question: Question[Option]) -> Option | None:
        """The run's first decision on a question, if it has made one."""
        return question.options(self._first[question.id]) if question.id in self._first else None

    def ask(self, question: Question[Option], situation: Situation) -> Option:
        began = time.perf_counter()
        asked = PosedQuestion(question, situation)
        probabilities, fallback = self._answer(asked)
        made = DecisionMade(
            question=question.id,
            seconds=round(time.perf_counter() - began, 6),
            state=asked.state,
            probabilities=probabilities,
            choice=likeliest(probabilities),
            decider=BY_RULE.name if fallback else self._decider.name,
            fallback=fallback,
        )
        self._run.log(made)
        self._awaiting_outcome.add(question.id)
        self._first.setdefault(question.id, made.choice)
        return question.options(made.choice)

    def outcome(self, question: Question[StrEnum], outcome: str) -> None:
        """Logs what followed the latest decision on this question, if there is one that has no outcome yet."""
        if question.id in self._awaiting_outcome:
            self._awaiting_outcome.remove(question.id)
            self._run.log(DecisionOutcome(question=question.id, outcome=outcome))

    def _answer(self, asked: PosedQuestion) -> tuple[Probabilities, str | None]:
        if self._resting:
            self._resting -= 1
            why = f"{self._decider.name} is being rested after {self._failures} failures in a row."
        else:
            try:
                answer = self._decider.decide(asked, self._seconds)
            except PlayproofError as error:
                why = str(error)
                self._failures += 1
                self._resting = REST_DECISIONS if self._failures >= FAILURES_BEFORE_REST else 0
            else:
                self._failures = 0
                return answer, None
        return BY_RULE.decide(asked, self._seconds), why


def training_examples(run: Run) -> list[dict[str, JsonValue]]:
    """Each decision as a System One request with a label, which is what Kev trains on. The rest is under `meta`."""
    examples: list[dict[str, Any]] = []
    latest: dict[str, dict[str, Any]] = {}
    kinds: tuple[type[DecisionMade | DecisionOutcome], ...] = (DecisionMade, DecisionOutcome)
    for entry, event in run.timeline(*kinds):
        if isinstance(event, DecisionOutcome):
            latest[event.question]["outcome"] = event.outcome
            continue
        labelled = QUESTIONS[event.question].as_choice(event.probabilities) | {"label": event.choice}
        meta = latest[event.question] = {"run": run.id, "event": entry.n, "outcome": None}
        meta |= event.model_dump(include={"decider", "probabilities", "seconds", "fallback"})
        examples.append({"state": event.state, "questions": {event.question: labelled}, "meta": meta})
    return examples
