"""What the commands print of a judge run."""

from collections.abc import Iterator
from pathlib import Path
from typing import Self

from playproof.judge.results import HumanGrade, Judgement, JudgeUsage, Winner
from playproof.runs.folder import Run
from playproof.runs.records import Record


class JudgeResult(Record):
    """What `judge --json` prints. A person's grade stands in `visual` and `score` in place of the judge's."""

    run: Path
    visual: float | None
    visual_spread: tuple[float, float] | None
    score: float | None
    score_spread: tuple[float, float] | None
    marks: dict[str, int]
    gate: str | None
    winner: Winner | None
    wins: dict[Winner, int]
    judged: dict[str, float]
    """The judges' own grades."""
    human: tuple[HumanGrade, ...]
    used: JudgeUsage
    report: Path

    @classmethod
    def read(cls, run: Run, report: Path) -> Self:
        found = Judgement.read(run)
        visual, rubric, comparison = found.visual, found.rubric, found.comparison
        judged = ({"visual": visual.grade} if visual else {}) | ({"rubric": rubric.score} if rubric else {})
        standing = judged | {grade.of: grade.value for grade in found.human}
        return cls(
            run=run.path,
            visual=standing.get("visual"),
            visual_spread=(visual.low, visual.high) if visual else None,
            score=standing.get("rubric"),
            score_spread=rubric.spread if rubric else None,
            marks=rubric.marks if rubric else {},
            gate=rubric.gate if rubric else None,
            winner=comparison.winner if comparison else None,
            wins={side: comparison.wins(side) for side in Winner} if comparison else {},
            judged=judged,
            human=found.human,
            used=found.used,
            report=report,
        )


def summary(result: JudgeResult) -> Iterator[str]:
    if result.winner:
        game, against, tie = result.wins.values()
        verdict = {"game": "the first looks better", "against": "the second looks better", "tie": "a tie"}[
            result.winner
        ]
        yield f"winner  {verdict}: {game} worlds to {against}, with {tie} tied"
    by_person = {each.of for each in result.human}
    for name, of, value, spread, scale in (
        ("visual", "visual", result.visual, result.visual_spread, "of 10"),
        ("score", "rubric", result.score, result.score_spread, "of 100"),
    ):
        if value is not None:
            judged = f"{result.judged[of]:g}, from {spread[0]:g} to {spread[1]:g}" if spread else None
            if of in by_person:
                yield f"{name:<8}{value:g} {scale}, by a person" + (f" (the judges gave {judged})" if judged else "")
            elif spread:
                single = "answers" if of == "visual" else "seats"
                yield f"{name:<8}{value:g} {scale} (single {single} run from {spread[0]:g} to {spread[1]:g})"
    if result.gate:
        yield f"gate    {result.gate}"
    if result.used.requests and result.score is None and not result.winner:
        yield "No rubric was scored. --rubric, --requirements or --prompt gives one."
    yield f"report  {result.report}"
