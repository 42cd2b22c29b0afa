"""What the commands print of a check."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from playproof.check.results import CheckRequest, CheckResult, Shortened
from playproof.proofs.status import ProofStatus, RequirementStatus, requirement_statuses
from playproof.runs.folder import Run
from playproof.runs.records import score_text


@dataclass(frozen=True)
class CheckedGame:
    """A check that got to its end, with what was asked and what was found."""

    run: Run
    request: CheckRequest
    result: CheckResult
    report: Path

    @property
    def requirements(self) -> tuple[RequirementStatus, ...]:
        return requirement_statuses(self.run)

    @property
    def unproved(self) -> list[str]:
        return [f"{each.id} is {each.status}" for each in self.requirements if each.status is not ProofStatus.PROVED]

    @property
    def shrunk(self) -> list[Shortened]:
        return self.run.events(Shortened)


def headline(checked: CheckedGame) -> str:
    result, parts = checked.result, []
    if counted := next((each.requirements for each in reversed(checked.run.scores())), None):
        parts.append(counted.text if counted.complete else f"incomplete, {counted.text}")
    if result.checks:
        parts.append(f"score {score_text(result.score, result.score_max)} on the {result.suite} suite")
    parts += [f"seed {checked.request.seed}", f"{result.input} input"]
    return f"{checked.run.header.subject}: {', '.join(parts)}"


def summary(checked: CheckedGame, shortfalls: Sequence[str] = ()) -> Iterator[str]:
    yield f"\n{headline(checked)}"
    if checked.result.suite_reason and checked.result.checks:
        yield f"  suite: chosen because {checked.result.suite_reason}"
    for each in checked.requirements:
        yield f"  {each.line}"
    if shortfalls:
        yield f"  not met: {', '.join(shortfalls)}"
    yield f"  report: {checked.report}"
