"""Two players that show what a score is worth: one that runs for the exit, and one that acts at random."""

import random
from collections.abc import Collection, Iterator

from playproof.play.actions import Action, Apply, Approach, Attack, Go, Use, Wait, Walk
from playproof.play.player import Decision, Turn
from playproof.play.players.explorer import CandidateAction, Explorer, ref
from playproof.play.players.reading import ListedLine, ParsedObservation

STRIDE = 512


class RushPlayer(Explorer):
    """Opens what is in its way and takes the first exit. It picks no fight, and ignores every other objective."""

    def _candidates(self) -> Iterator[CandidateAction]:
        return (
            candidate for candidate in super()._candidates() if not candidate.why.startswith(("fight", "an objective"))
        )

    def _order_for(self, thing: ListedLine) -> None:
        return None

    def _may_leave(self) -> bool:
        return True


class RandomPlayer:
    """Any command on offer, aimed at anything listed."""

    def __init__(self, commands: Collection[str], seed: int) -> None:
        self._commands = commands
        self._random = random.Random(seed)

    def decide(self, turn: Turn) -> Decision:
        now = ParsedObservation.of(turn.text)
        x, y = (round(value + self._random.uniform(-STRIDE, STRIDE)) for value in now.at)
        choices: list[Action] = [Walk(x=x, y=y), Use(), Wait()]
        for entry in now.entries:
            target = ref(entry)
            choices += [Approach(target=target), Use(target=target)]
            choices += [Go(target=target)] if entry.sort == "w" else [Attack(target=target), Apply(target=target)]
        offered = [action for action in choices if str(action).split()[0] in self._commands]
        return Decision(self._random.choice(offered))
