"""Takes this machine's paths out of what is exported. Each is cut down to its last name."""

import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath

from pydantic import JsonValue

from playproof.runs.folder import Run

# The settings that hold a path, which may also be a relative one.
PATH_SETTINGS = {"game", "against", "notes", "scenarios", "starts", "workdir", "mounts", "wad", "level"}
# Those in which something else can hold one: `llama-server` names a model by its file.
NAMING_SETTINGS = {"model", "command", "start", "stop"}
ABSOLUTE = re.compile(r"(?:^|(?<=[\s=])|(?<=\w/))(?:/[^\s/]+){2,}")
ANY_HOME = r"/(?:home|Users)/[\w.-]+(?=/)"
REST = r"""((?:/[^\s/"'`<>,;:()\[\]{}\\]+)*)"""


class LocalPaths:
    """The paths of this machine that some runs may mention."""

    def __init__(self, runs: Iterable[Run], names: Iterable[str], folder: Path) -> None:
        """`names` are other texts that may hold a path, such as a served model's. `folder` is that of all runs."""
        runs = list(runs)
        named = {path for run in runs for path in _paths_in(run.header.settings)}
        named |= {path for name in names for path in ABSOLUTE.findall(name)}
        # What lies in one of these keeps its path from there on. A path of one part, such as /game, may be an address.
        self._kept = {path for path in named | {str(folder)} if path.count("/") > 1}
        folders = {Path.cwd(), Path(sys.prefix), Path(__file__).parents[1], *(run.path.parent for run in runs)}
        folders |= {Path(path).parent for path in self._kept}
        self._homes = {str(Path.home())} - {"/"}
        known = self._kept | self._homes | {str(each) for each in folders if len(each.parts) > 2}
        starts = "|".join([*map(re.escape, sorted(known, key=len, reverse=True)), ANY_HOME])
        self._pattern = re.compile(rf"(?<![\w.~<-])({starts})(?![\w-]|\.\w){REST}")

    def hide(self, text: str) -> str:
        return self._pattern.sub(self._short, text) if "/" in text else text

    def _short(self, found: re.Match[str]) -> str:
        start, rest = found.groups()
        if not rest and (start in self._homes or re.fullmatch(ANY_HOME + "/", f"{start}/")):
            return "~"
        return PurePosixPath(start).name + rest if start in self._kept else PurePosixPath(found[0]).name


def without_paths(settings: JsonValue, key: str = "") -> JsonValue:
    """A run's settings, with the last name alone of each file or folder that they name."""
    if key == "rubric":  # Its `game` is a sentence.
        return settings
    if isinstance(settings, dict):
        return {name: without_paths(value, name) for name, value in settings.items()}
    if isinstance(settings, list):
        return [without_paths(each, key) for each in settings]
    if isinstance(settings, str) and key in PATH_SETTINGS and "://" not in settings:
        return PurePosixPath(settings).name or settings
    return settings


def _paths_in(settings: JsonValue, key: str = "") -> Iterator[str]:
    if isinstance(settings, dict):
        for name, value in settings.items():
            yield from _paths_in(value, name)
    elif isinstance(settings, list):
        for each in settings:
            yield from _paths_in(each, key)
    elif isinstance(settings, str) and key in PATH_SETTINGS and settings.startswith("/"):
        yield settings.rstrip("/")
    elif isinstance(settings, str) and key in NAMING_SETTINGS:
        yield from ABSOLUTE.findall(settings)
