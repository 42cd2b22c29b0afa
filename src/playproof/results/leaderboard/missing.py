"""Finds the row that a run with no score belongs to, so that a failure does not vanish from a mean."""

from collections import defaultdict
from collections.abc import Container, Sequence
from dataclasses import dataclass, field

from pydantic import JsonValue

from playproof.errors import UsageError
from playproof.results.leaderboard.samples import Eras
from playproof.results.leaderboard.tables import Unscored
from playproof.runs.listing import Stored
from playproof.runs.records import RunStatus

# Such a run names no era and no entrant, so it is known by its settings. These differ between two tries of one job,
OF_A_TRY = {"base_url", "decider_url", "judge_url"}
# and these too between the runs of one row.
OF_A_RUN = OF_A_TRY | {"seed", "game"}
OF_A_ROW = OF_A_RUN | {"level", "mission"}


@dataclass
class Absences:
    """The runs that have no score: those that failed, those still going, and those that cannot be read."""

    missing: list[Unscored] = field(default_factory=list)
    running: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def count_missing(runs: Sequence[Stored], eras: Eras) -> Absences:
    """Adds each to its sample. One that was tried again, and scored, is not missing."""
    found = Absences()
    failed = []
    for stored in runs:
        if stored.scores:
            continue
        try:
            ending = stored.run.ending()
        except (UsageError, OSError) as error:
            found.problems.append(str(error))
            continue
        if ending.status is RunStatus.RUNNING:
            found.running.append(stored.name)
        elif ending.status is not RunStatus.FINISHED:
            failed.append((stored, ending))
    wanted = {_likeness(stored, OF_A_ROW) for stored, _ in failed}
    kin: defaultdict[object, dict[object, Stored]] = defaultdict(dict)
    scored_at = {}
    for stored in runs if failed else ():
        if stored.scores and (row := _likeness(stored, OF_A_ROW)) in wanted:
            kin[row][_settings(stored).get("level") and _likeness(stored, OF_A_RUN)] = stored
            scored_at[_likeness(stored, OF_A_TRY)] = stored.run.header.created
    for job, (stored, ending) in {_likeness(each[0], OF_A_TRY): each for each in failed}.items():
        if job in scored_at and scored_at[job] > stored.run.header.created:
            continue
        alike = kin[_likeness(stored, OF_A_ROW)]
        same_level = alike.get(_likeness(stored, OF_A_RUN))
        like = same_level or next(reversed(alike.values()), None)
        entrant = None
        if like and (score := like.scores[-1]).about is None:
            entrant = score.entrant.id
            case = score.case if same_level or not score.case else str(_settings(stored).get("level"))
            samples = (samples[entrant] for samples in eras.values() if entrant in samples)
            next(each for each in samples if each.scores.get(like.name) is score).missing.append(case)
        found.missing.append(Unscored(run=stored.name, status=ending.status, detail=ending.detail, entrant=entrant))
    return found


def _likeness(stored: Stored, ignored: Container[str]) -> object:
    return hash((stored.run.header.kind, _without(_settings(stored), ignored)))


def _settings(stored: Stored) -> dict[str, JsonValue]:
    """A run's settings, with a task or mission of a season given by its id and season, whatever the seed drew."""
    settings = stored.run.header.settings
    task, mission = settings.get("task"), settings.get("mission")
    family = task.get("family", task) if isinstance(task, dict) else None
    if isinstance(family, dict) and "tier" in family:
        level = f"{family.get('name')}-{family['tier']}"
        return settings | {"task": None, "level": level, "season": family.get("private")}
    return settings | {"season": mission.get("season") if isinstance(mission, dict) else None}


def _without(value: JsonValue, ignored: Container[str]) -> object:
    if isinstance(value, dict):
        return frozenset((name, _without(each, ignored)) for name, each in value.items() if name not in ignored)
    return tuple(_without(each, ignored) for each in value) if isinstance(value, list) else value
