"""Proves that a generated mission can be won from its text, by playing it on paper with only what has been read."""

from dataclasses import dataclass

from playproof.errors import HarnessError
from playproof.play.actions import Action, Attack, Go, Use
from playproof.play.generated.mission import GeneratedMission
from playproof.play.generated.puzzles.puzzle import Solution
from playproof.play.generated.records import RecordEntry, solve_entries, standing
from playproof.play.generated.site import FeatureKind, SiteDoor, SiteFeature, SiteState


class UnfairMissionError(HarnessError):
    """The proof failed, which is a fault of the generator."""


@dataclass(frozen=True)
class ProvedStep:
    action: Action
    subject: str
    """The room that is entered, or the thing that is used or attacked."""
    state: SiteState
    """After the action."""


class MissionProof:
    """It never looks at a puzzle's true lines, or at a record before the route has come to it."""

    def __init__(self, mission: GeneratedMission) -> None:
        self._mission, self._state = mission, mission.start
        self._read: dict[int | None, list[RecordEntry]] = {}
        self.steps: list[ProvedStep] = []
        self.solutions: dict[int, Solution] = {}
        self.standing: dict[int, list[RecordEntry]] = {}
        self.answers: dict[int, tuple[str, ...]] = {}
        """All three are by puzzle."""
        for step in mission.route:
            if isinstance(step, SiteDoor):
                self._go(step)
            else:
                self._deal_with(step)
            _require(self._state.health > 0, "the player dies")
            _require(self._state.rounds >= 0, "the rounds run out")
        _require(self._state.room == mission.site.exit, "the route does not end at the exit")
        _require(len(self.answers) == len(mission.puzzles), "an objective is left undone")
        self.steps.append(ProvedStep(Go(target=mission.way_id(None)), "exit", self._state))
        _require(len(self.steps) <= mission.budget, "the decisions run out")

    def _go(self, door: SiteDoor) -> None:
        site = self._mission.site
        _require(not site.barred(self._state, door), "a door is barred")
        self._state = site.through(self._state, door)
        self.steps.append(
            ProvedStep(Go(target=self._mission.way_id(door)), site.rooms[self._state.room].name, self._state)
        )

    def _deal_with(self, feature: SiteFeature) -> None:
        mission = self._mission
        names: tuple[str, ...] = (feature.name,)
        _require(feature.room == self._state.room, f"the {feature.name} is in another room")
        if feature.kind is FeatureKind.RECORD:
            self._read.setdefault(feature.puzzle, []).extend(mission.records[feature.number])
        elif feature.puzzle is not None:
            names = self.answers[feature.puzzle] = mission.puzzle_of(feature).answer(self._solve(feature.puzzle))
        self._state = mission.site.dealt_with(self._state, feature)
        ids = {each.name: each.id for each in mission.things if each.feature.number == feature.number}
        action = Attack if feature.kind is FeatureKind.GUARD else Use
        for name in names:
            self.steps.append(ProvedStep(action(target=ids[name]), name, self._state))

    def _solve(self, number: int) -> Solution:
        if number not in self.solutions:
            mission, puzzle = self._mission, self._mission.puzzles[number]
            # Any record that is still unread could hold an amendment.
            unread = (it for it in mission.site.features if it.puzzle == number and not it.bit & self._state.done)
            _require(all(it.kind is FeatureKind.CHOICE for it in unread), f"a record of the {puzzle.topic} is unread")
            earlier = {other: self._solve(other) for other in mission.turns_on[number]}
            self.standing[number] = standing(self._read[number], earlier)
            found = solve_entries(puzzle, self.standing[number])
            _require(len(found) == 1, f"the records of the {puzzle.topic} do not have exactly one solution")
            self.solutions[number] = found[0]
        return self.solutions[number]


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise UnfairMissionError(f"The generated mission failed its proof: {otherwise}. Choose another seed.")
