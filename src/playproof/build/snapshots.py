"""Versions of the workspace, as commits in a git repository of the run's own.

Git never looks at the workspace: we read it, through `Folder`, and write the objects. So no link is followed, and no
hook, filter, ignore file or config that the agent or the user's project has there is ever read.
"""

import os
import re
import shutil
import stat
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from dulwich.index import commit_tree
from dulwich.object_store import iter_tree_contents
from dulwich.objects import Blob, Commit, ObjectID
from dulwich.repo import Repo

from playproof.build.events import Snapshot
from playproof.runs.writer import RunWriter, write_whole
from playproof.sandbox.folder import Folder

REPOSITORY = "snapshots.git"
BRANCH = "refs/heads/main"
LEFT_OUT = (".git", "node_modules", "__pycache__", ".venv")
LARGEST_FILE = 50_000_000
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
        timeline = list(run.run.timeline(Snapshot))
        self.taken = [snapshot for _, snapshot in timeline]
        self.changed_at = timeline[-1][0].seconds if timeline else 0.0
        self.files = self._contents(self.taken[-1]) if self.taken else {}
        """Those of the latest snapshot."""

    def take(self, turn: int, message: str = "") -> Snapshot:
        """The workspace as it is now, which is the last snapshot if nothing has changed."""
        files = dict(self._scan())
        if self.taken and files == self.files:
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
        has_page = any(name.lower().endswith(PAGES) for name in files)
        self.taken.append(Snapshot(turn=turn, commit=commit.id.decode(), tree=commit.tree.decode(), has_page=has_page))
        self._run.log(self.taken[-1])
        self.files, self.changed_at = files, self._run.seconds
        return self.taken[-1]

    def restore(self, snapshot: Snapshot, turn: int) -> list[str]:
        """Puts the workspace back, after keeping what was there. Returns the files that this changed."""
        self.take(turn)
        wanted = self._contents(snapshot)
        changed = sorted({name for name, _ in self.files.items() ^ wanted.items()})
        for name in changed:
            with suppress(OSError):
                self.workspace.remove(name)
        for name in wanted.keys() & changed:
            # Whatever is still in the way holds no file that we keep, and the next snapshot tells the truth.
            with suppress(OSError):
                self._put(self.workspace, name, wanted[name])
        self.take(turn, f"Go back to turn {snapshot.turn}")
        return changed

    def export(self, snapshot: Snapshot, to: Path) -> None:
        """Writes a version out to be played, without any link that leads out of it."""
        to.mkdir(parents=True)
        folder, contents = Folder(to), self._contents(snapshot)
        for name, entry in contents.items():
            self._put(folder, name, entry)
        if any(b"node_modules/" in self._bytes(entry) for name, entry in contents.items() if CODE.fullmatch(name)):
            self._copy_packages(folder)
        for name in (name for name, (_, mode) in contents.items() if mode == LINK):
            target = Path(os.path.realpath(to / name))
            if not target.is_relative_to(to.resolve()) or not target.is_file():
                folder.remove(name)

    def lines(self, snapshot: Snapshot) -> tuple[int, int]:
        """Of the game, and of its tests. Blank lines and copied libraries do not count."""
        counts = [0, 0]
        for name, entry in self._contents(snapshot).items():
            if CODE.fullmatch(name):
                counts[bool(TEST.search(name))] += sum(bool(line.strip()) for line in self._bytes(entry).splitlines())
        return counts[0], counts[1]

    def _scan(self) -> Iterator[tuple[str, Entry]]:
        now = time.time_ns()
        for name, found in self.workspace.walk(LEFT_OUT):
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
