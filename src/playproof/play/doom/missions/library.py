"""The missions that come with Playproof, and those that users write."""

import hashlib
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import JsonValue

from playproof.config.datafiles import Strict, parse_toml, read_text
from playproof.errors import UsageError

if TYPE_CHECKING:
    from playproof.play.doom.missions.mission import Mission
    from playproof.play.generated.recipe import MissionRecipe

SEASONS = {
    1: ("dam-road", "bunker", "chemical-plant", "rail-yard", "relay-station"),
    2: ("cold-store", "observatory", "pump-station", "mint", "freight-depot"),
}
RECIPE_FORMAT = 2
# A hundred times the longest that ships.
MOST_BYTES = 1_000_000


class MissionSource(Strict):
    """A mission's text, and where it came from."""

    id: str
    origin: str
    text: str
    season: int | None = None

    @property
    def generated(self) -> bool:
        """Whether it is a recipe, from which the seed draws a mission."""
        return parse_toml(self.text, self.origin).get("format") == RECIPE_FORMAT

    @property
    def digest(self) -> str:
        return hashlib.sha256("\n".join(self.text.splitlines()).encode()).hexdigest()[:16]

    def mission(self) -> "Mission | MissionRecipe":
        from playproof.play.doom.missions.reading import read_mission
        from playproof.play.generated.recipe import read_recipe

        return (read_recipe if self.generated else read_mission)(self.text, self.origin)

    def facts(self) -> dict[str, JsonValue]:
        """What puts its scores in one era with those of other missions, or apart from them."""
        if self.season:
            return {"season": self.season}
        private = self.mission().season
        return {"season": private, "mission": self.digest} if private else {"mission": self.digest}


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
