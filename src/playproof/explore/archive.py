"""The states that the search has reached, one for each kind, and the choice of which to go on from."""

import math
from collections import Counter as Tally
from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from playproof.browser.clock import FPS
from playproof.explore.plays import Moment, Play
from playproof.explore.words import Counter, News

CELL_PIXELS = 96
# A state so soon before a life is lost is taken to be doomed.
DOOM_FRAMES = 50
# A game that is lost so soon after a return was as good as lost before it.
HOPELESS_FRAMES = 5 * FPS
# Going back to a state costs all the frames that lead to it.
LONGEST_WAY = 5 * 60 * FPS

Cell = tuple[float, int, int, int]
"""A kind of state: the level, a bucket of the score, and a square of the world."""


@dataclass(eq=False)
class State:
    """A moment of a play that can be returned to."""

    play: Play
    moment: Moment
    level: float
    score: float
    lives: float
    cell: Cell
    is_doomed: bool = False

    @property
    def worth(self) -> tuple[bool, float, float, int]:
        return not self.is_doomed, self.lives, self.score, -self.moment.frame


class Archive:
    """For each cell, the state with the most lives and then the shortest way to it."""

    def __init__(self) -> None:
        self.states: dict[Cell, State] = {}
        self._novel: list[State] = []
        self._visits = Tally[tuple[float, int, int]]()
        self._returns = Tally[object]()
        self._step = math.inf
        self._home: tuple[int, int] | None = None

    def add(self, play: Play, *, fixed_view: bool, is_novel: bool) -> int:
        """Gives how many cells are new. `is_novel` says that the play ran new code or showed new words."""
        known, states = len(self.states), self._states(play, fixed_view)
        for state in states:
            level, _, across, down = state.cell
            self._visits[level, across, down] += 1
            old = self.states.get(state.cell)
            if not old or state.worth > old.worth:
                self.states[state.cell] = state
        if is_novel and states:
            self._novel.append(states[-1])
        return len(self.states) - known

    def choose(self, turn: int, chance: Random) -> State | None:
        """Takes turns among ways of choosing. None is a fresh game."""
        choices: list[Callable[[State], float]] = [self._furthest_on, self._farthest, self._furthest_on, self._rarest]
        if not self.states or turn % 7 == 6:
            return None
        if turn % 7 == 5 and self._novel:
            return self._novel.pop()
        merit = choices[turn % 7 % len(choices)]
        state = max(self.states.values(), key=lambda each: (not each.is_doomed, merit(each) + chance.random() / 20))
        level, bucket, across, down = state.cell
        self._returns.update([(level, bucket), (level, across // 2, down // 2), level])
        return state

    def note_loss(self, state: State, frame: int) -> None:
        """Takes the frame at which a play from this state was lost."""
        if frame - state.moment.frame < HOPELESS_FRAMES:
            since = state.moment.frame - HOPELESS_FRAMES / 2
            doomed = [each for each in self.states.values() if each.play is state.play and each.moment.frame > since]
            for each in doomed:
                each.is_doomed = True

    def new_places(self, moments: list[Moment]) -> int:
        """How many squares of the world these moments were the first to reach."""
        squares = {(x // CELL_PIXELS, y // CELL_PIXELS) for x, y in (moment.place for moment in moments)}
        return len(squares - {(across, down) for _, across, down in self._visits})

    def heading_from(self, state: State) -> dict[str, int]:
        """The way that leads on from a state, away from where play began."""
        (x, y), (home_x, home_y) = state.moment.place, self._home or state.moment.place
        if abs(x - home_x) >= abs(y - home_y):
            return {"x": -1 if x < home_x - CELL_PIXELS else 1, "y": 0}
        return {"x": 0, "y": -1 if y < home_y else 1}

    def _furthest_on(self, state: State) -> float:
        level, bucket = state.cell[:2]
        spent = 0.6 * self._returns[level, bucket] + 0.2 * self._returns[level]
        return 6 * level + bucket + min(state.lives, 3) - spent - state.moment.frame / LONGEST_WAY * 4

    def _farthest(self, state: State) -> float:
        level, bucket, across, down = state.cell
        distance = math.dist(state.moment.place, self._home or (0, 0)) / CELL_PIXELS
        spent = 1.5 * self._returns[level, across // 2, down // 2]
        return 20 * level + min(distance, 100) + bucket / 4 + min(state.lives, 3) / 2 - spent

    def _rarest(self, state: State) -> float:
        level, bucket, across, down = state.cell
        spent = self._returns[level, across // 2, down // 2]
        return level + bucket / 10 - math.log(self._visits[level, across, down]) / 2 - spent

    def _states(self, play: Play, fixed_view: bool) -> list[State]:
        moments = play.moments
        lives = [moment.value(Counter.LIVES) for moment in moments]
        falls = zip(moments[1:], lives[1:], lives, strict=False)
        losses = [(each.frame, DOOM_FRAMES) for each, now, then in falls if now is not None and now < (then or 0)]
        if play.ending and play.ending.news is not News.WIN:
            losses.append((play.ending.frame, min(3 * DOOM_FRAMES, (play.ending.frame - moments[0].frame) // 2)))
        advances = sorted(each.frame for each in _advances(play))
        first_score = next((score for each in play.history() if (score := each.value(Counter.SCORE)) is not None), 0)
        states = []
        for moment, left in zip(moments, lives, strict=True):
            ended = play.ending and moment.frame >= play.ending.frame
            if ended or moment.frame > LONGEST_WAY or any(0 <= loss - moment.frame < doom for loss, doom in losses):
                continue
            score = (moment.value(Counter.SCORE) or first_score) - first_score
            self._step = min(self._step, score) if score > 0 else self._step
            shown = moment.value(Counter.LEVEL)
            level = shown if shown is not None else 1 + sum(frame <= moment.frame for frame in advances)
            x, y = (moment.player or (0, 0)) if fixed_view else moment.place
            self._home = self._home or moment.place
            bucket = int(3 * math.log2(1 + max(score, 0) / self._step))
            states.append(
                State(play, moment, level, score, left or 0, (level, bucket, x // CELL_PIXELS, y // CELL_PIXELS))
            )
        return states


def _advances(play: Play) -> list[Moment]:
    own = {each.frame for each in play.announcements if each.news is News.ADVANCE}
    earlier = [each for each in _advances(play.origin[0]) if each.frame <= play.origin[1]] if play.origin else []
    return [*earlier, *(moment for moment in play.moments if moment.frame in own)]
