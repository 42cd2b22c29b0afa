"""The missions that come with Playproof, and those that users write."""

from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING

from playproof.config.datafiles import Strict, read_text
from playproof.errors import UsageError

if TYPE_CHECKING:
    from playproof.play.doom.missions.mission import Mission

SEASONS = {1: ("dam-road", "bunker", "chemical-plant", "rail-yard", "relay-station")}
# A hundred times the longest that ships.
MOST_BYTES = 1_000_000


class MissionSource(Strict):
    """A mission's text, and where it came from."""

    id: str
    origin: str
    text: str
    season: int | None = None

    def mission(self) -> "Mission":
        from playproof.play.doom.missions.reading import read_mission

        return read_mission(self.text, self.origin)


@cache
def shipped() -> tuple[MissionSource, ...]:
    folder = files(__package__)
    return tuple(
        MissionSource(id=id, origin=id, text=(folder / f"season{season}/{id}.toml").read_text("utf-8"), season=season)
        for season, ids in SEASONS.items()
        for id in ids
    )


def is_mission(name: str) -> bool:
    return name.lower().endswith(".toml") or any(name.lower() in ids for ids in SEASONS.values())


def source_of(name: str) -> MissionSource:
    if not name.lower().endswith(".toml"):
        return next(source for source in shipped() if source.id == name.lower())
    path = Path(name).expanduser()
    if path.exists() and (not path.is_file() or path.stat().st_size > MOST_BYTES):
        raise UsageError(f"{path} is not a mission: that is a file of at most {MOST_BYTES // 10**6} MB.")
    return MissionSource(id=path.stem, origin=str(path), text=read_text(path))
