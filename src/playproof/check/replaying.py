"""Plays again the game that a check or a build kept: to verify its score, or to give it a new one."""

import shlex
import tempfile
from collections.abc import Sequence
from pathlib import Path

from playproof.check.kept_game import deciding_check, kept_game
from playproof.check.results import CheckRequest, CheckResult, Status
from playproof.check.runner import run_check
from playproof.check.scoresheet import UNREACHED_CREDIT
from playproof.check.starts import kept_starts
from playproof.config.settings import Settings
from playproof.families.task import InstanceLostError
from playproof.lifecycle.replaying import RESCORED, CannotReplayError, NewScore, add_score
from playproof.runs.folder import Run
from playproof.runs.records import Conditions
from playproof.runs.seal import is_sealed
from playproof.runs.writer import start_run
from playproof.scenario.notes import FILE as NOTES

KIND = "check"
# The check that depends on the machine, so that it may differ from one play to the next.
VARIES = "smooth"


def verify_checks(run: Run, settings: Settings, allow_hosts: Sequence[str]) -> list[str]:
    """The game of a run from elsewhere reaches only those of its hosts that are in `allow_hosts`."""
    score, check = run.scores()[-1], deciding_check(run)
    recorded = CheckResult.read(check) if check else None
    if score.value != (recorded.score if recorded else 0):
        return [f"Its score is {score.value:g}, and its check gave {recorded.score if recorded else 0:g}."]
    if not check or not recorded:
        return []
    if not (request := _request_again(run)):
        raise CannotReplayError("It checked a URL, and keeps no game to play.")
    allowed = {*allowed_hosts(check), *allow_hosts}
    refused = [host for host in request.allow_hosts if host not in allowed]
    request = request.model_copy(update={"allow_hosts": tuple(it for it in request.allow_hosts if it in allowed)})
    with tempfile.TemporaryDirectory() as folder, start_run(Path(folder), KIND, run.id, request) as writer:
        now = run_check(writer, request, settings)
    moved = [line for line in _moved_verdicts(recorded, now) if request.task or not line.startswith(VARIES)]
    passed = sum(verdict.status is Status.PASS for verdict in recorded.checks)
    earned = passed + UNREACHED_CREDIT * (len(recorded.checks) - len(recorded.binding_checks))
    if round(100 * earned / len(recorded.checks), 1) != recorded.score:
        moved.append(f"{passed} passes do not make {recorded.score:g}")
    told = "; ".join(moved)
    if moved and refused:
        flags = " ".join(f"--allow-host {shlex.quote(host)}" for host in refused)
        raise CannotReplayError(f"It was played with no network, and {told}. If you trust its game, add {flags}.")
    if moved and now.era.id != recorded.era.id:
        raise CannotReplayError(f"Another scorer measured it, and {told}. `playproof rescore` brings it up to date.")
    return moved


def rescore_checks(run: Run, settings: Settings) -> NewScore:
    """The run is touched only once the new score is in hand."""
    old, check, request = run.scores()[-1], deciding_check(run), _request_again(run)
    if not check or not request or not (before := CheckResult.read(check)):
        raise CannotReplayError("It keeps no game to play.")
    with tempfile.TemporaryDirectory() as folder:
        with start_run(Path(folder), KIND, RESCORED, request) as child:
            now = run_check(child, request, settings)
        era = Conditions(name=old.era.name.replace(before.era.name, now.era.name), facts=old.era.facts | now.era.facts)
        measured = child.run.scores()[-1].model_dump(include={"value", "value_max", "parts", "at"})
        add_score(run, old.model_copy(update={**measured, "era": era}), child.run)
    return NewScore(now.score, _moved_verdicts(before, now))


def allowed_hosts(check: Run) -> tuple[str, ...]:
    """The hosts that a check's game may reach again, which for a stranger's are none."""
    return CheckRequest.model_validate(check.header.settings).allow_hosts if is_sealed(check.path) else ()


def _request_again(run: Run) -> CheckRequest | None:
    """The check that scored a run, of the copy of the game that it kept."""
    check, game = deciding_check(run), kept_game(run)
    if not check or not game or not (result := CheckResult.read(check)):
        return None
    asked = CheckRequest.model_validate(check.header.settings)
    if asked.task:
        try:
            asked = asked.model_copy(update={"task": asked.task.draw(asked.seed).task})
        except InstanceLostError as error:
            raise CannotReplayError(str(error)) from None
    path = game.folder if game.entry.lower() == "index.html" else game.folder / game.entry
    notes = str(check.path / NOTES) if (check.path / NOTES).is_file() else None
    suite = None if asked.task else result.suite
    same = {"suite": suite, "input": result.input, "notes": notes, "starts": kept_starts(check)}
    unscored = {"scenarios": (), "query": None, "awkward": False, "clips": False}
    return asked.model_copy(update={"game": str(path), **same, **unscored})


def _moved_verdicts(before: CheckResult, after: CheckResult) -> list[str]:
    was, now = ({verdict.id: verdict.status for verdict in result.checks} for result in (before, after))
    return [
        f"{name} was {was.get(name, 'not listed')}, and is now {now.get(name, 'not listed')}"
        for name in now | was
        if was.get(name) != now.get(name)
    ]
