"""A mission as an assignment, scored against the time that the reference player takes on the same seed."""

from functools import cached_property, lru_cache
from tempfile import TemporaryDirectory

from pydantic import JsonValue

from playproof.errors import HarnessError, UsageError
from playproof.play.assignment import Difficulty, EngineFiles, LevelStatus, Referee
from playproof.play.doom.missions.compiler import CompiledMission, compile_mission
from playproof.play.doom.missions.layout import NoRoomError
from playproof.play.doom.missions.library import MissionSource
from playproof.play.doom.missions.reading import read_mission
from playproof.play.doom.missions.referee import MissionReferee
from playproof.play.doom.missions.scoring import MISSIONS_VERSION, OBJECTIVE_POINTS, SPEED_POINTS, share_done
from playproof.play.events import Ending
from playproof.play.players.scripted import rehearse
from playproof.play.request import EpisodeSetup, PlayerName

LEAST_BUDGET, MOST_BUDGET = 150, 300
DECISIONS_PER_ANCHOR_SECOND = 2.5
REHEARSAL_DECISIONS = 1000


def mission_score(share: float, anchor_seconds: float | None, game_seconds: float) -> float:
    """There is an anchor only if the mission was completed."""
    speed = min(anchor_seconds / game_seconds, 1) if anchor_seconds else 0
    return round(OBJECTIVE_POINTS * share + SPEED_POINTS * speed, 1)


class MissionAssignment:
    def __init__(self, source: MissionSource, seed: int, difficulty: Difficulty, *, monsters: bool = True) -> None:
        self.id = source.id
        self._source, self._seed, self._difficulty, self._monsters = source, seed, difficulty, monsters
        self._compiled = _compiled(source, seed, difficulty, monsters)
        self.level_text = self._compiled.level_text

    @cached_property
    def engine_files(self) -> EngineFiles:
        """The WAD is written when it is first asked for, to a folder that goes when this object does."""
        self._folder = TemporaryDirectory(prefix="playproof-mission-")
        return self._compiled.write(self._folder)

    def referee(self) -> Referee:
        mission = read_mission(self._source.text, self._source.origin)
        return MissionReferee(mission, self._difficulty, self._compiled.spots).review

    def anchor_seconds(self) -> float:
        return _anchor(self._source, self._seed, self._difficulty, self._monsters)

    def budget(self) -> int:
        return min(max(round(DECISIONS_PER_ANCHOR_SECOND * self.anchor_seconds()), LEAST_BUDGET), MOST_BUDGET)

    def score(self, status: LevelStatus, game_seconds: float) -> float:
        return mission_score(share_done(status), self.anchor_seconds() if status.completed else None, game_seconds)

    def facts(self) -> dict[str, JsonValue]:
        return self._source.facts() | {"missions_version": MISSIONS_VERSION}


@lru_cache(maxsize=64)
def _compiled(source: MissionSource, seed: int, difficulty: Difficulty, monsters: bool) -> CompiledMission:
    """Kept, because a sweep checks the same mission for each of its entrants."""
    try:
        return compile_mission(read_mission(source.text, source.origin), seed, difficulty, monsters=monsters)
    except NoRoomError as error:
        raise UsageError(f"{source.origin}, {error}") from None


@lru_cache(maxsize=256)
def _anchor(source: MissionSource, seed: int, difficulty: Difficulty, monsters: bool) -> float:
    setup = EpisodeSetup(
        level=source.id, seed=seed, difficulty=difficulty, monsters=monsters, decisions=REHEARSAL_DECISIONS
    )
    played = rehearse(MissionAssignment(source, seed, difficulty, monsters=monsters), setup, PlayerName.REFERENCE)
    if played.ending is Ending.COMPLETED:
        return played.game_seconds
    problem = f"{source.origin} has no anchor time at seed {seed}: the reference player lost. {played.detail}"
    if source.season:
        raise HarnessError(f"{problem} Choose another seed.")
    raise UsageError(f"{problem} Ease the mission, or list its objectives in an order in which they can be done.")
