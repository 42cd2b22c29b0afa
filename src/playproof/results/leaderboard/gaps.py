"""Each model's one-shot floor, its iterated ceiling, and the gap between them."""

from playproof.results.leaderboard.samples import REQUIREMENTS, Eras, Key, Sample
from playproof.results.leaderboard.tables import IterationGain, Mean
from playproof.runs.records import Conditions

ONE_SHOT = "one-shot"


def find_gaps(key: Key, eras: Eras) -> list[IterationGain]:
    """The ceiling is the model's best entrant that is not a one-shot."""
    ceilings: dict[str, Sample] = {}
    for sample in sorted(eras[key].values(), key=lambda sample: -sample.estimate.mean):
        if (model := _model(sample)) and sample.entrant.facts.get("agent") not in (None, ONE_SHOT):
            ceilings.setdefault(model, sample)
    floors = _floors(key, eras) if ceilings else {}
    gaps: list[IterationGain] = []
    for model, ceiling in ceilings.items():
        if (floor := _own_floor(ceiling) or floors.get(model)) and floor.cases == ceiling.cases:
            # A one-shot submits no proofs, so what it proved is no floor.
            graded = [each for each in ceiling.grades if each in floor.grades and each[0] != REQUIREMENTS]
            for low, high in [(floor, ceiling), *((floor.grades[each], ceiling.grades[each]) for each in graded)]:
                gaps.append(_gap(model, low, high, ceiling.entrant))
    return gaps


def _model(sample: Sample) -> str | None:
    model, label = (sample.entrant.facts.get(name) for name in ("model", "label"))
    return (f"{model} ({label})" if label else str(model)) if model else None


def _own_floor(ceiling: Sample) -> Sample | None:
    """A marathon begins with a one-shot of its own."""
    scores = ceiling.scores.items()
    floors = {
        name: score.model_copy(update={"value": score.floor}) for name, score in scores if score.floor is not None
    }
    return Sample(ceiling.header, ceiling.era, floors) if floors else None


def _floors(key: Key, eras: Eras) -> dict[str, Sample]:
    """A one-shot has no use for an agent's limits, so one from an era that differs only in those will do."""

    def unlimited(each: Key) -> object:
        return each[0], next(iter(eras[each].values())).era.facts | {"limits": None}

    floors: dict[str, Sample] = {}
    wanted = unlimited(key)
    for each in [key, *(each for each in eras if unlimited(each) == wanted)]:
        for sample in sorted(eras[each].values(), key=lambda sample: -sample.estimate.n):
            if (model := _model(sample)) and sample.entrant.facts.get("agent") == ONE_SHOT:
                floors.setdefault(model, sample)
    return floors


def _gap(model: str, floor: Sample, ceiling: Sample, entrant: Conditions) -> IterationGain:
    return IterationGain(
        model=model,
        metric=ceiling.latest.metric,
        floor=Mean.of(floor.estimate),
        floor_era=floor.era.id,
        ceiling=Mean.of(ceiling.estimate),
        ceiling_entrant=entrant.id,
        gap=Mean.of(ceiling.less(floor)),
    )
