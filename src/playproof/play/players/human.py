"""A person at the terminal, who reads what a model would read."""

import sys
from collections.abc import Iterable

from playproof.play.actions import Action, Malformed
from playproof.play.commands import offered, read_action
from playproof.play.observation.features import Profile
from playproof.play.player import Decision, Turn


class HumanPlayer:
    """A person, who is asked on stderr so that stdout is left for the result. A mistyped command is free."""

    def __init__(self, profile: Profile, earlier: Iterable[Action] = ()) -> None:
        self._profile = profile
        self._earlier = iter(earlier)
        self._greeted = False

    def decide(self, turn: Turn) -> Decision | None:
        if action := next(self._earlier, None):
            return Decision(action)
        if not self._greeted:
            self._greeted = True
            _say(self._help())
        _say(f"\n{turn.text}")
        while (line := _ask()) not in ("quit", "exit"):
            action = read_action(line, self._profile)
            if not isinstance(action, Malformed):
                return Decision(action)
            if line:
                _say(self._help() if line in ("help", "?") else action.problem)
        return None

    def _help(self) -> str:
        lines = [f"{' | '.join(command.forms):<29} {command.help}" for command in offered(self._profile).values()]
        return "\n".join([*lines, f"{'help | quit':<29} Ctrl-C leaves the episode to be resumed."])


def _say(text: str, end: str = "\n") -> None:
    print(text, end=end, file=sys.stderr, flush=True)


def _ask() -> str:
    _say("> ", end="")
    return (sys.stdin.readline() or "quit").strip().lower()
