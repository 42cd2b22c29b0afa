"""Plays every mission of a season at several seeds. Each episode is a run of its own."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from statistics import fmean

from playproof.config.settings import Settings
from playproof.errors import UsageError
from playproof.models.recording import ModelReplied
from playproof.models.spending import Spending, dollars
from playproof.play.doom.missions.library import SEASONS
from playproof.play.kind import PlayOptions, play_request, start_play
from playproof.play.result import PlayResult
from playproof.runs.folder import Run
from playproof.runs.records import Record
from playproof.runs.writer import Watcher

MOST_SEEDS = 1000


class MissionResult(Record):
    id: str
    score: float | None
    """The mean over its seeds. None unless every seed has a score."""
    episodes: tuple[PlayResult, ...]
    """Those that were begun."""


class SeasonResult(Record):
    season: int
    score: float | None
    """The mean over its missions. None unless every episode has a score."""
    seeds: tuple[int, ...]
    missions: tuple[MissionResult, ...]
    cost: float | None
    """US dollars. None where a price is not known."""
    stopped: str | None
    """Why it was not played to its end."""


def play_season(
    number: int, seeds: int, order: PlayOptions, settings: Settings, watcher: Watcher | None = None
) -> SeasonResult:
    """The seeds count up from that of the settings. Their cap on cost is for the whole season.

    The order's level is not used.
    """
    if number not in SEASONS:
        raise UsageError(f"There is no season {number}. Choose from: {', '.join(map(str, SEASONS))}.")
    if not 1 <= seeds <= MOST_SEEDS:
        raise UsageError(f"--seeds cannot be {seeds}. Give a number from 1 to {MOST_SEEDS}.")
    seeded = [settings.model_copy(update={"seed": settings.seed + more}) for more in range(seeds)]
    play_request(replace(order, level=SEASONS[number][0]), seeded[-1])
    played: dict[str, list[PlayResult]] = {id: [] for id in SEASONS[number]}
    cap, spending = settings.max_cost, Spending()
    to_play = list(product(played, seeded))
    for begun, (id, each) in enumerate(to_play, 1):
        if cap and not spending.has_room(cap):
            break
        left = each.model_copy(update={"max_cost": cap - spending.estimate if cap else None})
        try:
            episode = start_play(replace(order, level=id), left, watcher)
        except KeyboardInterrupt as interrupt:
            if rest := ", ".join(f"{id} on seed {each.seed}" for id, each in to_play[begun:]):
                interrupt.add_note(f"`playproof play MISSION --seed N`, with the same flags, plays the rest: {rest}.")
            raise
        played[id].append(episode)
        for event in Run.open(episode.run).events(ModelReplied):
            spending.add(event.reply)
        if episode.score is None:
            break
    score = _mean([episode for episodes in played.values() for episode in episodes], len(played) * seeds)
    return SeasonResult(
        season=number,
        score=score,
        seeds=tuple(each.seed for each in seeded),
        missions=tuple(MissionResult(id=id, score=_mean(own, seeds), episodes=own) for id, own in played.items()),
        cost=None if spending.cost is None else round(spending.cost, 6),
        stopped=f"another decision could take the cost past {dollars(cap)}" if cap and score is None else None,
    )


def _mean(episodes: Sequence[PlayResult], wanted: int) -> float | None:
    scores = [episode.score for episode in episodes if episode.score is not None]
    return round(fmean(scores), 1) if len(scores) == wanted else None
