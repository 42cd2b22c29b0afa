"""The rules that stop a marathon. Each is weighed before a round, so no round is begun that would pass a ceiling."""

from collections.abc import Sequence
from enum import StrEnum
from itertools import pairwise

from pydantic import Field

from playproof.config.datafiles import Strict
from playproof.marathon.spending import Spend
from playproof.runs.records import Record

# Rounds differ, as a panel is held in only some, so the next is taken to cost as much as the dearest of this many.
RECENT_ROUNDS = 3


class StopRule(StrEnum):
    TARGET = "target"
    ROUNDS = "rounds"
    COST = "cost"
    TOKENS = "tokens"
    TIME = "time"
    PLATEAU = "plateau"
    FORECAST = "forecast"
    COST_PER_POINT = "cost_per_point"
    REVIEW = "review"
    PAUSE = "pause"


class StopDecision(Record):
    """The rule that stops a marathon, and the figures that made it fire."""

    rule: StopRule
    detail: str


class StopRules(Strict):
    """The target and the limits that a marathon is held to."""

    target: float = Field(default=100, gt=0, le=100)
    rounds: int | None = Field(default=None, ge=0)
    """Not counting round 0."""
    max_cost: float | None = Field(default=None, gt=0)
    total_tokens: int | None = Field(default=None, gt=0)
    minutes: float | None = Field(default=None, gt=0)
    plateau_rounds: int = Field(default=3, ge=1)
    min_gain: float = Field(default=1, ge=0)
    min_forecast: float = Field(default=1, ge=0)
    max_cost_per_point: float | None = Field(default=None, gt=0)

    def reached(self, scores: Sequence[float], spent: Spend, rounds: Sequence[Spend]) -> StopDecision | None:
        """The target, and the ceilings. `scores` and `rounds` begin with round 0."""
        if scores[-1] >= self.target:
            return StopDecision(rule=StopRule.TARGET, detail=f"{scores[-1]:g} reaches the target of {self.target:g}")
        if self.rounds is not None and len(scores) > self.rounds:
            return StopDecision(
                rule=StopRule.ROUNDS, detail=f"round {len(scores)} would pass the ceiling of {self.rounds}"
            )
        after = spent + next_round(rounds)
        cost = spent.least_cost + next_round(rounds).least_cost + judging_cost(rounds)
        ceilings = (
            (StopRule.COST, cost, self.max_cost, "${:,.2f}"),
            (StopRule.TOKENS, after.tokens, self.total_tokens, "{:,} tokens"),
            (StopRule.TIME, after.seconds / 60, self.minutes, "{:,.1f} minutes"),
        )
        for rule, total, ceiling, unit in ceilings:
            if ceiling is not None and total > ceiling:
                detail = f"another round would bring it to about {unit.format(total)}, past {unit.format(ceiling)}"
                return StopDecision(rule=rule, detail=detail)
        return None

    def plateau(self, scores: Sequence[float]) -> StopDecision | None:
        running = plateau_counts(scores, self.min_gain)[-1]
        if running < self.plateau_rounds:
            return None
        return StopDecision(rule=StopRule.PLATEAU, detail=f"the gain was under {self.min_gain:g} for {running} running")

    def not_worth(self, forecast: float, rounds: Sequence[Spend]) -> StopDecision | None:
        """The rules that need the next round's plan."""
        if forecast < self.min_forecast:
            detail = f"the forecast for round {len(rounds)} is {forecast:g}, under {self.min_forecast:g}"
            return StopDecision(rule=StopRule.FORECAST, detail=detail)
        cost, ceiling = next_round(rounds).cost or 0, self.max_cost_per_point
        if ceiling is not None and cost > ceiling * forecast:
            detail = f"about ${cost:,.2f} for a forecast of {forecast:g} would pass ${ceiling:,.2f} a point"
            return StopDecision(rule=StopRule.COST_PER_POINT, detail=detail)
        return None


def gains(scores: Sequence[float]) -> list[float]:
    # Unrounded, a gain of exactly one point can come out a hair under it.
    return [round(after - before, 6) for before, after in pairwise(scores)]


def plateau_counts(scores: Sequence[float], min_gain: float) -> list[int]:
    """For each round, how many running have gained under `min_gain`."""
    counts = [0]
    for gain in gains(scores):
        counts.append(counts[-1] + 1 if gain < min_gain else 0)
    return counts


def judging_cost(rounds: Sequence[Spend]) -> float:
    """What it may cost to judge a round, or to hold the panel that finishes the marathon."""
    return max((each.verifying_cost for each in rounds), default=0)


def next_round(rounds: Sequence[Spend]) -> Spend:
    recent = rounds[1:][-RECENT_ROUNDS:] or rounds
    return Spend(
        tokens=max(each.tokens for each in recent),
        cost=max(each.least_cost for each in recent),
        seconds=max(each.seconds for each in recent),
    )
