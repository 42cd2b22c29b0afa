"""The folder that a build works in: one of the run's own, or the user's project."""

from itertools import islice
from pathlib import Path, PurePath

from playproof.build.request import BuildRequest
from playproof.build.snapshots import LEFT_OUT
from playproof.config.settings import SETTINGS_FILE
from playproof.errors import UsageError
from playproof.runs.folder import Run
from playproof.sandbox.folder import Folder

# Every file is looked at after every turn, and kept in the snapshots.
MOST_FILES = 20_000


def require_workdir(workdir: Path, runs: Path) -> None:
    if not workdir.is_dir():
        raise UsageError(f"--workdir {workdir} is not a folder. Give the folder of the project to improve.")
    if Path.home().resolve().is_relative_to(workdir) or workdir == runs.resolve():
        raise UsageError(f"--workdir {workdir} holds more than a project, and the agent would have all of it.")
    if next(islice(_project(workdir, runs).walk(LEFT_OUT), MOST_FILES, None), None):
        raise UsageError(f"--workdir {workdir} has over {MOST_FILES:,} files. Give the folder of the game alone.")


def open_workspace(run: Run, request: BuildRequest) -> Folder:
    if request.workdir:
        require_workdir(request.workdir, run.path.parent)
        return _project(request.workdir, run.path.parent)
    request.workspace(run).mkdir(exist_ok=True)
    return Folder(request.workspace(run))


def _project(workdir: Path, runs: Path) -> Folder:
    """With its history, its keys and whatever is Playproof's closed to the agent."""
    ours = (path for path in (runs.resolve(), Path(__file__).resolve().parents[1]) if path.is_relative_to(workdir))
    closed = {".git", SETTINGS_FILE.name, *(path.relative_to(workdir).as_posix() for path in ours)}
    names = (name for name, _ in islice(Folder(workdir, frozenset(closed)).walk(LEFT_OUT), MOST_FILES))
    keys = {name for name in names if PurePath(name).name.split(".")[:2] in (["", "env"], ["", "envrc"], ["", "npmrc"])}
    return Folder(workdir, frozenset(closed | keys))
