"""Records a judge run's grades as scores, each under the era of its instrument."""

from collections.abc import Sequence
from statistics import fmean

from pydantic import JsonValue

from playproof.browser.session import InputMode
from playproof.check.entrant import game_entrant
from playproof.check.results import check_era
from playproof.judge.panel import merge
from playproof.judge.request import JudgeRequest
from playproof.judge.results import JUDGE_VERSION, HumanGrade, Judgement, WorldGrade, grade_of
from playproof.judge.rubric import FULL_MARK, Marks, Rubric
from playproof.models.recording import ModelReplied
from playproof.proofs.asking import Judge
from playproof.runs.records import Conditions, Score
from playproof.runs.writer import RunWriter
from playproof.suites.table import SuiteName

OUT_OF = {"visual": 10, "rubric": 100}


def record_scores(
    run: RunWriter, request: JudgeRequest, suite: SuiteName, judge: Judge, panel: Sequence[Judge]
) -> None:
    found, have = Judgement.read(run.run), {score.metric for score in run.run.scores()}
    if found.visual and "visual" not in have:
        facts = {**_instrument(suite, request.input, judge), "seeds": request.seeds}
        era = Conditions(name=f"looks by {judge.name}", facts=facts)
        run.score(_score(run, request, "visual", found.visual.grade, era))
    if found.rubric and found.scale and "rubric" not in have:
        era = rubric_era(found.scale, request.input, judge, panel, request.seats, request.turns)
        score = _score(run, request, "rubric", found.rubric.score, era)
        run.score(score.model_copy(update={"parts": parts_of(found.scale, found.rubric.marks)}))


def record_human(run: RunWriter, request: JudgeRequest, grade: HumanGrade) -> None:
    run.log(grade)
    era = Conditions(
        name=f"a person's {'grade of the looks' if grade.of == 'visual' else 'score'}", facts={"of": grade.of}
    )
    score = _score(run, request, grade.of, grade.value, era)
    run.score(score.model_copy(update={"metric": "human"}))


def rubric_era(
    rubric: Rubric, input: InputMode, judge: Judge, panel: Sequence[Judge], seats: int, turns: int
) -> Conditions:
    facts: dict[str, JsonValue] = {
        **_instrument(rubric.suite, input, judge),
        "rubric": f"{rubric.name} v{rubric.version} {rubric.digest}",
        "panel": [each.name for each in panel],
        "seats": seats,
        "tester_turns": turns,
    }
    names = " + ".join(dict.fromkeys(each.name for each in panel))
    return Conditions(name=f"{rubric.name} v{rubric.version} by {names}", facts=facts)


def parts_of(rubric: Rubric, marks: Marks) -> dict[str, float]:
    return {name: marks.get(name, 0) / FULL_MARK for name in rubric.features}


def recount(found: Judgement) -> dict[str, float]:
    """The value of each metric, worked out again from the single grades and marks."""
    values = {}
    if found.visual:
        values["visual"] = round(fmean(list(map(_recounted, found.visual.worlds)) or [0]), 2)
    if found.rubric and found.scale:
        values["rubric"] = found.scale.score(merge(found.rubric.seats))
    if found.human:
        values["human"] = found.human[-1].value
    return values


def _recounted(world: WorldGrade) -> float:
    return (
        grade_of(world.anchors) if world.anchors else round(fmean([view.grade or 0 for view in world.views] or [0]), 2)
    )


def _instrument(suite: SuiteName, input: InputMode, judge: Judge) -> dict[str, JsonValue]:
    sampling = judge.sampling.facts(event.reply for event in judge.run.run.events(ModelReplied))
    return {**check_era(suite, input).facts, "judging": JUDGE_VERSION, "judge": judge.name, "sampling": sampling}


def _score(run: RunWriter, request: JudgeRequest, metric: str, value: float, era: Conditions) -> Score:
    """A grade of a run's build is kept apart from those of builds that were made under other conditions."""
    origin = request.origin
    if origin and origin.era:
        era = era.model_copy(update={"facts": era.facts | {"built_under": origin.era.id}})
    return Score(
        metric=metric,
        value=value,
        value_max=value,
        out_of=OUT_OF[metric],
        era=era,
        entrant=(origin and origin.entrant) or game_entrant(request.label, run.run.header.subject, request.place),
        seed=origin.seed if origin else request.seed,
        about=origin.run if origin else None,
    )
