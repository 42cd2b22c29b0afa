"""A generated mission as an assignment. It is drawn and compiled only when it is first needed."""

from dataclasses import replace
from functools import cached_property
from tempfile import TemporaryDirectory

from pydantic import JsonValue

from playproof.play.assignment import Difficulty, EngineFiles, LevelStatus, LevelText
from playproof.play.doom.generated.compiler import compile_site
from playproof.play.doom.missions.compiler import CompiledMission
from playproof.play.doom.missions.library import MissionSource
from playproof.play.doom.missions.scoring import MISSIONS_VERSION, OBJECTIVE_POINTS, SPEED_POINTS, share_done
from playproof.play.generated.drawing import draw_mission
from playproof.play.generated.mission import GeneratedMission
from playproof.play.generated.proof import MissionProof
from playproof.play.generated.recipe import read_recipe

# Raise this with any change to what a seed draws, or to the rules or text of generated missions: it starts a new era.
GENERATOR_VERSION = 2


class GeneratedAssignment:
    def __init__(self, source: MissionSource, seed: int, difficulty: Difficulty, *, monsters: bool = True) -> None:
        self._recipe = read_recipe(source.text, source.origin)
        self.id = source.id
        self._source, self._seed, self._difficulty, self._monsters = source, seed, difficulty, monsters

    @cached_property
    def mission(self) -> GeneratedMission:
        """With no monsters, the guards are there and do no harm."""
        mission = draw_mission(self._recipe, self._seed, self._difficulty)
        if self._monsters:
            return mission
        features = tuple(replace(feature, shot=0) for feature in mission.site.features)
        return replace(mission, site=replace(mission.site, features=features))

    @cached_property
    def proof(self) -> MissionProof:
        return MissionProof(self.mission)

    @cached_property
    def _compiled(self) -> CompiledMission:
        return compile_site(self.mission, self._seed)

    @cached_property
    def engine_files(self) -> EngineFiles:
        self._folder = TemporaryDirectory(prefix="playproof-mission-")
        return self._compiled.write(self._folder)

    @property
    def level_text(self) -> LevelText:
        return self._compiled.level_text

    def budget(self) -> int:
        return self.mission.budget

    def score(self, status: LevelStatus, game_seconds: float) -> float:
        """The budget is so tight that speed is not scored: a completed mission has all the points for it."""
        return round(OBJECTIVE_POINTS * share_done(status) + (SPEED_POINTS if status.completed else 0), 1)

    def facts(self) -> dict[str, JsonValue]:
        return self._source.facts() | {"missions_version": MISSIONS_VERSION, "generator_version": GENERATOR_VERSION}
