"""The panel: seats with different concerns mark the same evidence, each alone, and the median counts."""

import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.resources import files
from itertools import cycle
from statistics import median_low

from pydantic import BaseModel, Field

from playproof.judge.request import SEATS
from playproof.judge.results import Seat
from playproof.judge.rubric import FULL_MARK, Rubric
from playproof.judge.wording import PROMPTS
from playproof.proofs.asking import Judge
from playproof.proofs.evidence import Evidence, ScenarioResult
from playproof.proofs.features import Shown
from playproof.proofs.result_summary import describe_result, frame_sheet
from playproof.proofs.wording import GUARD

CONCERNS: dict[str, str] = tomllib.loads((files(__package__) / "prompts/seats.toml").read_text("utf-8"))


class _Mark(BaseModel):
    reason: str = ""
    mark: int = Field(ge=0, le=FULL_MARK, strict=True)


class _Marks(BaseModel):
    marks: dict[str, _Mark]
    note: str = ""


@dataclass(frozen=True)
class _Bundle:
    """The evidence of one question."""

    results: list[ScenarioResult]
    evidence: dict[str, list[Evidence]]


def mark_by_panel(
    judges: Sequence[Judge], rubric: Rubric, evidence: Sequence[Evidence], seats: int = SEATS, *, sparing: bool = False
) -> tuple[Seat, ...]:
    """The judges take the seats in turn. A feature with no evidence is put to none of them.

    With `sparing`, a feature is not put to the later seats once no marks of theirs could move its median.
    """
    if not any(each.trial.frames for each in evidence):
        return ()
    most = min(judge.most_pictures for judge in judges)
    marked: list[Seat] = []
    for name, judge in zip(list(CONCERNS)[:seats], cycle(judges)):
        settled = _settled(marked, seats) if sparing else {}
        if any(each.trial.frames for each in evidence if each.feature not in settled):
            unsettled = [each for each in evidence if each.feature not in settled]
            seat = mark_alone(name, CONCERNS[name], judge, rubric, unsettled, most=most)
            marked.append(seat.model_copy(update={"score": rubric.score(settled | seat.marks)}))
    return tuple(marked)


def _settled(marked: Sequence[Seat], seats: int) -> dict[str, int]:
    """The medians that are the same whether all the seats to come give the lowest mark or the highest."""
    settled = {}
    for name, mark in merge(marked).items():
        given = [seat.marks[name] for seat in marked if name in seat.marks]
        if len({median_low(given + [end] * (seats - len(given))) for end in (0, FULL_MARK)}) == 1:
            settled[name] = mark
    return settled


def merge(seats: Sequence[Seat]) -> dict[str, int]:
    """The median of the seats' marks for each feature. Between two middle marks, the lower counts."""
    if not seats:
        return {}
    return {name: median_low(seat.marks[name] for seat in seats if name in seat.marks) for name in seats[0].marks}


def _bundles(rubric: Rubric, evidence: Sequence[Evidence], most_pictures: int) -> Iterator[_Bundle]:
    bundle = _Bundle([], {})
    for name in rubric.features:
        offered = [each for each in evidence if each.feature == name and each.trial.frames][-most_pictures:]
        results = [each.trial for each in offered]
        if len({*bundle.results, *results}) > most_pictures:
            yield bundle
            bundle = _Bundle([], {})
        if offered:
            bundle.evidence[name] = offered
            bundle.results.extend(result for result in dict.fromkeys(results) if result not in bundle.results)
    if bundle.evidence:
        yield bundle


def mark_alone(
    name: str, concern: str, judge: Judge, rubric: Rubric, evidence: Sequence[Evidence], brief: str = "", most: int = 0
) -> Seat:
    """`brief` is put after the evidence. `most` limits the pictures in a question, so that all seats see the same."""
    bundles = list(_bundles(rubric, evidence, most or judge.most_pictures))
    system = PROMPTS.render("panel", seat=name, concern=concern, rubric=rubric, guard=GUARD)
    answers = [_ask(name, system, judge, rubric, bundle, brief) for bundle in bundles]
    given = {
        feature: answer.marks[feature]
        for bundle, answer in zip(bundles, answers, strict=True)
        for feature in bundle.evidence
    }
    marks = {feature: mark.mark for feature, mark in given.items()}
    return Seat(
        name=name,
        model=judge.name,
        marks=marks,
        reasons={feature: mark.reason for feature, mark in given.items()},
        score=rubric.score(marks),
        note=" ".join(answer.note for answer in answers).strip(),
    )


def _ask(name: str, system: str, judge: Judge, rubric: Rubric, bundle: _Bundle, brief: str) -> _Marks:
    def objection(answer: _Marks) -> str | None:
        missing = [feature for feature in bundle.evidence if feature not in answer.marks]
        return f"These have no mark: {', '.join(missing)}." if missing else None

    features = rubric.features
    text = PROMPTS.render(
        "panel-evidence",
        stories=[describe_result(result) for result in bundle.results],
        features=[
            (features[feature], [(bundle.results.index(each.trial) + 1, each) for each in offered])
            for feature, offered in bundle.evidence.items()
        ],
        sound=Shown.SOUND,
    )
    return judge.ask(
        f"panel/{name}",
        _Marks,
        system=system,
        text=f"{text}\n\n{brief}".strip(),
        images=[path for result in bundle.results if (path := frame_sheet(judge.run, result))],
        objection=objection,
    )
