"""Keeps out of an exported transcript what the agent read in the files that lay beside a user's game."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path

from dulwich.object_store import iter_tree_contents
from dulwich.objects import ObjectID
from dulwich.repo import Repo

from playproof.browser.reach import is_run
from playproof.build.events import Snapshot
from playproof.build.snapshots import LEFT_OUT, REPOSITORY
from playproof.kinds import kind_of
from playproof.runs.folder import Run
from playproof.runs.seal import is_sealed

WITHHELD = "[a line of a file that is no part of the game]"
LARGEST_TEXT = 2_000_000
# A closing brace or a lone word tells nothing, and may stand anywhere.
TELLING_LINE = re.compile(r".{20}|(?=.{8}).*[\s=:]")
# What tools put before a file's line: its number, its file's name, or the sign of a diff.
BEFORE_LINE = re.compile(r"^[\s+-]*|[:|]\s*|\t|(?<=\d)[\s-]+")


class LinesBeside:
    """The lines of a user's project that are in none of the published games."""

    def __init__(self, run: Run, published: Iterable[Path]) -> None:
        """`published` are the files of the run's games, whose lines are no secret."""
        self._lines = {line for content in chain(_first_files(run), _project_files(run)) for line in _lines_of(content)}
        for file in published if self._lines else ():
            self._lines.difference_update(_lines_of(file.read_bytes()))

    def hide(self, text: str) -> str:
        return "\n".join(map(self._hide_line, text.split("\n"))) if self._lines else text

    def _hide_line(self, line: str) -> str:
        for before in BEFORE_LINE.finditer(line[:200]):
            if line[before.end() :].strip() in self._lines:
                return line[: before.end()] + WITHHELD
        return line


def _first_files(run: Run) -> Iterator[bytes]:
    """The project that a build or a marathon was given, as its first snapshot has it."""
    began_with = run.header.settings.get(kind_of(run).project_setting)
    if began_with and (run.path / REPOSITORY).is_dir():
        with Repo(os.fspath(run.path / REPOSITORY)) as repository:
            for first in run.events(Snapshot)[:1]:
                for entry in iter_tree_contents(repository.object_store, ObjectID(first.tree.encode())):
                    yield repository.object_store[entry.sha].as_raw_string()


def _project_files(run: Run) -> Iterator[bytes]:
    """The user's project as it is now. A folder that a stranger's run names is not read."""
    workdir = run.header.settings.get("workdir")
    for place, folders, names in os.walk(str(workdir)) if workdir and is_sealed(run.path) else ():
        folders[:] = [name for name in folders if name not in LEFT_OUT and not is_run(Path(place, name))]
        for file in (Path(place, name) for name in names):
            with suppress(OSError):
                if file.is_file() and file.stat().st_size <= LARGEST_TEXT:
                    yield file.read_bytes()


def _lines_of(content: bytes) -> Iterator[str]:
    if b"\0" not in content:
        lines = (line.strip().lstrip("+-").strip() for line in content.decode(errors="replace").splitlines())
        yield from (line for line in lines if TELLING_LINE.match(line))
