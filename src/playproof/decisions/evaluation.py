"""Measures a decider on labelled cases."""

import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from pydantic import Field

from playproof.config.datafiles import Strict, read_toml, suggest
from playproof.decisions.deciders import Decider
from playproof.decisions.questions import QUESTIONS
from playproof.decisions.situation import PosedQuestion, Situation, likeliest
from playproof.errors import PlayproofError, UsageError
from playproof.models.chat import Progress
from playproof.runs.records import Record

BUILT_IN = sorted((Path(__file__).parent / "cases").glob("*.toml"))


class Case(Situation):
    """A question in a situation, with its right answers."""

    question: str
    right: tuple[str, ...] = Field(min_length=1)
    """Every answer that counts as right."""

    @property
    def asked(self) -> PosedQuestion:
        return PosedQuestion(QUESTIONS[self.question], self)


class CaseFile(Strict):
    case: tuple[Case, ...] = Field(min_length=1)


class QuestionScore(Record):
    right: int
    cases: int


class DeciderScore(Record):
    """One decider on one file of cases."""

    decider: str
    part: str
    accuracy: float
    right: int
    cases: int
    unanswered: int
    """Slow or failed. These count as wrong: here the rules do not step in."""
    first_failure: str | None
    median_seconds: float
    questions: dict[str, QuestionScore]


def read_cases(path: Path) -> tuple[Case, ...]:
    cases = read_toml(path, CaseFile).case
    for number, case in enumerate(cases, 1):
        if case.question not in QUESTIONS:
            raise UsageError(
                f"{path}, case {number}: unknown question '{case.question}'. {suggest(case.question, QUESTIONS)}"
            )
        options = case.asked.criteria
        for label in case.right:
            if label not in options:
                raise UsageError(f"{path}, case {number}: '{label}' is not an open option. {suggest(label, options)}")
    return cases


def evaluate(decider: Decider, part: str, cases: Sequence[Case], seconds: float, progress: Progress) -> DeciderScore:
    marks: dict[str, list[bool]] = {}
    times, failures = [], []
    for number, case in enumerate(cases, 1):
        progress(f"{decider.name}: {part}, case {number} of {len(cases)}")
        began = time.perf_counter()
        try:
            is_right = likeliest(decider.decide(case.asked, seconds)) in case.right
        except PlayproofError as error:
            is_right = False
            failures.append(str(error))
        times.append(time.perf_counter() - began)
        marks.setdefault(case.question, []).append(is_right)
    right = sum(map(sum, marks.values()))
    return DeciderScore(
        decider=decider.name,
        part=part,
        accuracy=round(right / len(cases), 3),
        right=right,
        cases=len(cases),
        unanswered=len(failures),
        first_failure=next(iter(failures), None),
        median_seconds=median(times),
        questions={question: QuestionScore(right=sum(found), cases=len(found)) for question, found in marks.items()},
    )
