"""What a marathon has spent, and on what, from the replies in its own log and those of the runs inside it."""

from collections.abc import Iterator
from typing import Self

from playproof.build.request import KIND as BUILD
from playproof.models.recording import ModelReplied
from playproof.runs.folder import Run
from playproof.runs.records import Record

PLANNING_CHANNELS = ("plan", "requirements")


class Spend(Record):
    """The requests, tokens, money and time that some part of a marathon took."""

    requests: int = 0
    tokens: int = 0
    """In and out, cached or not."""
    cost: float | None = 0
    """US dollars. None where a price is not known."""
    known_cost: float = 0
    """That of the replies whose price is known."""
    seconds: float = 0
    planning_tokens: int = 0
    verifying_tokens: int = 0
    """The play-tester's, the two judges' and the panel's."""
    verifying_cost: float = 0

    @classmethod
    def read(cls, run: Run) -> "Spend":
        last = run.last_entry()
        return sum(_replies(run, building=False), Spend(seconds=last.seconds if last else 0))

    @property
    def least_cost(self) -> float:
        """What a limit is held against, so that one reply that came with no price does not switch the limit off."""
        return self.known_cost if self.cost is None else self.cost

    @property
    def verification_share(self) -> float | None:
        return self.verifying_tokens / self.tokens if self.tokens else None

    def __add__(self, other: "Spend") -> Self:
        return self._with(other, 1)

    def __sub__(self, other: "Spend") -> Self:
        return self._with(other, -1)

    def _with(self, other: "Spend", sign: int) -> Self:
        pairs = {name: (mine, getattr(other, name)) for name, mine in self}
        return self.model_copy(
            update={name: None if None in two else two[0] + sign * two[1] for name, two in pairs.items()}
        )


def _replies(run: Run, *, building: bool) -> Iterator[Spend]:
    for event in run.events(ModelReplied):
        usage = event.reply.usage
        tokens = usage.input_tokens + usage.output_tokens
        planning = not building and event.channel.startswith(PLANNING_CHANNELS)
        yield Spend(
            requests=1,
            tokens=tokens,
            cost=usage.cost,
            known_cost=usage.cost or 0,
            planning_tokens=tokens if planning else 0,
            verifying_tokens=0 if planning or building else tokens,
            verifying_cost=0 if planning or building else usage.cost or 0,
        )
    for child in run.children():
        yield from _replies(child, building=building or child.header.kind == BUILD)
