"""One sitting with a game: the player, and what the checks have learnt so far."""

from dataclasses import dataclass, field
from functools import cached_property

from playproof.browser.tab import Tape
from playproof.check.results import Suite
from playproof.player.controls import try_controls
from playproof.player.findings import Finding
from playproof.player.genre import Genre
from playproof.player.player import FirstPersonPlayer, JumpMeasurement


@dataclass
class CheckContext:
    player: FirstPersonPlayer
    suite: Suite
    genre: Genre
    http_status: int
    captures_mouse: bool = False
    in_play: Tape | None = None
    """What gets from a fresh page into play."""
    findings: dict[str, Finding] = field(default_factory=dict)
    advisories: dict[str, str] = field(default_factory=dict)

    def failed(self, check: str) -> bool:
        return check in self.findings and self.findings[check].holds is False

    @cached_property
    def at_rest(self) -> bool:
        """Whether the player came to rest after the start."""
        return self.player.rest()

    @cached_property
    def first_leap(self) -> JumpMeasurement | None:
        self.player.face(pitch=0)
        return self.player.jump()

    @cached_property
    def controls(self) -> Finding:
        return try_controls(self.player)


class BlockedError(Exception):
    """A check found, part of the way through, that something it needs has failed."""
