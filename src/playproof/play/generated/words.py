"""The names that generated missions draw on."""

import tomllib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from playproof.config.datafiles import Strict


class MissionWords(Strict):
    staff: tuple[str, ...]
    jobs: tuple[str, ...]
    drinks: tuple[str, ...]
    pets: tuple[str, ...]
    witnesses: tuple[str, ...]
    valves: tuple[str, ...]
    contents: tuple[str, ...]
    rooms: dict[str, tuple[str, ...]]


@cache
def words() -> MissionWords:
    return MissionWords.model_validate(tomllib.loads((files(__package__) / "words.toml").read_text("utf-8")))


def listed(names: Sequence[object]) -> str:
    """Such as "a, b and c"."""
    *others, last = map(str, names)
    return f"{', '.join(others)} and {last}" if others else last
