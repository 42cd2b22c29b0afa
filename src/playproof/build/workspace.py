"""The folder that a build works in: one of the run's own, or the user's project."""

import re
from contextlib import suppress
from itertools import islice
from pathlib import Path

from playproof.build.request import BuildRequest
from playproof.build.snapshots import Snapshots
from playproof.build.snapshots.files import LARGEST_FILE, LEFT_OUT
from playproof.config.settings import SETTINGS_FILE
from playproof.errors import UsageError
from playproof.runs.writer import RunWriter
from playproof.sandbox.folder import Folder

# Every file is looked at before and after each tool call.
MOST_FILES = 20_000
BACKUPS = "workdirs"
# What is plainly a key is hidden from the agent, since what the agent reads goes to its model and into the transcript.
KEY_PATH = re.compile(r"(^|/)\.((env|envrc|npmrc|netrc|pypirc|git-credentials|dev\.vars)(\.[^/]*)?$|(ssh|aws|gnupg)/)")
KEY_SUFFIXES = (".env", ".pem", ".p12", ".pfx", ".jks", ".keystore")
PRIVATE_KEY = re.compile(rb"-----BEGIN [A-Z ]*PRIVATE KEY")
PAGE_CODE = (".html", ".htm", ".js", ".mjs")
# A larger `.env` file is one of Babylon's textures.
LARGEST_KEY_FILE = 50_000


def require_workdir(workdir: Path, runs: Path) -> None:
    if not workdir.is_dir():
        raise UsageError(f"--workdir {workdir} is not a folder. Give the folder of the project to improve.")
    if Path.home().resolve().is_relative_to(workdir) or workdir == runs.resolve():
        raise UsageError(f"--workdir {workdir} holds more than a project, and the agent would have all of it.")


def require_few_files(workdir: Path, runs: Path, cache: Path) -> None:
    """Only a new build is held to this, so one whose project has grown can still be resumed."""
    files = Folder(workdir, _never_open(workdir, runs, cache)).walk(LEFT_OUT)
    if next(islice(files, MOST_FILES, None), None):
        raise UsageError(
            f"--workdir {workdir} has over {MOST_FILES:,} files, not counting those in {', '.join(LEFT_OUT)}. "
            "Give the folder of the game alone."
        )


def open_snapshots(run: RunWriter, request: BuildRequest, cache: Path) -> Snapshots:
    if request.workdir:
        require_workdir(request.workdir, run.path.parent)
        return Snapshots(run, _project(request.workdir, run.path.parent, cache), cache / BACKUPS / run.run.id)
    request.workspace(run.run).mkdir(exist_ok=True)
    return Snapshots(run, Folder(request.workspace(run.run)))


def _never_open(workdir: Path, runs: Path, cache: Path) -> frozenset[str]:
    """The project's history, and whatever is Playproof's."""
    ours = (runs.resolve(), cache.resolve() / BACKUPS, Path(__file__).resolve().parents[1])
    inside = (path.relative_to(workdir).as_posix() for path in ours if path.is_relative_to(workdir))
    return frozenset({".git", SETTINGS_FILE.name, *inside})


def _project(workdir: Path, runs: Path, cache: Path) -> Folder:
    """The project, with its keys closed to the agent too, and any file that is too large to be backed up."""
    folder = Folder(workdir, _never_open(workdir, runs, cache))
    closed = {
        name
        for name, found in folder.walk(LEFT_OUT)
        if found.st_size > LARGEST_FILE or _is_key(folder, name, found.st_size)
    }
    return Folder(workdir, folder.closed | closed)


def _is_key(folder: Folder, name: str, size: int) -> bool:
    if KEY_PATH.search(name):
        return True
    if size > LARGEST_KEY_FILE or name.lower().endswith(PAGE_CODE):
        return False
    if name.lower().endswith(KEY_SUFFIXES):
        return True
    with suppress(OSError):
        return bool(PRIVATE_KEY.search(folder.read(name, LARGEST_KEY_FILE)))
    return False
