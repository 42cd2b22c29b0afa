"""Refuses a run from elsewhere that leads out of its own folder."""

import os
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from pydantic import JsonValue

from playproof.errors import UsageError
from playproof.runs.folder import Run
from playproof.runs.seal import is_sealed

# The fields of events that are joined to the run's folder, and those in which a model's own words are kept.
PATH_FIELDS = {"path", "game", "build", "check", "head", "tree", "commit", "id", "feature", "entry", "scenario"}
MODELS_OWN = {"arguments", "reply", "added"}
# The agent writes in these, and no link in them is ever followed.
AGENTS_OWN = {"workspace", "scratch"}


def require_contained(run: Run) -> None:
    """A way out may be a link, or a path in the log of the run or of any run inside it."""
    for each in with_children(run):
        if is_sealed(each.path):
            continue
        named = (path for entry in each.entries() for path in _paths(entry.data))
        if outside := [*_links_out(each), *filter(_leads_out, named)]:
            raise UsageError(f"{each.path} is damaged: '{outside[0]}' leads out of it. Restore it from a copy.")


def with_children(run: Run) -> Iterator[Run]:
    yield run
    for child in run.children():
        yield from with_children(child)


def _paths(value: JsonValue, key: str = "") -> Iterator[str]:
    if isinstance(value, dict):
        for name in value.keys() - MODELS_OWN:
            yield from _paths(value[name], name)
    elif isinstance(value, list):
        for each in value:
            yield from _paths(each, key)
    elif isinstance(value, str) and key in PATH_FIELDS and (key != "scenario" or "\n" not in value):
        yield value


def _leads_out(path: str) -> bool:
    return PurePosixPath(path).is_absolute() or ".." in PurePosixPath(path).parts


def _links_out(run: Run) -> Iterator[str]:
    for place, folders, files in os.walk(run.path):
        for path in (Path(place, name) for name in (*folders, *files)):
            if path.is_symlink() and not Path(os.path.realpath(path)).is_relative_to(run.path):
                yield path.relative_to(run.path).as_posix()
        if Path(place) == run.path:
            folders[:] = [name for name in folders if name not in AGENTS_OWN]
        elif Path(place) == run.path / "children":
            folders.clear()  # Each is looked at as a run.
