"""A game that has been opened for play, as a scenario sees it. Suites supply it from above."""

from collections.abc import Callable
from dataclasses import dataclass

from playproof.browser.tab import Tab
from playproof.player.findings import Finding
from playproof.player.player import FirstPersonPlayer
from playproof.player.starting import StartResult


@dataclass(frozen=True)
class OpenedGame:
    """A game at its first screen, with the two steps of a scenario that depend on its suite."""

    player: FirstPersonPlayer
    suite: str
    start: Callable[[], StartResult]
    """Gets into play."""
    check: Callable[[str], Finding]
    """Plays the check of this id."""


# Opens the tab's game under the suite of this name. With None, it chooses one from the game's code.
GameOpener = Callable[[Tab, str | None], OpenedGame]
