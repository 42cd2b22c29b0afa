"""Versions of the workspace, as commits in a git repository of the run's own.

Git never looks at the workspace: we read it, through `Folder`, and write the objects. So no link is followed, and no
hook, filter, ignore file or config that the agent or the user's project has there is ever read.
"""

import os
import re
import shutil
import stat
import time
from collections.abc import Collection, Mapping
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from dulwich.index import commit_tree
from dulwich.object_store import iter_tree_contents
from dulwich.objects import Blob, Commit, ObjectID
from dulwich.repo import Repo

from playproof.browser.contents import game_files
from playproof.browser.game import NoGameError, locate_game
from playproof.build.events import Snapshot
from playproof.build.snapshots.files import LARGEST_FILE, LEFT_OUT, ChangedFileReader
from playproof.build.snapshots.undo import UndoLog
from playproof.runs.writer import RunWriter, write_whole
from playproof.sandbox.folder import Folder

REPOSITORY = "snapshots.git"
BRANCH = "refs/heads/main"
# A file larger than this, such as a runaway log, is kept only if the game is made of it.
LARGE_FILE = 50_000_000
PAGES = (".html", ".htm")
TEST = re.compile(r"(^|[/._-])(tests?|specs?|e2e)[/._-]", re.IGNORECASE)
CODE = re.compile(r"(?!vendor/).*(?<!\.min)\.(html?|[cm]?js|ts|css|glsl|wgsl|py|sh)", re.IGNORECASE)

PLAIN, EXECUTABLE, LINK = 0o100644, 0o100755, 0o120000


class TreeEntry(NamedTuple):
    """A file as git stores it."""

    blob: ObjectID
    mode: int


