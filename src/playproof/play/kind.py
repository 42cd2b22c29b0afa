"""The episode as a kind of run: plays one, takes one up again, or replays one."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from playproof.config.datafiles import suggest, validate
from playproof.config.settings import Settings
from playproof.errors import UsageError
from playproof.lifecycle.kind import RunKind
from playproof.lifecycle.models import RunModels
from playproof.lifecycle.replaying import CannotReplayError, NewScore, add_score
from playproof.models.chat import Sampling
from playproof.models.client import Client
from playproof.models.recording import ModelReplied, RecordedModel
from playproof.pages.page import REPORT
from playproof.play import export, report
from playproof.play.assignment import Assignment, Difficulty
from playproof.play.catalogue import open_level
from playproof.play.cost_cap import current_cap
from playproof.play.doom.engine.definitions import NoEngineError, engine_folder
from playproof.play.doom.missions.library import is_mission, source_of
from playproof.play.episode import Episode
from playproof.play.events import CapSet, Decided
from playproof.play.generated.assignment import GENERATOR_VERSION
from playproof.play.observation.features import DEFAULT_PROFILE, Profile
from playproof.play.player import Player
from playproof.play.players.human import HumanPlayer
from playproof.play.players.model import CHANNEL, ModelPlayer
from playproof.play.players.scripted import scripted
from playproof.play.recording import DivergedError, RecordedEpisode, reenact
from playproof.play.request import KIND, PlayerName, PlayRequest
from playproof.play.result import PlayResult
from playproof.play.scoring import episode_score
from playproof.play.summary import summary
from playproof.runs.folder import Run
from playproof.runs.records import RunStatus, Score
from playproof.runs.writer import RunWriter, Watcher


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
    """What came of playing an episode's recorded actions again."""

    decisions: int
    difference: str | None
    """How the replay first departed from the record, if it did."""
    score: Score | None
    """What the replay earns in today's era. None if the episode is unfinished, or its states differ."""


def play_request(options: PlayOptions, settings: Settings) -> PlayRequest:
    """Refuses bad options, without starting the engine."""
    _require_player(options, settings)
    request = _request(options, settings)
    open_level(request)
    return request


def start_play(options: PlayOptions, settings: Settings, watcher: Watcher | None = None) -> PlayResult:
    request = _request(options, settings)
    assignment = open_level(request)
    _require_player(options, settings)
    return _play(request, assignment, settings, watcher)


def resume_play(run: Run, flags: Settings, settings: Settings, watcher: Watcher | None = None) -> PlayResult:
    """The episode keeps the settings that it began with, but for the cap, address and longest reply in `flags`."""
    request = PlayRequest.read(run)
    if flags.minutes or flags.max_turns:
        raise UsageError(f"{run.id} is an episode, whose decisions are fixed when it begins. Only --max-cost changes.")
    if run.ending().status is RunStatus.FINISHED and run.scores():
        return PlayResult.read(run, PLAY.write_report(run))
    if request.player not in set(PlayerName):
        raise UsageError(f"{run.id} was played by {request.player}, which Playproof cannot start. Play it afresh.")
    request = request.model_copy(update={"base_url": flags.base_url or request.base_url})
    settings = settings.model_copy(update={"max_cost": flags.max_cost or current_cap(run)})
    return _play(request, open_level(request), settings, watcher, run, flags.max_tokens)


@contextmanager
def open_play(options: PlayOptions, settings: Settings) -> Iterator[RecordedEpisode]:
    """An episode for an outside driver, whose name is `options.player`. Leaving before its end gives it up."""
    request = _request(options, settings)
    if options.player is None or options.player in set(PlayerName):
        raise UsageError(f"An outside driver needs a name of its own, and not one of {', '.join(PlayerName)}.")
    assignment = open_level(request)
    with Episode(assignment, request) as episode, PLAY.open_run(assignment.id, request, settings, None) as writer:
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
    with RunModels(settings, watcher, max_tokens) as models:
        client = models.open(request.model, request.base_url) if request.model else None
        if client and not client.sees and Profile.read(request.observation).picture:
            raise UsageError(f"{request.model} cannot see pictures. Leave +picture out of --observation.")
        if settings.max_cost:
            models.require_prices("--decisions")
        with (
            Episode(assignment, request, request.player) as episode,
            PLAY.open_run(assignment.id, request, settings, watcher, run) as writer,
        ):
            if settings.max_cost:
                writer.log(CapSet(dollars=settings.max_cost))
            recorded = RecordedEpisode(writer, request, episode)
            player = _make_player(request, client, episode, writer)
            recorded.begin(player)
            recorded.play(player, settings.max_cost)
    return PlayResult.read(writer.run, writer.path / REPORT)


