"""The visual grade, from several views of several worlds, and the blind comparison of two games' looks."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean, stdev
from typing import Literal

from pydantic import BaseModel, Field

from playproof.judge.results import Comparison, SeedComparison, ViewGrade, VisualGrade, Winner, WorldGrade
from playproof.judge.tour import views_of
from playproof.judge.wording import PROMPTS
from playproof.player.findings import CaptionedPicture
from playproof.proofs.asking import Judge
from playproof.proofs.evidence import Trial
from playproof.proofs.wording import GUARD

NO_PLAY = "There was no play to see."


class _Grade(BaseModel):
    seen: str = ""
    grade: float = Field(ge=0, le=10, strict=True)


class _Grades(BaseModel):
    views: list[_Grade]
    note: str = ""


class _Choice(BaseModel):
    reason: str = ""
    better: Literal["A", "B", "tie"]


def grade_looks(judge: Judge, tours: Sequence[Trial], *, voxel: bool) -> VisualGrade:
    worlds = tuple(_grade_world(judge, tour, voxel) for tour in tours)
    singles = [grade for world in worlds for grade in [view.grade for view in world.views] or [0.0]]
    means = [world.grade for world in worlds]
    return VisualGrade(
        grade=round(fmean(means), 2),
        low=min(singles),
        high=max(singles),
        deviation=round(stdev(means), 2) if len(means) > 1 else None,
        worlds=worlds,
    )


def _grade_world(judge: Judge, tour: Trial, voxel: bool) -> WorldGrade:
    pictures = views_of(tour)
    if not pictures:
        return WorldGrade(seed=tour.seed, grade=0, note=f"{NO_PLAY} {tour.detail}")
    answer = judge.ask(
        "visual",
        _Grades,
        system=PROMPTS.render("visual", voxel=voxel, guard=GUARD),
        text=f"Grade these {len(pictures)} views, in order.",
        images=[picture.path for picture in pictures],
        objection=lambda answer: None if len(answer.views) == len(pictures) else f"Give {len(pictures)} grades.",
    )
    views = tuple(
        ViewGrade(**dict(picture), grade=given.grade) for picture, given in zip(pictures, answer.views, strict=True)
    )
    return WorldGrade(
        seed=tour.seed, grade=round(fmean(view.grade for view in views), 2), views=views, note=answer.note
    )


def compare_looks(judge: Judge, tours: Sequence[Trial], against: Sequence[Trial]) -> Comparison:
    seeds = tuple(_compare_seed(judge, *pair) for pair in zip(tours, against, strict=True))
    wins = Counter(each.winner for each in seeds)
    if wins[Winner.GAME] == wins[Winner.AGAINST]:
        return Comparison(winner=Winner.TIE, bouts=seeds)
    return Comparison(winner=Winner.GAME if wins[Winner.GAME] > wins[Winner.AGAINST] else Winner.AGAINST, bouts=seeds)


def _compare_seed(judge: Judge, tour: Trial, other: Trial) -> SeedComparison:
    views = {Winner.GAME: views_of(tour), Winner.AGAINST: views_of(other)}
    playable = [side for side, pictures in views.items() if pictures]
    if len(playable) < 2:
        verdicts = [(playable[0] if playable else Winner.TIE, NO_PLAY)] * 2
    else:
        verdicts = [_choose(judge, views, order) for order in (playable, playable[::-1])]
    choices, reasons = zip(*verdicts, strict=True)
    return SeedComparison(
        seed=tour.seed,
        winner=choices[0] if choices[0] is choices[1] else Winner.TIE,
        choices=choices,
        reasons=reasons,
        game=views[Winner.GAME],
        against=views[Winner.AGAINST],
    )


def _choose(judge: Judge, views: dict[Winner, tuple[CaptionedPicture, ...]], order: list[Winner]) -> tuple[Winner, str]:
    first, second = (views[side] for side in order)
    answer = judge.ask(
        "compare",
        _Choice,
        system=PROMPTS.render("compare", guard=GUARD),
        text=f"The first {len(first)} pictures are of game A, and the last {len(second)} of game B.",
        images=[picture.path for picture in (*first, *second)],
    )
    return {"A": order[0], "B": order[1], "tie": Winner.TIE}[answer.better], answer.reason
