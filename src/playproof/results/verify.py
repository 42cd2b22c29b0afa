"""Sees that runs' scores hold: it checks each against its own record, and plays it again with no model."""

import shutil
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from playproof.check.kept_game import kept_game
from playproof.config.settings import Settings
from playproof.errors import UsageError
from playproof.kinds import kind_of
from playproof.lifecycle.replaying import CannotReplayError
from playproof.results.crosscheck import disagreements
from playproof.results.leaderboard.samples import ranks_proofs
from playproof.results.reproving import failed_proofs
from playproof.results.withheld import family_task
from playproof.runs.containment import require_contained, with_children
from playproof.runs.folder import Run
from playproof.runs.records import Record


class Verification(Record):
    """What `verify --json` prints of a run."""

    run: Path
    holds: bool | None
    """None where there is nothing to play again."""
    detail: str


def verify_all(runs: Sequence[Run], settings: Settings, allow_hosts: Sequence[str] = ()) -> Iterator[Verification]:
    """Also fails a run that is a copy of an earlier one, or that grades a build by another game."""
    by_id = {run.id: run for run in runs}
    originals: dict[object, Run] = {}
    for run in runs:
        found, wrong = verify(run, settings, allow_hosts), None
        if found.holds is not False and (scores := run.scores()):
            # A copy's log begins at the same microsecond, whatever was done to its header and its scores.
            began = next((entry.at for entry in run.entries()), run.path)
            if (original := originals.setdefault(began, run)) is not run:
                wrong = f"It is a copy of {original.id}, and one run counts once."
            elif (built := by_id.get(scores[-1].about or "")) and not _judged_its_game(run, built):
                wrong = f"It grades {built.id}, and the game that it judged is another."
        yield Verification(run=run.path, holds=False, detail=wrong) if wrong else found


def _judged_its_game(judging: Run, built: Run) -> bool:
    """Any game that the build had checked will do, since a build can go on after it is judged."""
    judged = {file.read_bytes() for file in (judging.path / "game").rglob("*") if file.is_file()}
    games = filter(None, (kept_game(each) for each in with_children(built) if each.header.kind == "check"))
    kept = {file.read_bytes() for game in games for file in game.folder.rglob("*") if file.is_file()}
    return judged <= kept


def verify(run: Run, settings: Settings, allow_hosts: Sequence[str] = ()) -> Verification:
    """The game of a run from elsewhere reaches only those of its hosts that are in `allow_hosts`."""
    if not (scores := run.scores()):
        return Verification(run=run.path, holds=None, detail="It has no score.")
    if not (replay := kind_of(run).verify):
        return Verification(run=run.path, holds=False, detail=f"Playproof gives no score to a {run.header.kind}.")
    try:
        require_contained(run)
        if (task := family_task(run)) and task.private and not task.source:
            raise CannotReplayError(
                f"This copy leaves out its private family, {task.name}. --with-families exports it."
            )
        differences = disagreements(run) or replay(run, settings, allow_hosts)
        if not differences and scores[-1].requirements and ranks_proofs(run.header):
            differences = failed_proofs(run, settings)
    except CannotReplayError as error:
        return Verification(run=run.path, holds=None, detail=str(error))
    except UsageError as error:
        differences = [str(error)]
    if differences:
        detail = "; ".join(differences)
    elif scores[-1].requirements and ranks_proofs(run.header):
        detail = f"{scores[-1].headline}. The checks and the proofs hold."
    else:
        detail = f"{scores[-1].text} holds."
    return Verification(run=run.path, holds=not differences, detail=detail)


def unpack(bundle: Path, folder: Path) -> None:
    try:
        with zipfile.ZipFile(bundle) as archive:
            if sum(member.file_size for member in archive.infolist()) > shutil.disk_usage(folder.parent).free:
                raise UsageError(f"{bundle} holds more than there is room for.")
            archive.extractall(folder)
    except zipfile.BadZipFile:
        raise UsageError(f"{bundle} is not a bundle, or is damaged. `playproof export bundle` makes one.") from None
