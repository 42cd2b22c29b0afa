"""Scores a run again with today's scorer. The run is touched only once the new score is in hand."""

from pathlib import Path

from playproof.config.settings import Settings
from playproof.errors import PlayproofError
from playproof.kinds import kind_of
from playproof.lifecycle.replaying import RESCORED, CannotReplayError, NewScore
from playproof.runs.folder import Run
from playproof.runs.records import ChildStarted, Record, RunEnded, RunStatus


class Rescored(Record):
    """What `rescore --json` prints of a run."""

    run: Path
    before: float | None
    after: float | None
    """None where nothing was scored again."""
    moved: list[str] = []
    detail: str = ""
    exit_code: int = 0
    """That of the error, if the attempt failed."""


def rescore(run: Run, settings: Settings, *, judges: bool = False) -> Rescored:
    """Old scores stay. A judge's score takes a model to renew, so only with `judges`, and in a new run."""
    before = None
    try:
        if not (scores := run.scores()) or not _has_finished(run):
            raise CannotReplayError("It has no score.")
        before = scores[-1].value
        new = _score_again(run, settings, judges=judges)
    except CannotReplayError as error:
        return Rescored(run=run.path, before=before, after=None, detail=str(error))
    except PlayproofError as error:
        detail = f"It keeps the score that it had. {error}"
        return Rescored(run=run.path, before=before, after=None, detail=detail, exit_code=error.exit_code)
    return Rescored(run=run.path, before=before, after=new.value, moved=list(new.moved), detail=new.detail)


def _score_again(run: Run, settings: Settings, *, judges: bool) -> NewScore:
    kind = kind_of(run)
    if not kind.rescore:
        raise CannotReplayError("It keeps no game to play.")
    if kind.judged:
        if not judges:
            raise CannotReplayError("It takes a judge. Give --model to have it judged again.")
        return kind.rescore(run, settings)
    kind.require_trusted(run, keys={"allow_hosts"})
    new = kind.rescore(run, settings)
    kind.write_report(run)
    return new


def _has_finished(run: Run) -> bool:
    """A stored run may end in a rescore that failed, which takes nothing from the run itself."""
    for entry in reversed(list(run.entries())):
        if entry.type == RunEnded.TYPE:
            if entry.data.get("status") == RunStatus.FINISHED:
                return True
        elif entry.type != ChildStarted.TYPE or run.child(str(entry.data.get("path"))).header.subject != RESCORED:
            break
    return False
