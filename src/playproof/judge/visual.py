"""The visual grade, by comparison with anchors, and the blind comparison of two games' looks."""

from collections import Counter
from collections.abc import Sequence
from importlib.resources import files
from statistics import fmean, stdev
from typing import Literal

from pydantic import BaseModel

from playproof.judge.results import (
    AnchorVerdicts,
    Comparison,
    LooksVerdict,
    SeedComparison,
    ViewGrade,
    VisualGrade,
    Winner,
    WorldGrade,
    grade_of,
)
from playproof.judge.tour import sheet_of, views_of
from playproof.judge.wording import PROMPTS
from playproof.proofs.asking import Judge
from playproof.proofs.evidence import ScenarioResult
from playproof.proofs.wording import GUARD

NO_PLAY = "There was no play to see."
# Each anchor is a game of our own, from the crudest to the finest. They are shown out of order, so that a judge must
# look at each. `benchmarks/anchors` makes their pictures.
LEVELS = (2, 4, 1, 3)


class _Against(BaseModel):
    reason: str = ""
    art: LooksVerdict
    richness: LooksVerdict
    interface: LooksVerdict


class _Verdicts(BaseModel):
    references: list[_Against]
    note: str = ""


class _Choice(BaseModel):
    reason: str = ""
    better: Literal["A", "B", "tie"]


def grade_looks(judge: Judge, tours: Sequence[ScenarioResult], *, voxel: bool) -> VisualGrade:
    worlds = tuple(_grade_world(judge, tour, voxel) for tour in tours)
    singles = [
        grade_of(each for each in world.anchors if each.game_first is first) if world.anchors else 0
        for world in worlds
        for first in (True, False)
    ]
    means = [world.grade for world in worlds]
    return VisualGrade(
        grade=round(fmean(means), 2),
        low=min(singles),
        high=max(singles),
        deviation=round(stdev(means), 2) if len(means) > 1 else None,
        worlds=worlds,
    )


def _grade_world(judge: Judge, tour: ScenarioResult, voxel: bool) -> WorldGrade:
    if not (pictures := views_of(tour)):
        return WorldGrade(seed=tour.seed, grade=0, note=f"{NO_PLAY} {tour.detail}")
    folder, most = files(__package__) / "anchors", max(1, judge.most_pictures - 1)
    paths = {
        level: judge.run.keep((folder / f"{'blocks' if voxel else 'flat'}-{level}.jpg").read_bytes(), ".jpg")
        for level in LEVELS
    }
    anchors, notes = [], []
    for game_first, levels in ((True, LEVELS), (False, LEVELS[::-1])):
        for some in (levels[start : start + most] for start in range(0, len(levels), most)):
            answer = _ask(judge, tour, [paths[level] for level in some], voxel=voxel, game_first=game_first)
            notes.append(answer.note)
            for level, given in zip(some, answer.references, strict=True):
                verdicts = given.model_dump(exclude={"reason"})
                anchors.append(
                    AnchorVerdicts(
                        level=level, path=paths[level], game_first=game_first, verdicts=verdicts, reason=given.reason
                    )
                )
    anchors.sort(key=lambda each: each.level)
    views = tuple(ViewGrade(**dict(picture)) for picture in pictures)
    return WorldGrade(seed=tour.seed, grade=grade_of(anchors), views=views, anchors=tuple(anchors), note=notes[0])


def _ask(judge: Judge, tour: ScenarioResult, anchors: list[str], *, voxel: bool, game_first: bool) -> _Verdicts:
    sheet, captions = sheet_of(judge.run, tour)
    place, count = "first" if game_first else "last", len(anchors)
    return judge.ask(
        "visual",
        _Verdicts,
        system=PROMPTS.render("visual", voxel=voxel, guard=GUARD),
        text=f"The {place} picture is the game, and the other {count} are references. The game's views: {captions}.",
        images=[sheet, *anchors] if game_first else [*anchors, sheet],
        objection=lambda answer: None if len(answer.references) == count else f"Give {count} entries.",
    )


def compare_looks(judge: Judge, tours: Sequence[ScenarioResult], against: Sequence[ScenarioResult]) -> Comparison:
    seeds = tuple(_compare_seed(judge, *pair) for pair in zip(tours, against, strict=True))
    wins = Counter(each.winner for each in seeds)
    if wins[Winner.GAME] == wins[Winner.AGAINST]:
        return Comparison(winner=Winner.TIE, bouts=seeds)
    return Comparison(winner=Winner.GAME if wins[Winner.GAME] > wins[Winner.AGAINST] else Winner.AGAINST, bouts=seeds)


def _compare_seed(judge: Judge, tour: ScenarioResult, other: ScenarioResult) -> SeedComparison:
    views = {Winner.GAME: views_of(tour), Winner.AGAINST: views_of(other)}
    playable = [side for side, pictures in views.items() if pictures]
    if len(playable) < 2:
        verdicts = [(playable[0] if playable else Winner.TIE, NO_PLAY)] * 2
    else:
        tours = {Winner.GAME: tour, Winner.AGAINST: other}
        verdicts = [_choose(judge, tours, order) for order in (playable, playable[::-1])]
    choices, reasons = zip(*verdicts, strict=True)
    return SeedComparison(
        seed=tour.seed,
        winner=choices[0] if choices[0] is choices[1] else Winner.TIE,
        choices=choices,
        reasons=reasons,
        game=views[Winner.GAME],
        against=views[Winner.AGAINST],
    )


def _choose(judge: Judge, tours: dict[Winner, ScenarioResult], order: list[Winner]) -> tuple[Winner, str]:
    (first, of_first), (second, of_second) = (sheet_of(judge.run, tours[side]) for side in order)
    answer = judge.ask(
        "compare",
        _Choice,
        system=PROMPTS.render("compare", guard=GUARD),
        text=f"The first picture is game A. {of_first}.\nThe second is game B. {of_second}.",
        images=[first, second],
    )
    return {"A": order[0], "B": order[1], "tie": Winner.TIE}[answer.better], answer.reason
