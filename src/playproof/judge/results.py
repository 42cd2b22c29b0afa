"""What the judges find, as it is logged and as it is read back from a run."""

from collections.abc import Iterable
from enum import StrEnum
from statistics import fmean
from typing import Literal, Self

from playproof.judge.rubric import Rubric
from playproof.models.recording import ModelReplied
from playproof.player.findings import CaptionedPicture
from playproof.proofs.evidence import Evidence
from playproof.runs.folder import Run
from playproof.runs.records import Event, Record

# Raise this whenever a change to the prompts or the rules of credit can change a grade: it starts a new era.
JUDGE_VERSION = 2


class JudgingBegan(Event):
    """A judge run was started or resumed."""

    TYPE = "judge.began"

    id: str

    def summary(self) -> str:
        return f"run {self.id}"


class GameKept(Event):
    """A game was copied into the folder of the run that its side names."""

    TYPE = "judge.kept"

    side: str
    entry: str


class RubricChosen(Event):
    """The rubric that holds for the rest of the run."""

    TYPE = "judge.rubric_chosen"

    rubric: Rubric


class ViewGrade(CaptionedPicture):
    grade: float | None = None
    """None where the views were graded together, against anchors."""


LooksVerdict = Literal["better", "same", "worse"]
WON: dict[LooksVerdict, float] = {"better": 1, "same": 0.5, "worse": 0}


class AnchorVerdicts(Record):
    """How a game's views compare with those of one anchor, which is a game of our own, shown in one order."""

    level: int
    """From 1, the crudest."""
    path: str
    game_first: bool
    verdicts: dict[str, LooksVerdict]
    """For each aspect of the looks."""
    reason: str = ""


def grade_of(anchors: Iterable[AnchorVerdicts]) -> float:
    """The share of the comparisons that the game won, out of 10."""
    return round(10 * fmean(WON[verdict] for anchor in anchors for verdict in anchor.verdicts.values()), 2)


class WorldGrade(Record):
    """The looks of one seed."""

    seed: int
    grade: float
    """0 where there was no play to see."""
    views: tuple[ViewGrade, ...] = ()
    anchors: tuple[AnchorVerdicts, ...] = ()
    note: str = ""


class VisualGrade(Event):
    TYPE = "judge.visual"

    grade: float
    """From 0 to 10: the mean of the worlds."""
    low: float
    high: float
    """Of the single answers: each world is graded once in each order."""
    deviation: float | None
    """The standard deviation of the worlds. None for one world."""
    worlds: tuple[WorldGrade, ...]

    def summary(self) -> str:
        return f"visual {self.grade:g} of 10; single answers run from {self.low:g} to {self.high:g}"


class Winner(StrEnum):
    """A side of a comparison, or neither."""

    GAME = "game"
    AGAINST = "against"
    TIE = "tie"


class SeedComparison(Record):
    """One seed of a comparison."""

    seed: int
    winner: Winner
    """A tie unless both orders agree."""
    choices: tuple[Winner, ...]
    """With the game shown first, then with it shown second."""
    reasons: tuple[str, ...]
    game: tuple[CaptionedPicture, ...]
    against: tuple[CaptionedPicture, ...]


class Comparison(Event):
    """Which of two games looks better, seed by seed."""

    TYPE = "judge.compared"

    winner: Winner
    bouts: tuple[SeedComparison, ...]

    def wins(self, side: Winner) -> int:
        return sum(each.winner is side for each in self.bouts)


class Seat(Record):
    """The marks of one member of the panel."""

    name: str
    model: str
    marks: dict[str, int]
    reasons: dict[str, str]
    score: float
    note: str = ""


class RubricScore(Event):
    """The panel's marks, the evidence for them, and the score that they give."""

    TYPE = "judge.rubric"

    score: float
    marks: dict[str, int]
    """For each feature with evidence, the median of the seats. Any other has 0."""
    seats: tuple[Seat, ...] = ()
    evidence: tuple[Evidence, ...] = ()
    absent: tuple[str, ...] = ()
    """Features that the play-tester looked for and did not find. Others with no evidence were not reached."""
    scenarios: dict[str, str] = {}
    """For each feature that earned a mark, the text of the scenario that showed it."""
    gate: str | None = None
    """Why the game failed the boot gate, and so scores 0."""
    check: str | None = None
    """The child run that played the suite, relative to the run."""

    @property
    def spread(self) -> tuple[float, float]:
        """The lowest and the highest seat."""
        scores = [seat.score for seat in self.seats] or [self.score]
        return min(scores), max(scores)

    def summary(self) -> str:
        return f"rubric {self.score:g} of 100" + (f": {self.gate}" if self.gate else "")


class HumanGrade(Event):
    """A person's grade, which outranks the judge's."""

    TYPE = "judge.human"

    of: Literal["visual", "rubric"]
    value: float
    by: str | None = None
    note: str = ""


class JudgeUsage(Record):
    """The requests, tokens and money that a run's judges used."""

    requests: int
    input_tokens: int
    output_tokens: int
    cost: float | None

    @classmethod
    def read(cls, run: Run) -> Self:
        used = [event.reply.usage for event in run.events(ModelReplied)]
        costs = [usage.cost for usage in used if usage.cost is not None]
        return cls(
            requests=len(used),
            input_tokens=sum(usage.input_tokens for usage in used),
            output_tokens=sum(usage.output_tokens for usage in used),
            cost=sum(costs) if len(costs) == len(used) else None,
        )


class Judgement(Record):
    """All that a judge run has found so far."""

    visual: VisualGrade | None
    rubric: RubricScore | None
    scale: Rubric | None
    """The rubric of that score."""
    comparison: Comparison | None
    human: tuple[HumanGrade, ...]
    used: JudgeUsage

    @classmethod
    def read(cls, run: Run) -> Self:
        return cls(
            visual=next(reversed(run.events(VisualGrade)), None),
            rubric=next(reversed(run.events(RubricScore)), None),
            scale=next((chosen.rubric for chosen in run.events(RubricChosen)), None),
            comparison=next(reversed(run.events(Comparison)), None),
            human=tuple(run.events(HumanGrade)),
            used=JudgeUsage.read(run),
        )
