"""Plays every mission of a season at several seeds. Each episode is a run of its own."""

from dataclasses import replace
from statistics import fmean

from playproof.config.settings import Settings
from playproof.errors import UsageError
from playproof.operations.play import Order, play_request, start_play
from playproof.play.missions.library import SEASONS
from playproof.play.result import PlayResult
from playproof.runs.records import Record
from playproof.runs.writer import Watcher

MOST_SEEDS = 1000


class MissionResult(Record):
    id: str
    score: float
    """The mean over its seeds."""
    episodes: tuple[PlayResult, ...]


class SeasonResult(Record):
    season: int
    score: float
    """The mean over its missions."""
    seeds: tuple[int, ...]
    missions: tuple[MissionResult, ...]


def play_season(
    number: int, seeds: int, order: Order, settings: Settings, watcher: Watcher | None = None
) -> SeasonResult:
    """The seeds count up from that of the settings. The order's level is not used."""
    if number not in SEASONS:
        raise UsageError(f"There is no season {number}. Choose from: {', '.join(map(str, SEASONS))}.")
    if not 1 <= seeds <= MOST_SEEDS:
        raise UsageError(f"--seeds cannot be {seeds}. Give a number from 1 to {MOST_SEEDS}.")
    seeded = [settings.model_copy(update={"seed": settings.seed + more}) for more in range(seeds)]
    play_request(replace(order, level=SEASONS[number][0]), seeded[-1])
    missions = []
    for id in SEASONS[number]:
        episodes = tuple(start_play(replace(order, level=id), each, watcher) for each in seeded)
        missions.append(MissionResult(id=id, score=round(fmean(each.score for each in episodes), 1), episodes=episodes))
    return SeasonResult(
        season=number,
        score=round(fmean(each.score for mission in missions for each in mission.episodes), 1),
        seeds=tuple(each.seed for each in seeded),
        missions=tuple(missions),
    )
