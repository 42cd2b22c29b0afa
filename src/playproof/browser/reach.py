"""Which files on this machine a game may read.

A game may be a stranger's, and can ask for any path or hold a link to anywhere. So each file is judged by where it
really is.
"""

import os
import re
import shutil
import subprocess
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from playproof.browser.kinds import CODE, DATA, MEDIA
from playproof.runs.folder import HEADER, SCORES

GRANTED = "PLAYPROOF_SHARED_FOLDERS"
MOST_LEVELS_UP = 3
# Words in the names of folders that projects keep for their games to share.
ASSET_WORDS = re.compile(r"(asset|art|audio|font|img|level|map|model|sfx|shader|sound|sprite|texture|tile)s?")
CODE_WORDS = re.compile(
    r"(build|common|css|dist|engine|js|lib|librar(y|ie)|module|script|shared|src|static|vendor)s?"
    r"|(babylon|kaboom|kaplay|phaser|pixi|three)(js)?"
)
PERSONAL = ("Desktop", "Documents", "Downloads")
SYSTEM = ("/tmp", "/var/tmp", "/var", "/usr", "/usr/local", "/opt", "/mnt", "/home")


@dataclass(frozen=True)
class ReadableFiles:
    own: Path
    """The game's own folder, with links resolved."""
    page: Path | None = None
    """The page of a game that may also read what its project shares. None keeps a game to its own folder."""

    def allows(self, path: Path) -> bool:
        """Whether `path` is a file that the game may read."""
        with suppress(OSError, ValueError, RuntimeError):
            real = path.resolve()
            if not real.is_file():
                return False
            if real.is_relative_to(self.own):
                return _is_open(real, self.own)
            return self.page is not None and (_is_granted(real) or real in self._tracked or self._is_shared(real))
        return False

    def allows_search(self, folder: Path) -> bool:
        """Whether a folder may be looked through for what the game might load. Downloads, say, holds anything."""
        if folder.is_relative_to(self.own):
            return not (_is_common_ground(self.own) or self.own in (Path.home().resolve() / name for name in PERSONAL))
        if self.page is None:
            return False
        return _is_granted(folder) or folder in self._tracked_folders or bool(self._shared_folders(folder))

    @cached_property
    def _tracked_folders(self) -> frozenset[Path]:
        return frozenset(folder for file in self._tracked for folder in file.parents if folder not in self.own.parents)

    @cached_property
    def _project(self) -> list[Path]:
        """The game's folder and those above it, up to its repository's. A home folder is nobody's project."""
        folders = [self.own]
        for folder in self.own.parents:
            if (folders[-1] / ".git").exists() or _is_common_ground(folder):
                break
            folders.append(folder)
        return folders

    @cached_property
    def _tracked(self) -> frozenset[Path]:
        """The files of the repository that holds the page, which came from the same hands as it did."""
        root = self._project[-1]
        if not (root / ".git").exists() or not shutil.which("git"):
            return frozenset()
        # A stranger's repository can name programs in its settings, for these two uses.
        command = ["git", "-c", "core.fsmonitor=false", "--git-dir=.git", "--work-tree=.", "ls-files", "-z"]
        environment = {"PATH": os.environ.get("PATH", ""), "GIT_ALLOW_PROTOCOL": "none"}
        listed = subprocess.run(command, cwd=root, env=environment, capture_output=True, check=False).stdout
        names = (os.fsdecode(name) for name in listed.split(b"\0"))
        files = frozenset(root / name for name in names if "/." not in f"/{name}")
        return files if self.page in files else frozenset()

    def _is_shared(self, file: Path) -> bool:
        """Whether it is a game's kind of file, in a folder that the project shares."""
        folders = self._shared_folders(file.parent)
        if file.suffix.lower() in DATA:
            return any(_has_word(name, ASSET_WORDS) for name in folders) and file.name[0] != "."
        return bool(folders) and file.suffix.lower() in CODE + MEDIA and file.name[0] != "."

    def _shared_folders(self, folder: Path) -> tuple[str, ...]:
        """The names on the way down to `folder`, if it starts at one such as `lib` or `assets` in the project."""
        above = next((each for each in self._project[: MOST_LEVELS_UP + 1] if folder.is_relative_to(each)), None)
        if above is None or above == folder or not _is_open(folder, above):
            return ()
        names = folder.relative_to(above).parts
        return names if _has_word(names[0], ASSET_WORDS) or _has_word(names[0], CODE_WORDS) else ()


def reach_of(named: Path, page: Path) -> ReadableFiles:
    """For the folder or the page that the user named. A game that a run keeps reads nothing outside its copy."""
    own = named if named.is_dir() else page.parent
    run = next(filter(is_run, own.parents), None)
    if run is None:
        return ReadableFiles(own, page)
    return ReadableFiles(own if named.is_dir() else run / own.relative_to(run).parts[0])


def is_run(folder: Path) -> bool:
    return (folder / HEADER).is_file() and (folder / SCORES).is_file()


def _is_common_ground(folder: Path) -> bool:
    return Path.home().resolve().is_relative_to(folder) or folder in (Path(name).resolve() for name in SYSTEM)


def _is_granted(file: Path) -> bool:
    folders = (Path(name).expanduser().resolve() for name in os.environ.get(GRANTED, "").split(os.pathsep) if name)
    return any(file.is_relative_to(folder) and _is_open(file, folder) for folder in folders)


def _is_open(file: Path, root: Path) -> bool:
    """Hidden files are where keys live, though pnpm keeps its packages among them. A stored run is no game's."""
    inner = file.relative_to(root)
    if "/." in f"/{inner.as_posix()}".replace("/node_modules/.pnpm/", "/"):
        return False
    return not any(is_run(root / folder) for folder in inner.parents[:-1])


def _has_word(name: str, words: re.Pattern[str]) -> bool:
    return any(words.fullmatch(word.lower()) for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+", name))
