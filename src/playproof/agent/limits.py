"""The limits of time, turns and cost, all in one place."""

from dataclasses import dataclass

from playproof.agent.events import StopReason
from playproof.runs.records import Record


@dataclass(frozen=True)
class BudgetUsed:
    seconds: float
    turns: int
    cost: float


class Limits(Record):
    minutes: float
    turns: int | None = None
    cost: float | None = None
    """US dollars."""

    def reached(self, spent: BudgetUsed) -> StopReason | None:
        return next((reason for reason, share in self._shares(spent).items() if share >= 1), None)

    def share_used(self, spent: BudgetUsed) -> float:
        """Of the limit that is nearest."""
        return max(self._shares(spent).values())

    def seconds_left(self, spent: BudgetUsed) -> float:
        return max(0.0, 60 * self.minutes - spent.seconds)

    def _shares(self, spent: BudgetUsed) -> dict[StopReason, float]:
        return {
            StopReason.TIME_LIMIT: spent.seconds / (60 * self.minutes),
            StopReason.TURN_LIMIT: spent.turns / self.turns if self.turns else 0.0,
            StopReason.COST_LIMIT: spent.cost / self.cost if self.cost else 0.0,
        }
