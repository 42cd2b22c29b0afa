"""One episode: the player reads the observation and acts, the walker carries that out, and the referee reviews it."""

import math
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from itertools import pairwise
from typing import Self, cast

from playproof.play.actions import Action
from playproof.play.assignment import Assignment, LevelStatus, RefereedAssignment
from playproof.play.doom.engine.doom import Picture, start_engine
from playproof.play.doom.level.level import read_level
from playproof.play.doom.level.scene import TICS_PER_SECOND
from playproof.play.doom.walker.game import DoomGame
from playproof.play.events import Ending, EpisodeState, EpisodeStep
from playproof.play.generated.assignment import GeneratedAssignment
from playproof.play.generated.game import GeneratedGame
from playproof.play.observation.features import Profile
from playproof.play.observation.viewpoint import PlaceNames
from playproof.play.request import EpisodeSetup, PlayerName
from playproof.play.text_game import RefereedGame, TextGame

VIEW_SIZE = (320, 240)
FLAT_BUDGET = 150
# Nobody runs this far between two points of a trail, so it was a teleport.
LONGEST_STRIDE = 128
PATH_SPACING = 32
GIVING_UP = {Ending.GAVE_UP: "The player gave up.", Ending.REFUSED: "The model refused to play on."}


class Episode:
    """One play of a level, from its start to its ending. It keeps no record: see RecordedEpisode."""

    def __init__(
        self,
        assignment: Assignment,
        setup: EpisodeSetup,
        player: str = "",
        *,
        view_size: tuple[int, int] = VIEW_SIZE,
        on_frame: Callable[[Picture], None] | None = None,
    ) -> None:
        self.assignment = assignment
        self.seed = setup.seed
        generated = isinstance(assignment, GeneratedAssignment)
        self.profile = Profile.read(setup.observation).suited(generated=generated)
        self.budget = setup.decisions or (assignment.budget() if self.profile.budget else FLAT_BUDGET)
        self.decisions = 0
        self.ending: Ending | None = None
        self.detail = ""
        self._last: EpisodeStep | None = None
        files, level = assignment.engine_files, read_level(assignment.engine_files)
        with ExitStack() as starting:
            engine = starting.enter_context(start_engine(files, setup.seed, setup.monsters, view_size, on_frame))
            self.game = DoomGame(engine, level, assignment.level_text.kinds, auto_press=self.profile.auto_press)
            self.names = PlaceNames.of(self.game, assignment.level_text)
            self._text_game = self._open_text_game(player)
            self._engine = starting.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._engine.close()

    def observe(self) -> str:
        heading = f"Decision {self.decisions + 1} of {self.budget}. Game time {self.game_seconds:.0f} s."
        last = [f"Last: {self._last.action}. {self._last.told}"] if self._last else []
        return "\n".join([f"Ended. {self.detail}" if self.ending else heading, *last, *self._text_game.lines])

    def step(self, action: Action) -> EpisodeStep:
        before = self.status.objectives
        self.decisions += 1
        outcome, told, trail = self._text_game.act(action)
        self._last = EpisodeStep(
            number=self.decisions,
            action=action,
            outcome=outcome,
            told=told,
            path=_path(trail),
            state=self.state,
            settled=tuple(objective for objective in self.status.objectives if objective not in before),
        )
        self._judge()
        return self._last

    def give_up(self, ending: Ending = Ending.GAVE_UP) -> None:
        self.ending, self.detail = ending, GIVING_UP[ending]

    def score(self) -> float:
        return self.assignment.score(self.status, self.game_seconds)

    def view(self) -> Picture:
        return self.game.world.picture

    @property
    def game_seconds(self) -> float:
        return round(self.game.tic / TICS_PER_SECOND, 2)

    @property
    def status(self) -> LevelStatus:
        return self._text_game.status

    @property
    def state(self) -> EpisodeState:
        game, body = self.game, self.game.world.body
        x, y, z, angle = (round(float(value), 2) for value in (*body.at, body.angle))
        health, area = max(round(body.pose.health), 0), self.names.area(game.world.area)
        return EpisodeState(tic=game.tic, x=x, y=y, z=z, angle=angle, health=health, area=area, digest=game.digest())

    def _open_text_game(self, player: str) -> TextGame:
        if isinstance(self.assignment, GeneratedAssignment):
            return GeneratedGame(self.game, self.assignment.mission, self.assignment.proof, self.names)
        refereed, knows_map = cast("RefereedAssignment", self.assignment), player == PlayerName.REFERENCE
        return RefereedGame(self.game, refereed, self.profile, self.names, knows_map=knows_map)

    def _judge(self) -> None:
        if self.status.completed:
            self.ending, self.detail = Ending.COMPLETED, "The level was completed."
        elif self.game.world.engine.dead:
            self.ending, self.detail = Ending.DIED, self.status.failure or "The player died."
        elif self.status.failure:
            self.ending, self.detail = Ending.FAILED, self.status.failure
        elif self.decisions >= self.budget:
            self.ending, self.detail = Ending.OUT_OF_DECISIONS, f"All {self.budget} decisions were spent."


def _path(trail: Iterable[tuple[float, float, float]]) -> tuple[tuple[tuple[int, int], ...], ...]:
    """A trail with fewer points, broken at each teleport."""
    points = [(round(x), round(y)) for x, y, _ in trail]
    stretches = [points[:1]]
    for index, (was, now) in enumerate(pairwise(points), 2):
        if math.dist(was, now) > LONGEST_STRIDE:
            stretches[-1].append(was)
            stretches.append([now])
        elif math.dist(stretches[-1][-1], now) >= PATH_SPACING or index == len(points):
            stretches[-1].append(now)
    return tuple(tuple(stretch) for stretch in stretches if len(set(stretch)) > 1)
