"""Pools the tasks or missions of a season into one table, where each has an era of its own."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime

from playproof.runs.records import Conditions, Score

Version = tuple[str, str | None]
"""An era's id, and a case that was scored in it."""


def table_eras(scores: Iterable[tuple[str, Score]]) -> dict[Version, Conditions]:
    """The era of the table that each version belongs to. Each score comes with the id of its own era.

    Two versions of one case are never averaged. A season takes the one that most entrants have played, or else the
    latest, and any other keeps a table to itself.
    """
    versions: defaultdict[Version, list[Score]] = defaultdict(list)
    for id, score in scores:
        versions[id, score.case].append(score)

    def merit(version: Version) -> tuple[int, datetime]:
        return len({score.entrant.id for score in versions[version]}), max(score.at for score in versions[version])

    eras = {version: own[-1].era for version, own in versions.items()}
    seasons = {version: season for version, era in eras.items() if (season := era.season)}
    taken = {(seasons[version].id, version[1]): version for version in sorted(seasons, key=merit)}
    return eras | {version: seasons[version] for version in taken.values()}
