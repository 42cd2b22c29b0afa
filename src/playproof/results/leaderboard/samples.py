"""Sorts scores into eras, and within each by entrant."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from playproof.results.leaderboard.seasons import table_eras
from playproof.results.leaderboard.statistics import Case, Cells, Estimate, difference, estimate, with_pairing
from playproof.runs.listing import Stored
from playproof.runs.records import Conditions, Header, Score

Key = tuple[str, str]
"""A metric and an era's id."""
REQUIREMENTS = "requirements"
"""The metric of a table that ranks builds on the percentage of their requirements that were proved."""


@dataclass
class Sample:
    """One entrant's scores in one era, by the name of the run that was measured."""

    header: Header
    """That of one of its runs."""
    era: Conditions
    """That of its table, which is its season's if it has one."""
    scores: dict[str, Score] = field(default_factory=dict)
    grades: dict[Key, "Sample"] = field(default_factory=dict)
    """The other measures of those runs: what they proved, and their grades."""
    missing: list[Case] = field(default_factory=list)

    @property
    def latest(self) -> Score:
        return next(reversed(self.scores.values()))

    @property
    def entrant(self) -> Conditions:
        return self.latest.entrant

    @cached_property
    def cases(self) -> set[Case]:
        return {score.case for score in self.scores.values()}

    @cached_property
    def counted(self) -> list[Score]:
        """With no model, an episode comes out the same each time. To play it again is not to have more evidence."""
        if self.latest.case is None or self.entrant.facts.get("model"):
            return list(self.scores.values())
        return list({(score.case, score.seed, score.value): score for score in self.scores.values()}.values())

    @cached_property
    def cells(self) -> Cells:
        cells = defaultdict(list)
        for score in self.counted:
            cells[score.case, score.seed].append(score.value)
        return {cell: math.fsum(values) / len(values) for cell, values in cells.items()}

    @cached_property
    def estimate(self) -> Estimate:
        return estimate(((score.case, score.value) for score in self.counted), 0, self.latest.out_of)

    def less(self, other: "Sample") -> Estimate:
        """How much more this entrant scored than another that played the same cases."""
        gap = difference(self.estimate, other.estimate)
        if len(self.cells) == len(self.counted) == len(other.counted):
            return with_pairing(gap, self.cells, other.cells, self.latest.out_of)
        return gap

    def add_grade(self, name: str, grade: Score, era: Conditions, era_id: str) -> None:
        if (key := (grade.metric, era_id)) not in self.grades:
            self.grades[key] = Sample(self.header, era)
        self.grades[key].scores[name] = grade


Eras = dict[Key, dict[str, Sample]]
"""Within each, by the entrant's id."""


def sort_scores(runs: Sequence[Stored]) -> Eras:
    """A grade of a build goes to that build's row. Only if the build is not here does it stand alone."""
    eras: Eras = defaultdict(dict)
    places: defaultdict[str, list[tuple[str, Score, Sample]]] = defaultdict(list)

    def add(stored: Stored, score: Score, era: Conditions, era_id: str) -> Sample:
        samples, id = eras[score.metric, era_id], score.entrant.id
        if id not in samples:
            samples[id] = Sample(stored.run.header, era)
        samples[id].scores[stored.name] = score
        return samples[id]

    # A marathon's score so far gives way to its next.
    standing = [
        (stored, score)
        for stored in runs
        for score in stored.standing_scores()
        if score is stored.score or not score.note
    ]
    own = [(stored, score, score.era.id) for stored, score in standing if not score.about]
    tables = {version: (era, era.id) for version, era in table_eras((id, score) for _, score, id in own).items()}
    for stored, score, id in own:
        sample = add(stored, score, *tables[id, score.case])
        places[stored.run.id].append((stored.name, score, sample))
        if proved := _proved(stored, score):
            sample.add_grade(stored.name, proved, *tables[id, score.case])
    for stored, grade in _latest([(stored, score) for stored, score in standing if score.about]):
        for name, score, sample in places.get(grade.about or "", ()):
            era = grade.era
            if era.facts.get("built_under") == score.era.id:
                era = era.model_copy(update={"facts": era.facts | {"built_under": sample.era.id}})
            sample.add_grade(name, grade.model_copy(update={"seed": score.seed, "case": score.case}), era, era.id)
        if grade.about not in places:
            add(stored, grade, grade.era, grade.era.id)
    return dict(eras)


def ranks_proofs(header: Header) -> bool:
    """Whether a run is also ranked on the requirements that it proved. Checked games are not: their lists differ."""
    return header.kind == "build"


def _proved(stored: Stored, score: Score) -> Score | None:
    count = score.requirements
    if not count or not ranks_proofs(stored.run.header):
        return None
    proved = 100 * count.proved / count.total
    most = 100 * (count.proved + count.unconfirmed) / count.total if _was_tried(stored) else 100.0
    return score.model_copy(update={"metric": REQUIREMENTS, "value": proved, "value_max": most, "parts": {}})


def _was_tried(build: Stored) -> bool:
    """Whether anybody was asked for proofs. If not, the game may do all that was asked."""
    settings = build.run.header.settings
    rules = settings.get("rules")
    return bool(settings.get("judge")) or (isinstance(rules, list) and "proofs" in rules and not settings.get("blind"))


def _latest(grades: list[tuple[Stored, Score]]) -> Iterable[tuple[Stored, Score]]:
    """A build that was graded twice in one era is still one build."""
    in_order = sorted(grades, key=lambda graded: graded[1].at)
    return {(grade.about, grade.metric, grade.era.id): (stored, grade) for stored, grade in in_order}.values()
