"""What a page shows of a check, finished or not, and which game a run offers to play."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from playproof.check.results import Advisory, CheckResult, ScenarioVerdict, Started, Verdict
from playproof.results.report.pictures import file_within
from playproof.runs.folder import Run


@dataclass(frozen=True)
class CheckView:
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


@dataclass(frozen=True)
class KeptGame:
    folder: Path
    entry: str


def deciding_check(run: Run) -> Run | None:
    """The child that scored a run, or else a check itself. A run that has no score yet has its latest check."""
    scores = run.scores()
    if scores and scores[-1].evidence:
        return run.child(scores[-1].evidence)
    if run.header.kind == "check":
        return run
    if scores:
        return None
    return next((child for child in reversed(run.children()) if child.header.kind == "check"), None)


def kept_game(run: Run) -> KeptGame | None:
    """The copy of the game that was played. A game that was checked at a URL has none."""
    check = deciding_check(run)
    if not check:
        return None
    entry = next((started.entry for started in check.events(Started)), "")
    return KeptGame(check.path / "game", entry) if file_within(check.path, f"game/{entry}") else None
