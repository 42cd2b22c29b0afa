"""What the commands print of an episode."""

from collections.abc import Iterator

from playproof.models.spending import dollars
from playproof.play.result import PlayResult


def summary(result: PlayResult) -> Iterator[str]:
    yield f"{result.level}, seed {result.seed}. {result.detail}"
    for objective in result.objectives:
        yield f"{objective.progress:<7} {objective.text}"
    if result.score is None:
        yield f"score   none yet. `playproof resume {result.run.name} --max-cost N` goes on."
    else:
        yield f"score   {result.score:g}"
    cost = cost_text(result.cost)
    yield f"spent   {result.decisions} of {result.budget} decisions, {result.game_seconds:.0f} s of game time, {cost}"
    yield f"report  {result.report}"


def cost_text(cost: float | None) -> str:
    return "cost unknown" if cost is None else dollars(cost)
