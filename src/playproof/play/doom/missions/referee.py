"""Keeps the status of a mission's objectives, from what the engine reports and nothing else."""

from collections.abc import Mapping

from playproof.play.assignment import (
    SETTLED_AT_EXIT,
    Difficulty,
    EngineReport,
    Hazard,
    LevelStatus,
    Objective,
    ObjectiveKind,
    ObjectiveState,
)
from playproof.play.doom.level.legend import SIGNAL
from playproof.play.doom.level.scene import TICS_PER_SECOND
from playproof.play.doom.missions.actors import actor_groups, class_of
from playproof.play.doom.missions.mechanics import GAS_DAMAGE_PER_SECOND
from playproof.play.doom.missions.mission import Mission, ObjectiveSpec


class MissionReferee:
    def __init__(self, mission: Mission, difficulty: Difficulty, spots: Mapping[str, tuple[int, int]]) -> None:
        self._mission = mission
        self._spots = spots
        self._goals = [goal for goal in mission.objectives if goal.counts(difficulty)]
        self._names = {actor.engine_class: name for name, actor in actor_groups(mission).items()}
        self._progress = {goal.id: ObjectiveState.OPEN for goal in self._goals}
        self._failure: str | None = None
        self._gas_began: int | None = None

    def review(self, engine_report: EngineReport) -> LevelStatus:
        signals = [(tic, line[1:].split()) for tic, line in engine_report.messages if line.startswith(SIGNAL)]
        news = [self._hear(tic, word, subject) for tic, (word, subject) in signals]
        if engine_report.exited:
            self._leave()
        return LevelStatus(
            objectives=tuple(map(self._objective, self._goals)),
            completed=all(progress is ObjectiveState.DONE for progress in self._progress.values()),
            failure=self._failure,
            hazards=self._hazards(engine_report),
            news=tuple(filter(None, news)),
        )

    def _hear(self, tic: int, word: str, subject: str) -> str | None:
        match word:
            case "done" if (goal := self._mission.objectives[int(subject)]) in self._goals:
                self._progress[goal.id] = ObjectiveState.DONE
                return f"Objective done: {goal.text}"
            case "gave":
                name = self._names[subject]
                gift = next(thing.name for thing in self._mission.things if thing.carrier == name)
                return f"The {name} hands you the {gift}."
            case "killed" | "killed_later":
                name = self._names[subject]
                needed = (ObjectiveKind.PROTECT, ObjectiveKind.MEET) if word == "killed" else (ObjectiveKind.PROTECT,)
                for goal in self._goals:
                    if goal.target == name and goal.aim in needed:
                        self._progress[goal.id] = ObjectiveState.FAILED
                        self._failure = f"You killed the {name}, which fails an objective: {goal.text}"
                return f"You killed the {name}."
            case "gas":
                self._gas_began = tic
        return None

    def _leave(self) -> None:
        for goal in self._goals:
            if goal.aim not in SETTLED_AT_EXIT and self._progress[goal.id] is not ObjectiveState.DONE:
                self._failure = self._failure or f"You left with an objective undone: {goal.text}"
        if not self._failure:
            self._progress = dict.fromkeys(self._progress, ObjectiveState.DONE)

    def _hazards(self, engine_report: EngineReport) -> tuple[Hazard, ...]:
        gas = self._mission.gas
        if not gas or self._gas_began is None:
            return ()
        grace = max(gas.seconds - (engine_report.tic - self._gas_began) / TICS_PER_SECOND, 0)
        text = f"Poison gas is {'spreading through' if grace else 'filling'}: {', '.join(gas.areas)}. It kills there."
        return (Hazard(text=text, seconds_left=5 * round((grace + engine_report.health / GAS_DAMAGE_PER_SECOND) / 5)),)

    def _objective(self, goal: ObjectiveSpec) -> Objective:
        return Objective(
            id=goal.id,
            text=goal.text,
            aim=goal.aim,
            progress=self._progress[goal.id],
            targets=(class_of(self._mission, goal.target),) if goal.target else (),
            item=class_of(self._mission, goal.item) if goal.item else None,
            place=self._spots[goal.area] if goal.area and goal.aim is ObjectiveKind.REACH else None,
        )
