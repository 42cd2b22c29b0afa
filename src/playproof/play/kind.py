"""Plays an episode in a run of its own, takes one up again, or replays one. Playing always leaves a report."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from playproof.config.datafiles import suggest, validate
from playproof.config.settings import Settings
from playproof.errors import UsageError
from playproof.models.chat import Sampling
from playproof.play.assignment import Assignment, Difficulty
from playproof.play.catalogue import open_level
from playproof.play.cost_cap import current_cap
from playproof.play.doom.missions.library import is_mission, source_of
from playproof.play.episode import Episode
from playproof.play.events import CapSet
from playproof.play.observation.features import DEFAULT_PROFILE, Profile
from playproof.play.players.choice import open_player_factory
from playproof.play.recording import DivergedError, RecordedEpisode, reenact
from playproof.play.request import KIND, PlayerName, PlayRequest
from playproof.play.result import PlayResult
from playproof.play.scoring import episode_score
from playproof.results.report.page import REPORT, write_report
from playproof.runs.folder import Run
from playproof.runs.records import RunStatus, Score
from playproof.runs.writer import RunWriter, Watcher, reopen_run, start_run


@dataclass(frozen=True)
class PlayOptions:
    """What is asked of one episode, beyond the settings."""

    level: str
    player: str | None = None
    """None is the model of the settings."""
    wad: Path | None = None
    difficulty: str = Difficulty.NORMAL
    monsters: bool = True
    observation: str = DEFAULT_PROFILE
    decisions: int | None = None
    tools: bool = True


@dataclass(frozen=True)
class Replayed:
    decisions: int
    difference: str | None
    """How the replay first departed from the record, if it did."""
    score: Score | None
    """What the replay earns in today's era. None if the episode is unfinished, or its states differ."""


def play_request(order: PlayOptions, settings: Settings) -> PlayRequest:
    """Refuses a bad order, without starting the engine."""
    _require_player(order, settings)
    request = _request(order, settings)
    open_level(request)
    return request


def start_play(order: PlayOptions, settings: Settings, watcher: Watcher | None = None) -> PlayResult:
    request = _request(order, settings)
    assignment = open_level(request)
    _require_player(order, settings)
    return _play(request, assignment, settings, watcher)


def resume_play(run: Run, flags: Settings, settings: Settings, watcher: Watcher | None = None) -> PlayResult:
    """The episode keeps the settings that it began with, but for the cap, address and longest reply in `flags`."""
    request = PlayRequest.read(run)
    if flags.minutes or flags.max_turns:
        raise UsageError(f"{run.id} is an episode, whose decisions are fixed when it begins. Only --max-cost changes.")
    if run.ending().status is RunStatus.FINISHED and run.scores():
        return PlayResult.read(run, write_report(run))
    if request.player not in set(PlayerName):
        raise UsageError(f"{run.id} was played by {request.player}, which Playproof cannot start. Play it afresh.")
    request = request.model_copy(update={"base_url": flags.base_url or request.base_url})
    settings = settings.model_copy(update={"max_cost": flags.max_cost or current_cap(run)})
    return _play(request, open_level(request), settings, watcher, run, flags.max_tokens)


@contextmanager
def open_play(order: PlayOptions, settings: Settings, watcher: Watcher | None = None) -> Iterator[RecordedEpisode]:
    """An episode for an outside driver, whose name is `order.player`. Leaving before its end gives it up."""
    request = _request(order, settings)
    if order.player is None or order.player in set(PlayerName):
        raise UsageError(f"An outside driver needs a name of its own, and not one of {', '.join(PlayerName)}.")
    assignment = open_level(request)
    with (
        Episode(assignment, request) as episode,
        _reported(start_run(settings.runs, KIND, assignment.id, request, watcher)) as writer,
    ):
        recorded = RecordedEpisode(writer, request, episode)
        recorded.begin()
        yield recorded
        if not recorded.ending:
            recorded.give_up()


def replay(run: Run) -> Replayed:
    """Plays the recorded actions in a fresh engine. It needs no model, and writes nothing."""
    request = PlayRequest.read(run)
    with Episode(open_level(request), request, request.player) as episode:
        try:
            for _ in reenact(run, episode):
                pass
        except DivergedError as error:
            return Replayed(episode.decisions, str(error), None)
        score = episode_score(run, request, episode) if episode.ending else None
        recorded = run.scores()[-1].value if run.scores() else None
        if recorded is None or (score and score.value == recorded):
            return Replayed(episode.decisions, None, score)
        earned = f"scores {score.value:g}" if score else "does not reach an ending"
        return Replayed(episode.decisions, f"The replay {earned}, and the record's score is {recorded:g}.", score)


def write_video(run: Run, path: Path) -> Path:
    """Films a replay, as `.webm` or `.mp4`."""
    from playproof.play.video import CLOSING_SECONDS, SIZE, film

    request = PlayRequest.read(run)
    with (
        film(path) as camera,
        Episode(open_level(request), request, request.player, view_size=SIZE, on_frame=camera.follow) as episode,
    ):
        for decided in reenact(run, episode):
            camera.announce(episode, f"{decided.step.number}  {decided.step.action}")
        camera.announce(episode, episode.detail, CLOSING_SECONDS)
    return path


def _play(
    request: PlayRequest,
    assignment: Assignment,
    settings: Settings,
    watcher: Watcher | None,
    run: Run | None = None,
    max_tokens: int | None = None,
) -> PlayResult:
    with (
        open_player_factory(
            request, settings.max_cost, settings.timeout, watcher.doing if watcher else None, max_tokens
        ) as seat,
        Episode(assignment, request, request.player) as episode,
        _reported(
            reopen_run(run, watcher) if run else start_run(settings.runs, KIND, assignment.id, request, watcher)
        ) as writer,
    ):
        if settings.max_cost:
            writer.log(CapSet(dollars=settings.max_cost))
        recorded = RecordedEpisode(writer, request, episode)
        player = seat.player(episode, writer)
        recorded.begin(player)
        recorded.play(player)
    return PlayResult.read(writer.run, writer.path / REPORT)


@contextmanager
def _reported(writing: AbstractContextManager[RunWriter]) -> Iterator[RunWriter]:
    run = None
    try:
        with writing as writer:
            run = writer.run
            yield writer
    finally:
        if run:
            write_report(run)


def _require_player(order: PlayOptions, settings: Settings) -> None:
    scripted = [name for name in PlayerName if name is not PlayerName.MODEL]
    if order.player in (None, PlayerName.MODEL):
        if not settings.model:
            raise UsageError(f"Say who plays: --model PROVIDER/NAME, or --player {'|'.join(scripted)}.")
    elif order.player not in scripted:
        raise UsageError(f"There is no player '{order.player}'. {suggest(str(order.player), scripted)}")


def _request(order: PlayOptions, settings: Settings) -> PlayRequest:
    values = asdict(order) | {
        "player": order.player or PlayerName.MODEL,
        "wad": order.wad.expanduser().resolve() if order.wad else None,
        "observation": str(Profile.read(order.observation)),
        "mission": source_of(order.level) if is_mission(order.level) else None,
        "seed": settings.seed,
        "label": settings.label,
    }
    if values["player"] == PlayerName.MODEL:
        sampling = Sampling.of(settings)
        values |= {"model": settings.model, "base_url": settings.base_url, "sampling": sampling}
    return validate(values, PlayRequest, "The episode")
