"""Plays a run's build or its actions again, with no model, to see that its score holds."""

import hashlib
import shlex
import tempfile
from collections.abc import Sequence
from pathlib import Path

from playproof.build.verifier import VARIES
from playproof.check.results import CheckRequest, CheckResult, Status
from playproof.check.runner import run_check
from playproof.config.settings import Settings
from playproof.errors import UsageError
from playproof.operations.trust import allowed_hosts, require_contained
from playproof.results.report.checks import deciding_check, kept_game
from playproof.runs.folder import Run
from playproof.runs.records import Record
from playproof.runs.writer import Watcher, start_run
from playproof.scenario.notes import FILE as NOTES


class Verification(Record):
    run: Path
    holds: bool | None
    """None where there is nothing to play again."""
    detail: str


def verify(
    run: Run, settings: Settings, watcher: Watcher | None = None, allow_hosts: Sequence[str] = ()
) -> Verification:
    """The game of a run from elsewhere reaches only those of its hosts that are in `allow_hosts`."""
    if not run.scores():
        return Verification(run=run.path, holds=None, detail="It has no score.")
    try:
        require_contained(run)
        holds, detail = _verify(run, settings, watcher, allow_hosts)
    except UsageError as error:
        holds, detail = False, str(error)
    if not detail and (score := run.scores()[-1]).requirements:
        detail = f"{score.headline}. The checks hold; proofs are not played again."
    return Verification(run=run.path, holds=holds, detail=detail or f"{run.scores()[-1].text} holds.")


def _verify(
    run: Run, settings: Settings, watcher: Watcher | None, allow_hosts: Sequence[str]
) -> tuple[bool | None, str]:
    score, kind = run.scores()[-1], run.header.kind
    if kind == "play":
        from playproof.play.kind import replay

        if missing := missing_level(run):
            return None, missing
        difference = replay(run).difference
        return not difference, difference or ""
    if kind in ("judge", "marathon"):
        from playproof.judge import kind as judge
        from playproof.marathon import kind as marathon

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
    if not check or not recorded:
        return True, ""
    if not (request := check_again(run)):
        return None, "It checked a URL, and keeps no game to play."
    allowed = {*allowed_hosts(check), *allow_hosts}
    refused = [host for host in request.allow_hosts if host not in allowed]
    request = request.model_copy(update={"allow_hosts": tuple(it for it in request.allow_hosts if it in allowed)})
    with tempfile.TemporaryDirectory() as folder, start_run(Path(folder), "check", run.id, request, watcher) as writer:
        now = run_check(writer, request, settings)
    moved = [line for line in moved_verdicts(recorded, now) if not line.startswith(VARIES)]
    passed = sum(verdict.status is Status.PASS for verdict in recorded.checks)
    if round(100 * passed / len(recorded.checks), 1) != recorded.score:
        moved.append(f"{passed} passes do not make {recorded.score:g}")
    if moved and refused:
        flags = " ".join(f"--allow-host {shlex.quote(host)}" for host in refused)
        return None, f"It was played with no network, and {'; '.join(moved)}. If you trust its game, add {flags}."
    if moved and now.era.id != recorded.era.id:
        return None, f"Another scorer measured it, and {'; '.join(moved)}. `playproof rescore` brings it up to date."
    return not moved, "; ".join(moved)


def missing_level(run: Run) -> str | None:
    """Why an episode cannot be replayed here, if there is no engine, or an export left its mission or WAD out."""
    from playproof.play.doom.engine.definitions import NoEngineError, engine_folder
    from playproof.play.doom.missions.library import source_of
    from playproof.play.request import PlayRequest

    try:
        engine_folder()
    except NoEngineError as error:
        return str(error)
    request, facts = PlayRequest.read(run), run.scores()[-1].era.facts
    if request.mission or not (request.wad or "mission" in facts):
        return None
    if (file := request.wad or Path(request.level)).is_file():
        content = file.read_bytes() if request.wad else "\n".join(source_of(request.level).text.splitlines()).encode()
        if hashlib.sha256(content).hexdigest()[:16] == facts.get("wad" if request.wad else "mission"):
            return None
    place = f"at {file}" if file.is_absolute() else "in the current folder"
    return f"It was played on {file.name}, which the run does not hold. Put that very file {place}."


def check_again(run: Run) -> CheckRequest | None:
    """The check that scored a run, of the copy of the game that it kept."""
    check, game = deciding_check(run), kept_game(run)
    if not check or not game or not (result := CheckResult.read(check)):
        return None
    asked = CheckRequest.model_validate(check.header.settings)
    path = game.folder if game.entry.lower() == "index.html" else game.folder / game.entry
    notes = str(check.path / NOTES) if (check.path / NOTES).is_file() else None
    same = {"suite": result.suite, "input": result.input, "notes": notes}
    return asked.model_copy(update={"game": str(path), "scenarios": (), "query": None, "awkward": False, **same})


def moved_verdicts(before: CheckResult, after: CheckResult) -> list[str]:
    was = {verdict.id: verdict.status for verdict in before.checks}
    return [
        f"{it.id} was {was.get(it.id)}, and is now {it.status}" for it in after.checks if it.status != was.get(it.id)
    ]
