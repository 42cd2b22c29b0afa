"""Carries out a generated mission's actions in the engine, and says whether the engine saw each of them happen."""

from collections.abc import Callable, Iterable
from contextlib import suppress

from playproof.play.actions import Action, Attack, Go, Use, thing, way
from playproof.play.doom.generated.compiler import engine_class
from playproof.play.doom.level.legend import SIGNAL
from playproof.play.doom.level.scene import Point
from playproof.play.doom.missions.mission import KEYS
from playproof.play.doom.walker.game import DoomGame
from playproof.play.doom.walker.world import LevelOver
from playproof.play.generated.mission import GeneratedMission, SiteThing
from playproof.play.generated.site import RED, SiteDoor, SiteState
from playproof.play.observation.viewpoint import PlaceNames

# The budget has no room for the walker's bad luck, so a stalled action is tried again within its decision.
MOST_TRIES = 4
COMMAND_TICS = 2


class SiteControls:
    def __init__(self, game: DoomGame, mission: GeneratedMission, names: PlaceNames) -> None:
        self._game, self._world, self._site = game, game.world, mission.site
        areas = {name: area for area, name in names.areas.items() if area is not None}
        self._areas = [areas[room.name] for room in mission.site.rooms]
        self._links = {frozenset((link.area, link.to)): link for link in game.level.links.values()}
        self._tracked = {tracked.name: tracked for tracked in game.world.tracker.things.values()}
        self.trail: list[Point] = []
        """Where the last action took the player."""

    def place_of_thing(self, target: SiteThing) -> Point:
        return self._tracked[engine_class(target)].at

    def place_of_way(self, room: int, door: SiteDoor | None) -> Point:
        link = self._game.level.links[self._way(door)]
        return Point(*self._game.survey.ways.side(link, self._areas[room]).at, 0)

    def go(self, room: int, door: SiteDoor | None, guards: Iterable[SiteThing]) -> bool:
        """None is the exit. The guards fire as the player turns to go."""
        for guard in guards:
            self._world.engine.command(f"give Fire{engine_class(guard)}")
        action, world = Go(target=way(self._way(door))), self._world
        if not door:
            return self._until(action, lambda: world.engine.over)
        return self._until(action, lambda: world.area == self._areas[door.other(room)])

    def use(self, target: SiteThing) -> bool:
        messages, signal = self._world.messages, f"{SIGNAL}used {engine_class(target)}"
        heard = len(messages)
        action = Use(target=thing(self._tracked[engine_class(target)].number))
        return self._until(action, lambda: any(line == signal for _, line in messages[heard:]))

    def kill(self, guard: SiteThing) -> bool:
        """The rules charge a fixed number of rounds, so the engine's own pistol is kept loaded."""
        self._world.engine.command("give Clip 100")
        tracked = self._tracked[engine_class(guard)]
        return self._until(Attack(target=thing(tracked.number)), lambda: not tracked.alive)

    def match(self, state: SiteState) -> None:
        """Gives the engine's player this health and these keys. A red door opens to a key that the alarm takes away."""
        world, commands = self._world, []
        colours = {*self._site.cards(state), *([] if state.alarm else [RED])}
        for name, key in KEYS.items():
            if (wanted := name.split()[0] in colours) != (key in world.carried):
                commands.append(f"{'give' if wanted else 'take'} {key}")
        if gain := state.health - round(world.body.pose.health):
            commands.append(f"{'give' if gain > 0 else 'take'} health {abs(gain)}")
        if commands and not world.engine.over:
            world.engine.command("; ".join(commands))
            with suppress(LevelOver):
                world.pause(COMMAND_TICS)

    def _way(self, door: SiteDoor | None) -> int:
        ends = (self._areas[door.start], self._areas[door.end]) if door else (self._areas[self._site.exit], None)
        return self._links[frozenset(ends)].number

    def _until(self, action: Action, happened: Callable[[], bool]) -> bool:
        for _ in range(MOST_TRIES):
            self._game.perform(action)
            self.trail += self._world.body.trail
            if happened():
                return True
        return False
