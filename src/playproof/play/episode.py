"""One episode: the player reads the observation and acts, the walker carries that out, and the referee reviews it."""

import math
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from itertools import pairwise
from typing import Self

from playproof.play.actions import Action, Malformed
from playproof.play.assignment import Assignment
from playproof.play.doom.engine.doom import Picture, start_engine
from playproof.play.doom.level.level import read_level
from playproof.play.doom.level.scene import TICS_PER_SECOND
from playproof.play.doom.walker.game import DoomGame
from playproof.play.events import Ending, EpisodeState, EpisodeStep
from playproof.play.observation.features import Profile
from playproof.play.observation.outcomes import tell
from playproof.play.observation.text import Observation
from playproof.play.observation.viewpoint import PlaceNames, Viewpoint
from playproof.play.request import EpisodeSetup, PlayerName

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
        self.profile = Profile.read(setup.observation)
        self.budget = setup.decisions or (assignment.budget() if self.profile.budget else FLAT_BUDGET)
        self.decisions = 0
        self.ending: Ending | None = None
        self.detail = ""
        # That player names things by the game's own ids, whether or not it has seen them.
        self._knows_map = player == PlayerName.REFERENCE
        self._last: EpisodeStep | None = None
        self._referee = assignment.referee()
        files, level = assignment.engine_files, read_level(assignment.engine_files)
        with ExitStack() as starting:
            engine = starting.enter_context(start_engine(files, setup.seed, setup.monsters, view_size, on_frame))
            self.game = DoomGame(engine, level, assignment.level_text.kinds, auto_press=self.profile.auto_press)
            self.names = PlaceNames.of(self.game, assignment.level_text)
            self._review()
            self._engine = starting.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._engine.close()

    def observe(self) -> str:
        heading = f"Decision {self.decisions + 1} of {self.budget}. Game time {self.game_seconds:.0f} s."
        last = [f"Last: {self._last.action}. {self._last.told}"] if self._last else []
        return "\n".join([f"Ended. {self.detail}" if self.ending else heading, *last, *self._observation.lines])

    def step(self, action: Action) -> EpisodeStep:
        meant = action if self._knows_map else self._observation.translate(action)
        before = self.status.objectives
        self.decisions += 1
        if isinstance(meant, Malformed):
            outcome, told, trail = "malformed", meant.problem, []
        else:
            done = self.game.perform(meant)
            self._review()
            outcome, trail = done.result, self.game.world.body.trail
            told = tell(self._observation.view, action, done, self._observation.ids)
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
    def state(self) -> EpisodeState:
        me = self._observation.view.scene.me
        x, y, z, angle = (round(float(value), 2) for value in (*me.at, me.angle))
        area = self.names.area(me.area)
        return EpisodeState(
            tic=self.game.tic, x=x, y=y, z=z, angle=angle, health=me.health, area=area, digest=self._digest
        )

    def _review(self) -> None:
        self.status = self._referee(self.game.engine_report())
        view = Viewpoint(self.game, self.game.scene(), self.status, self.profile, self.names)
        self._observation = Observation(view, self.assignment.level_text)
        self._digest = self.game.digest()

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
