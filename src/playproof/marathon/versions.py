"""The marathon's builds: each is a commit in its repository, and each round's is also a folder that can be played."""

import re
import shutil
from pathlib import Path

from playproof.browser.game import NoGameError, locate_game
from playproof.build.snapshots import REPOSITORY, Snapshots
from playproof.build.snapshots.changes import MOST_CHARACTERS, changes
from playproof.marathon.events import Version
from playproof.runs.writer import RunWriter
from playproof.sandbox.folder import Folder

STANDING = "game"
INPUT_CODE = re.compile(
    r"pointerlock|movement[XY]|mouse(move|down|up)|pointer(move|down|up)|key(down|up|press)|touch(start|move|end)"
    r"""|["']wheel["']|gamepad""",
    re.IGNORECASE,
)


def commit(run: RunWriter, folder: Path, number: int, message: str) -> Version:
    snapshot = Snapshots(run, Folder(folder)).take(number, message)
    return Version(snapshot=snapshot, game=folder.relative_to(run.path).as_posix(), entry=None)


def check_out(run: RunWriter, version: Version, to: Path) -> None:
    shutil.rmtree(to, ignore_errors=True)
    Snapshots(run, Folder(run.path / version.game)).export(version.snapshot, to)


def show_standing(run: RunWriter, version: Version) -> None:
    """Brings `game/` up to date. A file that no version ever had is the user's, and stays."""
    (run.path / STANDING).mkdir(exist_ok=True)
    Snapshots(run, Folder(run.path / version.game)).overwrite(Folder(run.path / STANDING), version.snapshot)


def store_version(run: RunWriter, version: Version, name: str) -> Version:
    """Gives it a folder that no builder has had."""
    folder = run.path / "rounds" / name
    check_out(run, version, folder)
    return version.model_copy(update={"game": f"rounds/{name}", "entry": page_in(folder)})


def page_in(folder: Path) -> str | None:
    try:
        game = locate_game(str(folder))
    except NoGameError:
        return None
    assert game.folder
    return (game.folder / game.entry).relative_to(folder).as_posix()


def diff(run: RunWriter, old: Version, new: Version, most: int = MOST_CHARACTERS) -> str:
    return changes(run.path / REPOSITORY, old.snapshot.tree, new.snapshot.tree, most)


def changes_input(run: RunWriter, old: Version, new: Version) -> bool:
    """Whether a line changed in, or within a few lines of, code that names an input event."""
    return bool(INPUT_CODE.search(diff(run, old, new, most=2**31)))
