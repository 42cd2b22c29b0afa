"""A generated mission being played. Its text tells what is seen and what happened, and never what to do."""

from collections.abc import Iterator

from playproof.play.actions import Action, Attack, Go, Malformed, Use
from playproof.play.assignment import LevelStatus, Objective, ObjectiveKind, ObjectiveState
from playproof.play.doom.generated.controls import SiteControls
from playproof.play.doom.walker.game import DoomGame
from playproof.play.doom.walker.outcome import ActionResult
from playproof.play.generated.mission import GeneratedMission, SiteThing
from playproof.play.generated.proof import MissionProof
from playproof.play.generated.site import FeatureKind, SiteDoor, SiteFeature, SiteState
from playproof.play.generated.text import briefing, door_name, feature_notes, record_lines
from playproof.play.observation.viewpoint import PlaceNames, relative_place
from playproof.play.text_game import MALFORMED, ToldOutcome

WRONG_PICK = "wrong_pick"
STALLED = ActionResult.STALLED, "You were held up on the way, and nothing happened."
Told = tuple[str, str]
"""An outcome, and its words."""


class GeneratedGame:
    def __init__(self, game: DoomGame, mission: GeneratedMission, proof: MissionProof, names: PlaceNames) -> None:
        self._body, self._mission, self._site = game.world.body, mission, mission.site
        self._controls = SiteControls(game, mission, names)
        self._answers = {choice.number: proof.answers[number] for number, choice in enumerate(mission.choices)}
        self._picked: dict[int, list[str]] = {number: [] for number in self._answers}
        self._failed: set[int] = set()
        self._visited = {mission.start.room}
        self._left = False
        self._shown = [briefing(mission), ""]
        """What is told only once."""
        self._state = mission.start
        self._controls.match(self._state)

    @property
    def status(self) -> LevelStatus:
        objectives = [self._objective(choice) for choice in self._mission.choices]
        undone = next((each for each in objectives if each.progress is not ObjectiveState.DONE), None)
        completed = self._left and not undone
        progress = ObjectiveState.DONE if completed else ObjectiveState.OPEN
        leave = Objective(id="exit", text="Leave by the exit.", aim=ObjectiveKind.EXIT, progress=progress)
        failure = f"You left with an objective undone: {undone.text}" if self._left and undone else None
        return LevelStatus(objectives=(*objectives, leave), completed=completed, failure=failure)

    @property
    def lines(self) -> list[str]:
        state, (x, y, _) = self._state, self._body.at
        cards = ", ".join(self._site.cards(state)) or "none"
        things = [f" {line}" for line in self._thing_lines()]
        return [
            *self._shown,
            *(f"Objective ({objective.progress}): {objective.text}" for objective in self.status.objectives),
            f"You: at ({round(x)}, {round(y)}). Health {max(state.health, 0)}, rounds {state.rounds}. "
            f"Keycards: {cards}. Alarm: {'sounding' if state.alarm else 'off'}.",
            f"Area: {self._site.rooms[state.room].name}.",
            "Ways out:",
            *(f" {self._way_line(door)}" for door in self._ways()),
            *(["Things:", *things] if things else []),
        ]

    def act(self, action: Action) -> ToldOutcome:
        before = self._state
        self._shown, self._controls.trail = [], []
        outcome, told = self._carry_out(action)
        self._controls.match(self._state)
        if self._state.health <= 0:
            outcome = ActionResult.DIED
        return ToldOutcome(outcome, " ".join([told, *self._changes(before)]), self._controls.trail)

    def _carry_out(self, action: Action) -> Told:
        ways = {self._mission.way_id(door): door for door in self._ways()}
        things = {thing.id: thing for thing in self._things()}
        match action:
            case Malformed():
                return MALFORMED, action.problem
            case Go() | Use() if action.target in ways:
                return self._go(ways[action.target])
            case Use() if action.target in things:
                return self._use(things[action.target])
            case Attack() if action.target in things:
                return self._attack(things[action.target])
        here = ", ".join(map(str, [*ways, *things]))
        return MALFORMED, f"Only a way out or a thing in this room can be named, as in go WAY or use THING: {here}."

    def _go(self, door: SiteDoor | None) -> Told:
        if door and (barred := self._site.barred(self._state, door)):
            return ActionResult.LOCKED, f"It cannot be passed: {barred}."
        if not self._controls.go(self._state.room, door, [thing for thing in self._things() if thing.feature.shot]):
            return STALLED
        if not door:
            self._left = True
            return ActionResult.EXITED, "You left the level."
        self._state = self._site.through(self._state, door)
        self._visited.add(self._state.room)
        return ActionResult.ARRIVED, f"Arrived in {self._site.rooms[self._state.room].name}."

    def _attack(self, thing: SiteThing) -> Told:
        if thing.feature.kind is not FeatureKind.GUARD:
            return ActionResult.NO_EFFECT, "That is no guard, and you hold your fire."
        after = self._site.dealt_with(self._state, thing.feature)
        if after.rounds < 0:
            return ActionResult.NO_AMMO, "You have too few rounds, and hold your fire."
        if not self._controls.kill(thing):
            return STALLED
        self._state = after
        return ActionResult.DESTROYED, "The guard is down."

    def _use(self, thing: SiteThing) -> Told:
        feature, before = thing.feature, self._state
        if feature.kind is FeatureKind.GUARD:
            return ActionResult.NO_EFFECT, "Nothing happened."
        if not self._controls.use(thing):
            return STALLED
        if feature.kind is FeatureKind.CHOICE:
            return self._pick(thing)
        self._state = self._site.dealt_with(before, feature)
        if feature.kind is FeatureKind.RECORD:
            self._shown = record_lines(self._mission, feature)
            return ActionResult.PRESSED, f"You read the {feature.name}."
        if self._state == before:
            return ActionResult.NO_EFFECT, "Nothing happened."
        return ActionResult.PRESSED, f"You used the {feature.name}."

    def _pick(self, thing: SiteThing) -> Told:
        choice = thing.feature
        puzzle, picked, answer = (
            self._mission.puzzle_of(choice),
            self._picked[choice.number],
            self._answers[choice.number],
        )
        if self._objective(choice).progress is not ObjectiveState.OPEN or thing.name in picked:
            return ActionResult.NO_EFFECT, "Nothing happened."
        right = thing.name == answer[len(picked)] if puzzle.ordered else thing.name in answer
        picked.append(thing.name)
        if not right:
            self._failed.add(choice.number)
            self._state = self._state._replace(alarm=True)
            return WRONG_PICK, f"You picked {thing.name}, which was wrong. Objective failed: {puzzle.goal}"
        if len(picked) < len(answer):
            return ActionResult.PRESSED, f"You picked {thing.name}."
        self._state = self._site.dealt_with(self._state, choice)
        return ActionResult.PRESSED, f"You picked {thing.name}. Objective done: {puzzle.goal}"

    def _changes(self, before: SiteState) -> Iterator[str]:
        now = self._state
        if now.health < before.health:
            yield f"The guard fired as you left. Lost {before.health - now.health} health."
        if now.health <= 0:
            yield "You died."
        yield from (
            f"You have the {card} keycard." for card in set(self._site.cards(now)) - set(self._site.cards(before))
        )
        if now.alarm != before.alarm:
            yield "The alarm starts." if now.alarm else "The alarm stops."

    def _objective(self, choice: SiteFeature) -> Objective:
        puzzle = self._mission.puzzle_of(choice)
        progress = ObjectiveState.DONE if self._state.done & choice.bit else ObjectiveState.OPEN
        if choice.number in self._failed:
            progress = ObjectiveState.FAILED
        return Objective(id=puzzle.topic, text=puzzle.goal, aim=ObjectiveKind.USE, progress=progress)

    def _ways(self) -> list[SiteDoor | None]:
        """None is the exit."""
        room = self._state.room
        return [*self._site.doors_of[room], *([None] if room == self._site.exit else [])]

    def _things(self) -> list[SiteThing]:
        """Those in the room, but for a guard who is dead."""
        room, done = self._state.room, self._state.done
        here = (thing for thing in self._mission.things if thing.feature.room == room)
        return [thing for thing in here if thing.feature.kind is not FeatureKind.GUARD or not done & thing.feature.bit]

    def _way_line(self, door: SiteDoor | None) -> str:
        id = self._mission.way_id(door)
        place = relative_place(self._body.at, self._controls.place_of_way(self._state.room, door))
        if not door:
            return f"{id} exit: {place}"
        other, barred = door.other(self._state.room), self._site.barred(self._state, door)
        line = f"{id} {door_name(door)}: {place}; to {self._site.rooms[other].name}"
        return line + (", visited" if other in self._visited else "") + (f"; blocked, {barred}" if barred else "")

    def _thing_lines(self) -> Iterator[str]:
        for thing in self._things():
            feature = thing.feature
            if feature.kind is FeatureKind.CHOICE:
                notes = [f"of the {feature.name}", *(["picked"] if thing.name in self._picked[feature.number] else [])]
            elif self._state.done & feature.bit:
                notes = ["read" if feature.kind is FeatureKind.RECORD else "spent"]
            else:
                notes = feature_notes(feature)
            place = relative_place(self._body.at, self._controls.place_of_thing(thing))
            yield "; ".join([f"{thing.id} {thing.name}: {place}", *notes])