def _make_player(request: PlayRequest, client: Client | None, episode: Episode, writer: RunWriter) -> Player:
    """In a resumed run, a model or a person first repeats what the log holds, without being asked."""
    if client:
        model, profile = RecordedModel(client, writer, CHANNEL), episode.profile
        earlier = [event.reply for event in writer.recall_all(ModelReplied)]
        return ModelPlayer(model, profile, request.sampling, request.tools, earlier, writer.doing)
    if request.player == PlayerName.HUMAN:
        return HumanPlayer(episode.profile, [decided.step.action for decided in writer.run.events(Decided)])
    return scripted(request.player, episode)


def _require_player(options: PlayOptions, settings: Settings) -> None:
    scripted = [name for name in PlayerName if name is not PlayerName.MODEL]
    if options.player in (None, PlayerName.MODEL):
        if not settings.model:
            raise UsageError(f"Say who plays: --model PROVIDER/NAME, or --player {'|'.join(scripted)}.")
    elif options.player not in scripted:
        raise UsageError(f"There is no player '{options.player}'. {suggest(str(options.player), scripted)}")


def _request(options: PlayOptions, settings: Settings) -> PlayRequest:
    mission = source_of(options.level) if is_mission(options.level) else None
    values = asdict(options) | {
        "player": options.player or PlayerName.MODEL,
        "wad": options.wad.expanduser().resolve() if options.wad else None,
        "observation": str(Profile.read(options.observation).suited(generated=bool(mission and mission.generated))),
        "mission": mission,
        "seed": settings.seed,
        "label": settings.label,
    }
    if values["player"] == PlayerName.MODEL:
        values |= {"model": settings.model, "base_url": settings.base_url, "sampling": Sampling.of(settings)}
    return validate(values, PlayRequest, "The episode")


def _verify(run: Run, settings: Settings, allow_hosts: Sequence[str]) -> list[str]:
    _require_level(run)
    difference = replay(run).difference
    return [difference] if difference else []


def _rescore(run: Run, settings: Settings) -> NewScore:
    _require_level(run)
    replayed, old = replay(run), run.scores()[-1]
    if not replayed.score:
        raise CannotReplayError(
            f"Its actions no longer lead where they did, so it must be played afresh. {replayed.difference}"
        )
    if (replayed.score.era.id, replayed.score.value) != (old.era.id, old.value):
        add_score(run, replayed.score.model_copy(update={"entrant": old.entrant, "spent": old.spent}))
    return NewScore(replayed.score.value)


def _require_level(run: Run) -> None:
    """An episode cannot be replayed where there is no engine, or if its mission or WAD can no longer be had."""
    try:
        engine_folder()
    except NoEngineError as error:
        raise CannotReplayError(str(error)) from None
    request, facts = PlayRequest.read(run), run.scores()[-1].era.facts
    if (drawn_by := facts.get("generator_version", GENERATOR_VERSION)) != GENERATOR_VERSION:
        raise CannotReplayError(
            f"Version {drawn_by} of the generator drew its mission, and version {GENERATOR_VERSION} draws another from "
            "that seed. Replay it with the Playproof that played it, or play it afresh."
        )
    if request.mission or not (request.wad or "mission" in facts):
        return
    if (file := request.wad or Path(request.level)).is_file():
        digest = hashlib.sha256(file.read_bytes()).hexdigest()[:16] if request.wad else source_of(request.level).digest
        if digest == facts.get("wad" if request.wad else "mission"):
            return
    place = f"at {file}" if file.is_absolute() else "in the current folder"
    raise CannotReplayError(f"It was played on {file.name}, which the run does not hold. Put that very file {place}.")


PLAY: RunKind[PlayOptions, PlayResult] = RunKind(
    KIND,
    start=start_play,
    summary=summary,
    page=report.page,
    resume=resume_play,
    verify=_verify,
    rescore=_rescore,
    # An episode only replays its level, and shows nobody the file.
    reused_settings=lambda run: run.header.settings | {"level": None},
    trajectory=export.trajectory,
    needed_files=export.needed_files,
)
