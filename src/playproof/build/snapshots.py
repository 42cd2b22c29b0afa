"""Versions of the workspace, as commits in a git repository of the run's own.

Git never looks at the workspace: we read it, through `Folder`, and write the objects. So no link is followed, and no
hook, filter, ignore file or config that the agent or the user's project has there is ever read.
"""

import os
import re
import shutil
import stat
import time
from collections.abc import Collection, Iterator, Mapping
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from dulwich.index import commit_tree
from dulwich.object_store import iter_tree_contents
from dulwich.objects import Blob, Commit, ObjectID
from dulwich.repo import Repo

from playproof.browser.contents import MAX_BYTES, game_files
from playproof.browser.game import NoGameError, locate_game
from playproof.build.events import Snapshot
from playproof.runs.writer import RunWriter, write_whole
from playproof.sandbox.folder import Folder

REPOSITORY = "snapshots.git"
BRANCH = "refs/heads/main"
LEFT_OUT = (".git", "node_modules", "__pycache__", ".venv")
# A file larger than this, such as a runaway log, is kept only if the game is made of it.
LARGE_FILE = 50_000_000
LARGEST_FILE = MAX_BYTES
# A file can change twice within one tick of the file system's clock, so one this fresh is read again next time.
FRESH_NANOSECONDS = 20_000_000
PAGES = (".html", ".htm")
TEST = re.compile(r"(^|[/._-])(tests?|specs?|e2e)[/._-]", re.IGNORECASE)
CODE = re.compile(r"(?!vendor/).*(?<!\.min)\.(html?|[cm]?js|ts|css|glsl|wgsl|py|sh)", re.IGNORECASE)

PLAIN, EXECUTABLE, LINK = 0o100644, 0o100755, 0o120000
Entry = tuple[ObjectID, int]


