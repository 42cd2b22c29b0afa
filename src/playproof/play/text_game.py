"""A level as its player meets it: actions go in, and text comes out."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from playproof.play.actions import Action, Malformed
from playproof.play.assignment import LevelStatus, RefereedAssignment
from playproof.play.doom.level.scene import Point
from playproof.play.doom.walker.game import DoomGame
from playproof.play.observation.features import Profile
from playproof.play.observation.outcomes import tell
from playproof.play.observation.text import Observation
from playproof.play.observation.viewpoint import PlaceNames, Viewpoint

MALFORMED = "malformed"


class ToldOutcome(NamedTuple):
    outcome: str
    told: str
    trail: Sequence[Point] = ()


class TextGame(Protocol):
    @property
    def status(self) -> LevelStatus: ...

    @property
    def lines(self) -> list[str]:
        """The observation."""

    def act(self, action: Action) -> ToldOutcome: ...


class RefereedGame:
    """A map or a written mission, in which the walker acts and a referee then reviews what the engine shows."""

    def __init__(
        self, game: DoomGame, assignment: RefereedAssignment, profile: Profile, names: PlaceNames, *, knows_map: bool
    ) -> None:
        """A player that knows the map names things by the game's own ids, whether or not it has seen them."""
        self._game, self._level_text, self._referee = game, assignment.level_text, assignment.referee()
        self._profile, self._names, self._knows_map = profile, names, knows_map
        self._review()

    @property
    def lines(self) -> list[str]:
        return self._observation.lines

    def act(self, action: Action) -> ToldOutcome:
        meant = action if self._knows_map else self._observation.translate(action)
        if isinstance(meant, Malformed):
            return ToldOutcome(MALFORMED, meant.problem)
        done = self._game.perform(meant)
        self._review()
        told = tell(self._observation.view, action, done, self._observation.ids)
        return ToldOutcome(done.result, told, self._game.world.body.trail)

    def _review(self) -> None:
        self.status = self._referee(self._game.engine_report())
        view = Viewpoint(self._game, self._game.scene(), self.status, self._profile, self._names)
        self._observation = Observation(view, self._level_text)
