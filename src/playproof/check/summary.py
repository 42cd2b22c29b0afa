"""What the commands print of a check."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from playproof.check.results import CheckRequest, CheckResult, Shortened, Status
from playproof.pages.wording import plural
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
    if task := checked.request.task:
        held = f"{sum(each.status is Status.PASS for each in result.checks)} of {plural(len(result.checks), 'rule')}"
        parts.append(f"score {score_text(result.score, result.score_max)} on {task.id}, keeping {held}")
    elif result.checks:
        parts.append(f"score {score_text(result.score, result.score_max)} on the {result.suite} suite")
    elif result.scenarios:
        passed = sum(each.status is Status.PASS for each in result.scenarios)
        parts.append(f"{passed} of {plural(len(result.scenarios), 'scenario')} passed")
    parts += [f"seed {checked.request.seed}", f"{result.input} input"]
    return f"{checked.run.header.subject}: {', '.join(parts)}"


def search_lines(checked: CheckedGame) -> Iterator[str]:
    """The milestones, and the file that shows each fault again."""
    result = checked.result
    if reached := [each.id for each in result.milestones if each.reached]:
        yield f"reached: {', '.join(reached)}"
    if unreached := [each.id for each in result.checks if each not in result.binding_checks]:
        yield f"not reached, which is no failure: {', '.join(unreached)}"
    for each in result.checks:
        if result.explored and each.status is Status.FAIL and each.scenario:
            yield f"to see {each.id} fail: {checked.run.path / each.scenario}"
    if checked.request.task and (saved := next((each.scenario for each in result.checks if each.scenario), None)):
        yield f"failed trials: {(checked.run.path / saved).parent}"


def summary(checked: CheckedGame, shortfalls: Sequence[str] = ()) -> Iterator[str]:
    yield f"\n{headline(checked)}"
    if checked.result.suite_reason and checked.result.checks:
        yield f"  suite: chosen because {checked.result.suite_reason}"
    yield from (f"  {line}" for line in search_lines(checked))
    for each in checked.requirements:
        yield f"  {each.line}"
    if shortfalls:
        yield f"  not met: {', '.join(shortfalls)}"
    yield f"  report: {checked.report}"
