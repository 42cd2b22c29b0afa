"""Keeps a build's cost, whichever model runs it up."""

from playproof.agent.events import CHANNEL
from playproof.models.recording import ModelReplied
from playproof.runs.records import Event
from playproof.runs.writer import RunWriter

CONFIRMING = "confirm/"


class CostMeter:
    """The running cost of a build, in US dollars."""

    def __init__(self, run: RunWriter, limit: float | None) -> None:
        self._limit = limit
        self.spent = 0.0
        self._last_turn = 0.0
        self._confirmations: dict[str, float] = {}
        for event in run.run.events(ModelReplied):
            self._count(event)
        run.listen(self._count)

    def limit_reached(self) -> bool:
        return self._limit is not None and self.spent >= self._limit

    def held_back(self) -> float:
        """What the agent must leave, so that after one more turn a judge can still confirm each of its proofs."""
        confirming = sum(self._confirmations.values())
        return confirming + self._last_turn if confirming else 0.0

    def _count(self, event: Event) -> None:
        if not isinstance(event, ModelReplied):
            return
        cost = event.reply.usage.cost or 0.0
        self.spent += cost
        if event.channel == CHANNEL:
            self._last_turn = cost
        elif event.channel.startswith(CONFIRMING):
            self._confirmations[event.channel.partition("#")[0]] = cost
