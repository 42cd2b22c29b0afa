"""Plays a run's build or its actions again, with no model, to see that its score holds."""

import shutil
import zipfile
from collections.abc import Sequence
from pathlib import Path

from playproof.config.settings import Settings
from playproof.errors import UsageError
from playproof.kinds import kind_of
from playproof.lifecycle.replaying import CannotReplayError
from playproof.runs.containment import require_contained
from playproof.runs.folder import Run
from playproof.runs.records import Record


class Verification(Record):
    """What `verify --json` prints of a run."""

    run: Path
    holds: bool | None
    """None where there is nothing to play again."""
    detail: str


def verify(run: Run, settings: Settings, allow_hosts: Sequence[str] = ()) -> Verification:
    """The game of a run from elsewhere reaches only those of its hosts that are in `allow_hosts`."""
    if not (scores := run.scores()):
        return Verification(run=run.path, holds=None, detail="It has no score.")
    if not (replay := kind_of(run).verify):
        return Verification(run=run.path, holds=False, detail=f"Playproof gives no score to a {run.header.kind}.")
    try:
        require_contained(run)
        differences = replay(run, settings, allow_hosts)
    except CannotReplayError as error:
        return Verification(run=run.path, holds=None, detail=str(error))
    except UsageError as error:
        differences = [str(error)]
    if differences:
        detail = "; ".join(differences)
    elif scores[-1].requirements:
        detail = f"{scores[-1].headline}. The checks hold; proofs are not played again."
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
