"""Plays a run's build or its actions again, with no model: to see that its score holds, or to bring it up to date."""

import tempfile
from contextlib import AbstractContextManager
from pathlib import Path

from playproof.build.verifier import VARIES
from playproof.checks.results import CheckRequest, CheckResult, Status
from playproof.checks.runner import run_check
from playproof.config.settings import Settings
from playproof.errors import UsageError
from playproof.playtest.scenario.notes import FILE as NOTES
from playproof.report.checks import deciding_check, kept_game
from playproof.report.page import write_report
from playproof.runs.folder import Run
from playproof.runs.records import Conditions, Record, RunStatus, Score
from playproof.runs.writer import RunWriter, Watcher, reopen_run, start_run


class Verified(Record):
    run: Path
    holds: bool | None
    """None where there is nothing to play again."""
    detail: str


class Rescored(Record):
    run: Path
    before: float | None
    after: float | None
    """None where nothing was scored again."""
    moved: list[str] = []
    detail: str = ""


def verify(run: Run, settings: Settings, watcher: Watcher | None = None) -> Verified:
    if not run.scores():
        return Verified(run=run.path, holds=None, detail="It has no score.")
    try:
        holds, detail = _verify(run, settings, watcher)
    except UsageError as error:
        holds, detail = False, str(error)
    return Verified(run=run.path, holds=holds, detail=detail or f"{run.scores()[-1].text} holds.")


def _verify(run: Run, settings: Settings, watcher: Watcher | None) -> tuple[bool | None, str]:
    score, kind = run.scores()[-1], run.header.kind
    if kind == "play":
        from playproof.operations.play import replay

        difference = replay(run).difference
        return not difference, difference or ""
    if kind in ("judge", "marathon"):
        from playproof.operations import judge, marathon

        counted = (judge if kind == "judge" else marathon).recount(run)
        wrong = [
            f"its marks add up to {counted.get(metric)}, and its {metric} score is {value:g}"
            for metric, value in {each.metric: each.value for each in run.scores()}.items()
            if counted.get(metric) != value
        ]
        wrong += marathon.replay_ratchet(run, settings) if kind == "marathon" else []
        return not wrong, "; ".join(wrong)
    check = deciding_check(run)
    recorded = CheckResult.read(check) if check else None
    if score.value != (recorded.score if recorded else 0):
        return False, f"Its score is {score.value:g}, and its check gave {recorded.score if recorded else 0:g}."
    if not recorded:
        return True, ""
    if not (request := _again(run)):
        return None, "It checked a URL, and keeps no game to play."
    with tempfile.TemporaryDirectory() as folder, start_run(Path(folder), "check", run.id, request, watcher) as writer:
        now = run_check(writer, request, settings)
    moved = [line for line in _moved(recorded, now) if not line.startswith(VARIES)]
    passed = sum(verdict.status is Status.PASS for verdict in recorded.checks)
    if round(100 * passed / len(recorded.checks), 1) != recorded.score:
        moved.append(f"{passed} passes do not make {recorded.score:g}")
    if moved and now.era.id != recorded.era.id:
        return None, f"Another scorer measured it, and {'; '.join(moved)}. `playproof rescore` brings it up to date."
    return not moved, "; ".join(moved)


def _again(run: Run) -> CheckRequest | None:
    """The check that scored a run, of the copy of the game that it kept."""
    check, game = deciding_check(run), kept_game(run)
    if not check or not game or not (result := CheckResult.read(check)):
        return None
    asked = CheckRequest.model_validate(check.header.settings)
    path = game.folder if game.entry.lower() == "index.html" else game.folder / game.entry
    notes = str(check.path / NOTES) if (check.path / NOTES).is_file() else None
    same = {"suite": result.suite, "input": result.input, "notes": notes}
    return asked.model_copy(update={"game": str(path), "scenarios": (), "query": None, "awkward": False, **same})


def _moved(before: CheckResult, after: CheckResult) -> list[str]:
    was = {verdict.id: verdict.status for verdict in before.checks}
    return [
        f"{it.id} was {was.get(it.id)}, and is now {it.status}" for it in after.checks if it.status != was.get(it.id)
    ]


def rescore(run: Run, settings: Settings, watcher: Watcher | None = None, *, judges: bool = False) -> Rescored:
    """Old scores stay. A judge's score takes a model to renew, so only with `judges`, and in a new run."""
    scores, kind = run.scores(), run.header.kind
    if not scores or run.ending().status is not RunStatus.FINISHED:
        return Rescored(run=run.path, before=None, after=None, detail="It has no score.")
    result = Rescored(run=run.path, before=scores[-1].value, after=None)
    if kind in ("judge", "marathon"):
        if not judges:
            return result.model_copy(update={"detail": "It takes a judge. Give --model to have it judged again."})
        from playproof.operations.judge import rejudge

        judged = rejudge(run, settings, watcher)
        after = judged.visual if scores[-1].metric == "visual" else judged.score
        return result.model_copy(update={"after": after, "detail": f"The new score is in {judged.run.name}."})
    changes = _replay(run) if kind == "play" else _recheck(run, scores[-1], settings, watcher)
    write_report(run)
    return result.model_copy(update=changes)


def _replay(run: Run) -> dict[str, object]:
    from playproof.operations.play import replay

    replayed, old = replay(run), run.scores()[-1]
    if not replayed.score:
        return {
            "detail": f"Its actions no longer lead where they did, so it must be played afresh. {replayed.difference}"
        }
    if (replayed.score.era.id, replayed.score.value) != (old.era.id, old.value):
        with reopen_run(run) as writer:
            writer.score(replayed.score.model_copy(update={"entrant": old.entrant, "spent": old.spent}))
    return {"after": replayed.score.value}


def _recheck(run: Run, old: Score, settings: Settings, watcher: Watcher | None) -> dict[str, object]:
    check, request = deciding_check(run), _again(run)
    if not check or not request or not (before := CheckResult.read(check)):
        return {"detail": "It keeps no game to play."}
    writing: AbstractContextManager[RunWriter] = reopen_run(run, watcher)
    with writing as writer:
        with writer.child("check", "rescored", request) as child:
            now = run_check(child, request, settings)
        era = Conditions(name=old.era.name.replace(before.era.name, now.era.name), facts=old.era.facts | now.era.facts)
        new = child.run.scores()[-1]
        kept = {"era": era, "entrant": old.entrant, "spent": old.spent}
        writer.score(new.model_copy(update={**kept, "evidence": child.path.relative_to(run.path).as_posix()}))
    return {"after": now.score, "moved": _moved(before, now)}