class Snapshots:
    """The versions of a workspace.

    The user's own project holds more than the game, and the user may be editing it too. So it is given a folder for
    `backups`, and then only the files that the game is made of, and those that the agent wrote, are stored.
    """

    def __init__(self, run: RunWriter, workspace: Folder, backups: Path | None = None) -> None:
        self._run = run
        self.workspace = workspace
        self._store = _open(run.path / REPOSITORY).object_store
        self._undo = UndoLog(run, workspace, backups, self._store) if backups else None
        self._reader = ChangedFileReader(workspace, self._store_file)
        self._game: tuple[object, set[str]] = (None, set())
        timeline = list(run.run.timeline(Snapshot))
        self.taken = [snapshot for _, snapshot in timeline]
        self.changed_at = timeline[-1][0].seconds if timeline else 0.0
        self.files = self._contents(self.taken[-1]) if self.taken else {}
        """The files of the latest snapshot."""

    def take(self, turn: int, message: str = "") -> Snapshot:
        """The workspace as it is now, which is the last snapshot if nothing has changed."""
        found = dict(self.workspace.walk(LEFT_OUT))
        files = {name: entry for name in self._to_keep(found) if (entry := self._reader.read(name, found[name]))}
        has_page = any(name.lower().endswith(PAGES) for name in found)
        if self.taken and (files, has_page) == (self.files, self.taken[-1].has_page):
            return self.taken[-1]
        commit = Commit()
        commit.tree = commit_tree(self._store, [(os.fsencode(name), *entry) for name, entry in files.items()])
        commit.parents = [ObjectID(self.taken[-1].commit.encode())] if self.taken else []
        commit.author = commit.committer = b"Playproof <>"
        commit.author_time = commit.commit_time = int(time.time())
        commit.author_timezone = commit.commit_timezone = 0
        commit.message = f"{message or f'Turn {turn}'}\n".encode()
        self._store.add_object(commit)
        write_whole(self._run.path / REPOSITORY / BRANCH, commit.id + b"\n")
        self.taken.append(Snapshot(turn=turn, commit=commit.id.decode(), tree=commit.tree.decode(), has_page=has_page))
        self._run.log(self.taken[-1])
        self.files, self.changed_at = files, self._run.seconds
        return self.taken[-1]

    def restore(self, snapshot: Snapshot, turn: int) -> list[str]:
        """Puts the workspace back, after keeping what was there. Returns the files that this changed."""
        self.take(turn)
        place = self.taken.index(snapshot)
        changed = self._undo.go_back(place, len(self.taken)) if self._undo else self._put_back(snapshot)
        self.take(turn, f"Go back to turn {snapshot.turn}")
        return changed

    def agent_at_work(self, command: str | None = None) -> AbstractContextManager[None]:
        """Surrounds whatever lets the agent change files. In the run's own workspace every change is the agent's."""
        return self._undo.recording(len(self.taken), command) if self._undo else nullcontext()

    def names(self) -> list[str]:
        """The files that the agent has to work with."""
        if self._undo:
            return [name for name, state in self._undo.read_project().items() if not stat.S_ISDIR(state.mode)]
        return list(self.files)

    def close(self) -> None:
        """Lets go of whatever was kept outside the run."""
        if self._undo:
            self._undo.close()

    def export(self, snapshot: Snapshot, to: Path) -> None:
        """Writes a version out to be played, without any link that leads out of it."""
        to.mkdir(parents=True)
        began = time.time()
        folder, contents = Folder(to), self._contents(snapshot)
        for name, entry in contents.items():
            self._put(folder, name, entry)
        if self._undo:
            self._undo.export(self.taken.index(snapshot), folder, but=contents)
        if any(b"node_modules/" in self._bytes(entry) for name, entry in contents.items() if CODE.fullmatch(name)):
            self._copy_packages(folder)
        # Otherwise a `dist/` that was written out first could seem older than its source.
        for name, _ in folder.walk():
            os.utime(to / name, (began, began), follow_symlinks=False)
        for name, entry in contents.items():
            if entry.mode == LINK and not _leads_to_a_file_within(to / name, to):
                folder.remove(name)

    def overwrite(self, folder: Folder, snapshot: Snapshot) -> None:
        """Exports a version over another. It leaves alone the files that are right, and those that no version had."""
        with TemporaryDirectory(prefix="playproof-") as scratch:
            self.export(snapshot, fresh := Path(scratch, "game"))
            wanted = {name for name, _ in Folder(fresh).walk()}
            for name in {name for each in self.taken for name in self._contents(each)} - wanted:
                with suppress(OSError):
                    folder.remove(name)
            for name in wanted:
                content = (fresh / name).read_bytes()
                with suppress(OSError):
                    if folder.read(name, LARGEST_FILE) == content:
                        continue
                with suppress(OSError):
                    folder.remove(name)
                    folder.write(name, content, executable=os.access(fresh / name, os.X_OK))

    def lines(self, snapshot: Snapshot) -> tuple[int, int]:
        """The lines of the game, and of its tests. Blank lines and copied libraries do not count."""
        counts = {
            name: sum(1 for line in self._bytes(entry).splitlines() if line.strip())
            for name, entry in self._contents(snapshot).items()
            if CODE.fullmatch(name)
        }
        test_lines = sum(count for name, count in counts.items() if TEST.search(name))
        return sum(counts.values()) - test_lines, test_lines

    def _to_keep(self, found: Mapping[str, os.stat_result]) -> Collection[str]:
        if self._undo:
            return (self._undo.agents_files() | self._game_files(found)) & found.keys()
        large = {name for name, each in found.items() if each.st_size > LARGE_FILE}
        return found.keys() - (large - self._game_files(found) if large else set())

    def _game_files(self, found: Mapping[str, os.stat_result]) -> set[str]:
        """The files that the game is made of, worked out again only when some file has changed."""
        stamps = {name: (each.st_ctime_ns, each.st_size) for name, each in found.items()}
        if stamps != self._game[0]:
            self._game = (stamps, _game_files_in(self.workspace.root))
        return self._game[1]

    def _put_back(self, snapshot: Snapshot) -> list[str]:
        wanted = self._contents(snapshot)
        changed = sorted({name for name, _ in self.files.items() ^ wanted.items()})
        for name in changed:
            with suppress(OSError):
                self.workspace.remove(name)
        for name in wanted.keys() & changed:
            # Whatever is still in the way holds no file that we keep, and the next snapshot tells the truth.
            with suppress(OSError):
                self._put(self.workspace, name, wanted[name])
        return changed

    def _store_file(self, content: bytes, mode: int) -> TreeEntry:
        blob = Blob.from_string(content)
        self._store.add_object(blob)
        if stat.S_ISLNK(mode):
            return TreeEntry(blob.id, LINK)
        return TreeEntry(blob.id, EXECUTABLE if mode & stat.S_IXUSR else PLAIN)

    def _copy_packages(self, folder: Folder) -> None:
        """Packages are too many to keep in every version, so a game that loads them gets those that are there now."""
        for name, _ in self.workspace.walk(skipping=[".git"]):
            if name.startswith("node_modules/"):
                with suppress(OSError):
                    folder.write(name, self.workspace.read(name, LARGEST_FILE))

    def _put(self, folder: Folder, name: str, entry: TreeEntry) -> None:
        if entry.mode == LINK:
            folder.link(name, os.fsdecode(self._bytes(entry)))
        else:
            folder.write(name, self._bytes(entry), executable=entry.mode == EXECUTABLE)

    def _bytes(self, entry: TreeEntry) -> bytes:
        return self._store[entry.blob].as_raw_string()

    def _contents(self, snapshot: Snapshot) -> dict[str, TreeEntry]:
        entries = iter_tree_contents(self._store, ObjectID(snapshot.tree.encode()))
        return {os.fsdecode(entry.path): TreeEntry(entry.sha, entry.mode) for entry in entries}


def _game_files_in(workspace: Path) -> set[str]:
    """The files that the game in a workspace is made of. There are none where it holds no game that can be played."""
    try:
        game = locate_game(str(workspace))
        assert game.folder
        files = [game.folder / name for name in game_files(game.folder, game.entry)]
    except NoGameError:
        return set()
    root = workspace.resolve()
    return {file.relative_to(root).as_posix() for file in files if file.is_relative_to(root)}


def _leads_to_a_file_within(link: Path, folder: Path) -> bool:
    target = Path(os.path.realpath(link))
    return target.is_relative_to(folder.resolve()) and target.is_file()


def _open(path: Path) -> Repo:
    if not path.exists():
        partial = path.with_suffix(".partial")
        shutil.rmtree(partial, ignore_errors=True)
        Repo.init_bare(partial, mkdir=True, default_branch=b"main").close()
        partial.rename(path)
    # The run's lock is ours, so any lock in here was left by a kill.
    for stale in path.rglob("*.lock"):
        stale.unlink()
    return Repo(path)
