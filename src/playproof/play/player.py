"""What an episode gives to whoever plays it, and what it gets back."""

from dataclasses import dataclass
from typing import Protocol

from playproof.play.actions import Action


@dataclass(frozen=True)
class Turn:
    """All that a player is given before a decision."""

    number: int
    """From 1."""
    text: str
    picture: str | None = None
    """A JPEG of the view, relative to the run, if the observation has that feature."""


@dataclass(frozen=True)
class Decision:
    """A player's answer to a turn."""

    action: Action
    said: str = ""
    """The player's own words about it: a model's reply, or a scripted player's reason."""
    notes: str | None = None
    """What the player wants to be shown from now on, if that has changed."""


class RefusedError(Exception):
    """The model, or its provider's filter, declined to play."""


class Player(Protocol):
    """Whoever plays an episode: a model, a person or a script."""

    def decide(self, turn: Turn) -> Decision | None:
        """The game is paused meanwhile. None gives up, and ends the episode, as does a RefusedError."""
        ...
