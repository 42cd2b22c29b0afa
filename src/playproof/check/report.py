"""The report of a check, finished or not."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

from playproof.check.kept_game import deciding_check, kept_game
from playproof.check.page_log import PageLog
from playproof.check.results import Advisory, CheckResult, FirstDifference, ScenarioVerdict, Verdict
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

    @cached_property
    def page_logs(self) -> dict[str | None, list[str]]:
        """What the page printed and threw, by the scenario's id, and under None for the suite."""
        return {log.scenario: log.lines for log in self.run.events(PageLog)}

    @property
    def flags(self) -> list[object]:
        """Those that make a scenario play again as it did here."""
        settings = self.run.header.settings
        names = (name for name in ("seed", "window", "fps") if settings.get(name) is not None)
        return [word for name in names for word in (f"--{name}", settings[name])]

    def scenario_text(self, path: str) -> str | None:
        file = file_within(self.run.path, path)
        return file.read_text("utf-8", errors="replace") if file else None


def view_of_play(run: Run, check: Run | None) -> str | None:
    """The picture that stands for the game which a run's check played, as a path within the run."""
    if check and (result := CheckResult.read(check)):
        for verdict in sorted(result.checks, key=lambda verdict: verdict.id != "renders"):
            if verdict.pictures and (file := file_within(check.path, verdict.pictures[0].path)):
                return file.relative_to(run.path).as_posix()
    return None


def page(run: Run) -> Page:
    """The page of a check, or of any other run that is shown by the check inside it."""
    check = deciding_check(run)
    values: dict[str, object] = {
        "check": CheckView.read(check) if check else None,
        "game": kept_game(run),
        "requirements": requirement_statuses(run),
        "differences": run.events(FirstDifference),
    }
    return Page("check/templates/page.html.jinja", values)