class Snapshots:
    def __init__(self, run: RunWriter, workspace: Folder) -> None:
        self._run = run
        self.workspace = workspace
        self._store = _open(run.path / REPOSITORY).object_store
        self._known: dict[str, tuple[tuple[int, int, int], Entry]] = {}
        self._game: tuple[object, set[str]] = (None, set())
        timeline = list(run.run.timeline(Snapshot))
        self.taken = [snapshot for _, snapshot in timeline]
        self.changed_at = timeline[-1][0].seconds if timeline else 0.0
        self.files = self._contents(self.taken[-1]) if self.taken else {}
        """Those of the latest snapshot."""

    def take(self, turn: int, message: str = "") -> Snapshot:
        """The workspace as it is now, which is the last snapshot if nothing has changed."""
        found = dict(self.workspace.walk(LEFT_OUT))
        files = dict(self._scan(found))
        has_page = any(name.lower().endswith(PAGES) for name in found)
        if self.taken and (files, has_page) == (self.files, self.taken[-1].has_page):
            return self.taken[-1]
        commit = Commit()
        commit.tree = commit_tree(self._store, [(os.fsencode(name), *entry) for name, entry in files.items()])
        commit.parents = [ObjectID(last.commit.encode()) for last in self.taken[-1:]]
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
        changed = self._put_back(snapshot)
        self.take(turn, f"Go back to turn {snapshot.turn}")
        return changed

    def agent_at_work(self, command: str | None = None) -> AbstractContextManager[None]:
        """Surrounds whatever lets the agent change files. In the run's own workspace every change is the agent's."""
        return nullcontext()

    def names(self) -> list[str]:
        """The files that the agent has to work with."""
        return list(self.files)

    def close(self) -> None:
        """Lets go of whatever was kept outside the run."""

    def export(self, snapshot: Snapshot, to: Path) -> None:
        """Writes a version out to be played, without any link that leads out of it."""
        to.mkdir(parents=True)
        began = time.time()
        folder, contents = Folder(to), self._contents(snapshot)
        for name, entry in contents.items():
            self._put(folder, name, entry)
        self._lend_the_rest(snapshot, folder, contents)
        if any(b"node_modules/" in self._bytes(entry) for name, entry in contents.items() if CODE.fullmatch(name)):
            self._copy_packages(folder)
        # Otherwise a `dist/` that was written out first could seem older than its source.
        for name, _ in folder.walk():
            os.utime(to / name, (began, began), follow_symlinks=False)
        for name in (name for name, (_, mode) in contents.items() if mode == LINK):
            target = Path(os.path.realpath(to / name))
            if not target.is_relative_to(to.resolve()) or not target.is_file():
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
        """Of the game, and of its tests. Blank lines and copied libraries do not count."""
        counts = [0, 0]
        for name, entry in self._contents(snapshot).items():
            if CODE.fullmatch(name):
                counts[bool(TEST.search(name))] += sum(bool(line.strip()) for line in self._bytes(entry).splitlines())
        return counts[0], counts[1]

    def _to_keep(self, found: Mapping[str, os.stat_result]) -> Collection[str]:
        large = {name for name, each in found.items() if each.st_size > LARGE_FILE}
        return found.keys() - (large - self._game_files(found) if large else set())

    def _game_files(self, found: Mapping[str, os.stat_result]) -> set[str]:
        """They are worked out again only when some file has changed."""
        stamps = {name: (each.st_ctime_ns, each.st_size) for name, each in found.items()}
        if stamps != self._game[0]:
            self._game = (stamps, game_files_in(self.workspace.root))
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

    def _lend_the_rest(self, snapshot: Snapshot, folder: Folder, stored: Collection[str]) -> None:
        """Adds to an export the files that a snapshot does not store. Here it stores all that a game could load."""

    def _scan(self, walked: Mapping[str, os.stat_result]) -> Iterator[tuple[str, Entry]]:
        now = time.time_ns()
        for name in self._to_keep(walked):
            found = walked[name]
            stamp = (found.st_ctime_ns, found.st_size, found.st_ino)
            if name in self._known and self._known[name][0] == stamp:
                yield name, self._known[name][1]
            elif entry := self._add(name, found.st_mode):
                if now - found.st_ctime_ns > FRESH_NANOSECONDS:
                    self._known[name] = (stamp, entry)
                yield name, entry

    def _add(self, name: str, mode: int) -> Entry | None:
        """None for a file that has gone, is too large or cannot be read."""
        try:
            if stat.S_ISLNK(mode):
                content, mode = os.fsencode(self.workspace.read_link(name)), LINK
            else:
                content, mode = self.workspace.read(name, LARGEST_FILE), EXECUTABLE if mode & stat.S_IXUSR else PLAIN
        except OSError:
            return None
        blob = Blob.from_string(content)
        if self.files.get(name) != (blob.id, mode):
            self._store.add_object(blob)
        return blob.id, mode

    def _copy_packages(self, folder: Folder) -> None:
        """They are too many to keep in every version, so a game that loads from them gets those that are there now."""
        for name, _ in self.workspace.walk(skipping=[".git"]):
            if name.startswith("node_modules/"):
                with suppress(OSError):
                    folder.write(name, self.workspace.read(name, LARGEST_FILE))

    def _put(self, folder: Folder, name: str, entry: Entry) -> None:
        if entry[1] == LINK:
            folder.link(name, os.fsdecode(self._bytes(entry)))
        else:
            folder.write(name, self._bytes(entry), executable=entry[1] == EXECUTABLE)

    def _bytes(self, entry: Entry) -> bytes:
        return self._store[entry[0]].as_raw_string()

    def _contents(self, snapshot: Snapshot) -> dict[str, Entry]:
        entries = iter_tree_contents(self._store, ObjectID(snapshot.tree.encode()))
        return {os.fsdecode(entry.path): (entry.sha, entry.mode) for entry in entries}


def game_files_in(workspace: Path) -> set[str]:
    """The files that the game in a workspace is made of. There are none where it holds no game that can be played."""
    try:
        game = locate_game(str(workspace))
        assert game.folder
        files = [game.folder / name for name in game_files(game.folder, game.entry)]
    except NoGameError:
        return set()
    root = workspace.resolve()
    return {file.relative_to(root).as_posix() for file in files if file.is_relative_to(root)}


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
