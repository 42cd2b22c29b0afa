"""Scores a run again with today's scorer. The run is touched only once the new score is in hand."""

import tempfile
from pathlib import Path

from playproof.check.results import CheckResult
from playproof.check.runner import run_check
from playproof.config.settings import Settings
from playproof.errors import PlayproofError
from playproof.operations.trust import require_trusted
from playproof.results.report.checks import deciding_check
from playproof.results.report.page import write_report
from playproof.results.verify import check_again, missing_level, moved_verdicts
from playproof.runs.folder import Run
from playproof.runs.records import ChildStarted, Conditions, Record, RunEnded, RunStatus, Score
from playproof.runs.writer import Watcher, reopen_run, start_run

SUBJECT = "rescored"
TAKES_A_JUDGE = "It takes a judge. Give --model to have it judged again."


class Rescored(Record):
    run: Path
    before: float | None
    after: float | None
    """None where nothing was scored again."""
    moved: list[str] = []
    detail: str = ""
    exit_code: int = 0
    """That of the error, if the attempt failed."""


def rescore(run: Run, settings: Settings, watcher: Watcher | None = None, *, judges: bool = False) -> Rescored:
    """Old scores stay. A judge's score takes a model to renew, so only with `judges`, and in a new run."""
    result = Rescored(run=run.path, before=None, after=None)
    changes: dict[str, object]
    try:
        if not (scores := run.scores()) or not _has_finished(run):
            return result.model_copy(update={"detail": "It has no score."})
        result = result.model_copy(update={"before": scores[-1].value})
        if run.header.kind in ("judge", "marathon"):
            changes = _rejudge(run, scores[-1], settings, watcher) if judges else {"detail": TAKES_A_JUDGE}
        else:
            require_trusted(run, keys={"allow_hosts"})
            changes = _replay(run) if run.header.kind == "play" else _recheck(run, scores[-1], settings, watcher)
            write_report(run)
    except PlayproofError as error:
        changes = {"detail": f"It keeps the score that it had. {error}", "exit_code": error.exit_code}
    return result.model_copy(update=changes)


def _has_finished(run: Run) -> bool:
    """A stored run may end in a rescore that failed, which takes nothing from the run itself."""
    for entry in reversed(list(run.entries())):
        if entry.type == RunEnded.TYPE:
            if entry.data.get("status") == RunStatus.FINISHED:
                return True
        elif entry.type != ChildStarted.TYPE or run.child(str(entry.data.get("path"))).header.subject != SUBJECT:
            break
    return False


def _rejudge(run: Run, old: Score, settings: Settings, watcher: Watcher | None) -> dict[str, object]:
    from playproof.judge.kind import rejudge

    judged = rejudge(run, settings, watcher)
    after = judged.visual if old.metric == "visual" else judged.score
    return {"after": after, "detail": f"The new score is in {judged.run.name}."}


def _replay(run: Run) -> dict[str, object]:
    from playproof.play.kind import replay

    if missing := missing_level(run):
        return {"detail": missing}
    replayed, old = replay(run), run.scores()[-1]
    if not replayed.score:
        return {
            "detail": f"Its actions no longer lead where they did, so it must be played afresh. {replayed.difference}"
        }
    if (replayed.score.era.id, replayed.score.value) != (old.era.id, old.value):
        _add(run, replayed.score.model_copy(update={"entrant": old.entrant, "spent": old.spent}))
    return {"after": replayed.score.value}


def _recheck(run: Run, old: Score, settings: Settings, watcher: Watcher | None) -> dict[str, object]:
    check, request = deciding_check(run), check_again(run)
    if not check or not request or not (before := CheckResult.read(check)):
        return {"detail": "It keeps no game to play."}
    with tempfile.TemporaryDirectory() as folder:
        with start_run(Path(folder), "check", SUBJECT, request, watcher) as child:
            now = run_check(child, request, settings)
        era = Conditions(name=old.era.name.replace(before.era.name, now.era.name), facts=old.era.facts | now.era.facts)
        measured = child.run.scores()[-1].model_dump(include={"value", "value_max", "parts", "at"})
        _add(run, old.model_copy(update={**measured, "era": era}), child.run)
    return {"after": now.score, "moved": moved_verdicts(before, now)}


def _add(run: Run, score: Score, evidence: Run | None = None) -> None:
    """An error that left the writer's block would be logged as the run's own ending, so it is raised after it."""
    failure = None
    with reopen_run(run) as writer:
        try:
            writer.score(score.model_copy(update={"evidence": writer.adopt(evidence)}) if evidence else score)
        except BaseException as error:
            failure = error
    if failure:
        raise failure
