"""The report of a check, finished or not."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

from playproof.check.kept_game import deciding_check, kept_game
from playproof.check.page_log import PageLog
from playproof.check.results import (
    Advisory,
    CheckRequest,
    CheckResult,
    FirstDifference,
    ScenarioVerdict,
    Status,
    Verdict,
)
from playproof.check.runner import GAME_FOLDER
from playproof.check.search_view import PlaceMap, SourceLines
from playproof.families.task import FamilyTask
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

    @cached_property
    def unreached(self) -> tuple[Verdict, ...]:
        """The milestones that no play reached."""
        return tuple(each for each in self.verdicts if self.result and each not in self.result.binding_checks)

    @property
    def task(self) -> FamilyTask | None:
        """The task whose trials were played, if it was not a suite."""
        return (
            CheckRequest.model_validate(self.run.header.settings).task if self.run.header.settings.get("task") else None
        )

    @property
    def groups(self) -> dict[str, list[tuple[int, Verdict]]]:
        """The verdicts with their numbers, by section. After a search, the faults and the milestones stand apart."""
        groups: dict[str, list[tuple[int, Verdict]]] = {"faults": [], "milestones": [], "checks": []}
        searched = self.result and self.result.explored
        milestones = {each.id for each in self.result.milestones} if self.result else set()
        for number, verdict in enumerate(self.verdicts, 1):
            group = "milestones" if verdict.id in milestones else "checks"
            groups["faults" if searched and verdict.status is Status.FAIL else group].append((number, verdict))
        return groups

    @property
    def place_map(self) -> PlaceMap | None:
        return PlaceMap.of(self.result.explored.places) if self.result and self.result.explored else None

    def source_of(self, verdict: Verdict) -> SourceLines | None:
        return SourceLines.named_in(verdict.detail, self.run.path / GAME_FOLDER)

    def scenario_text(self, path: str) -> str | None:
        file = file_within(self.run.path, path)
        return file.read_text("utf-8", errors="replace") if file else None


def view_of_play(run: Run, check: Run | None) -> str | None:
    """The picture that stands for the game which a run's check played, as a path within the run."""
    if check and (result := CheckResult.read(check)):
        verdicts = sorted(result.checks, key=lambda verdict: verdict.id != "renders")
        for picture in (result.picture, *(verdict.pictures[0].path for verdict in verdicts if verdict.pictures)):
            if picture and (file := file_within(check.path, picture)):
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
