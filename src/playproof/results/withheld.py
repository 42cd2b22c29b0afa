"""What an export leaves out of a run that was scored by trials, unless the user asks for it.

Trials are left out of every such run. Of a private family's run only the results are kept, since its prompt, its
transcript and its game all tell the family's rules.
"""

from dataclasses import dataclass
from typing import Any, Self

from pydantic import JsonValue

from playproof.build.events import BuildBegan, BuildResumed, HandedOver, Snapshot, SnapshotChecked
from playproof.build.request import KIND as BUILD
from playproof.check.replaying import KIND as CHECK
from playproof.check.results import Measured, Status, Verdict
from playproof.errors import UsageError
from playproof.families.task import PRIVATE_SEASON, FamilyTask
from playproof.judge.request import KIND as JUDGE
from playproof.judge.request import JudgeRequest
from playproof.runs.folder import Run
from playproof.runs.records import ChildStarted, RunEnded

WITHHELD = "This is left out of the export."
ASK = "It would give away a private family. `playproof export` keeps it if you add --with-families."
RESULTS = {
    each.TYPE
    for each in (
        RunEnded,
        ChildStarted,
        BuildBegan,
        BuildResumed,
        Snapshot,
        SnapshotChecked,
        HandedOver,
        Measured,
        Verdict,
    )
}


def stored_task(kind: str, settings: dict[str, Any]) -> dict[str, Any] | None:
    """The part of a run's settings that is a `FamilyTask`, if there is one."""
    task = settings.get("task") if kind in (BUILD, CHECK) else None
    return task.get("family") if kind == BUILD and isinstance(task, dict) else task


def family_task(run: Run) -> FamilyTask | None:
    stored = stored_task(run.header.kind, run.header.settings)
    return FamilyTask.model_validate(stored) if stored else None


@dataclass(frozen=True)
class Withheld:
    """What is left out of a run and of the runs inside it."""

    trials: bool = False
    all_but_results: bool = False

    @classmethod
    def of(cls, run: Run) -> Self:
        origin = JudgeRequest.model_validate(run.header.settings).origin if run.header.kind == JUDGE else None
        if origin and origin.era and origin.era.facts.get("season") == PRIVATE_SEASON:
            raise UsageError(ASK)
        task = family_task(run)
        return cls(trials=task is not None, all_but_results=task is not None and task.private)

    def keeps_file(self, run: Run, name: str) -> bool:
        """`name` is its path in the run. A check's scenarios are trials, and its pictures are of their moments."""
        if self.trials and run.header.kind == CHECK and family_task(run):
            return not self.all_but_results and name in (each.picture for each in run.events(Measured))
        return not self.all_but_results

    def settings(self, run: Run) -> dict[str, JsonValue]:
        settings: dict[str, Any] = run.header.model_dump(mode="json")["settings"]
        if self.all_but_results and (task := stored_task(run.header.kind, settings)):
            task["source"] = None
            if run.header.kind == BUILD:
                settings["task"]["prompt"] = WITHHELD
        return settings

    def record(self, record: dict[str, Any]) -> dict[str, Any] | None:
        """A line of a log as it may be shown, or None."""
        kind, data = record.get("type"), record.get("data", {})
        shows_trial = self.trials and data.get("rule") and data.get("status") != Status.PASS
        if kind == Verdict.TYPE and (self.all_but_results or shows_trial):
            data |= {"detail": WITHHELD, "pictures": [], "scenario": None, "clip": None}
        if not self.all_but_results or kind is None:
            return record
        blanks: dict[str, JsonValue] = {"rule": None, "picture": None, "clip": None, "failing": [], "detail": WITHHELD}
        data |= {name: blank for name, blank in blanks.items() if data.get(name)}
        return record if kind in RESULTS else None
