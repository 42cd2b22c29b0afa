"""The report of a check, finished or not."""

from dataclasses import dataclass
from typing import Self

from playproof.check.kept_game import deciding_check, kept_game
from playproof.check.results import Advisory, CheckResult, ScenarioVerdict, Verdict
from playproof.pages.page import Page
from playproof.pages.pictures import file_within
from playproof.proofs.status import requirement_statuses
from playproof.runs.folder import Run


@dataclass(frozen=True)
class CheckView:
    """What a page shows of a check."""

    run: Run
    result: CheckResult | None
    """None if the check did not get to its end. The verdicts are then those that it had reached."""
    verdicts: tuple[Verdict, ...]
    advisories: list[Advisory]
    scenarios: list[ScenarioVerdict]

    @classmethod
    def read(cls, run: Run) -> Self:
        result = CheckResult.read(run)
        so_far = tuple({verdict.id: verdict for verdict in run.events(Verdict)}.values())
        return cls(run, result, result.checks if result else so_far, run.events(Advisory), run.events(ScenarioVerdict))

    def scenario_text(self, path: str) -> str | None:
        file = file_within(self.run.path, path)
        return file.read_text("utf-8", errors="replace") if file else None


def page(run: Run) -> Page:
    """The page of a check, or of any other run that is shown by the check inside it."""
    check = deciding_check(run)
    values: dict[str, object] = {
        "check": CheckView.read(check) if check else None,
        "game": kept_game(run),
        "requirements": requirement_statuses(run),
    }
    return Page("check/templates/page.html.jinja", values)
