"""Follows what a game throws during a scenario."""

from collections.abc import Iterable

from playproof.browser.tab import Tab
from playproof.player.findings import Finding
from playproof.scenario.steps import Form, Step

MOST_QUOTED = 3


class Errors:
    """The errors that a game has thrown, or has caught and logged, apart from those that the scenario allows."""

    def __init__(self, tab: Tab) -> None:
        self._tab = tab
        self._allowed: list[str] = []
        self._told: set[str] = set()

    def allow(self, steps: Iterable[Step]) -> None:
        allowing = (step for step in steps if step.form is Form.ALLOW_ERRORS)
        self._allowed += [step.values.get("TEXT", "").casefold() for step in allowing]

    def new(self) -> str:
        """Those that this method has not given before."""
        messages = [message for message in self._messages() if message not in self._told]
        self._told.update(messages)
        return "; ".join(messages[:MOST_QUOTED])

    def uncompiled(self) -> Finding | None:
        """Why no line can be played, if the dev server could not compile a file of the game."""
        if not (uncompiled := self._tab.traffic.log.uncompiled):
            return None
        self._told.update(uncompiled.messages)
        return Finding(False, str(uncompiled))

    def none_so_far(self) -> Finding:
        if messages := self._messages():
            return Finding(False, f"The game threw: {'; '.join(messages[:MOST_QUOTED])}.")
        return Finding(True, "Nothing threw that is not allowed." if self._allowed else "Nothing threw.")

    def _messages(self) -> list[str]:
        log = self._tab.traffic.log
        messages = (*log.uncompiled.messages, *log.thrown.messages, *log.caught.messages)
        return [each for each in messages if not any(allowed in each.casefold() for allowed in self._allowed)]
