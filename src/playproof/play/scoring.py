"""Scores an episode, under its era and as its entrant."""

from pydantic import JsonValue

from playproof.models.chat import Reply, effort_mark
from playproof.models.recording import ModelReplied
from playproof.models.spending import Spending
from playproof.play.assignment import ObjectiveState
from playproof.play.episode import Episode
from playproof.play.request import PlayerName, PlayRequest
from playproof.runs.folder import Run
from playproof.runs.records import Conditions, Score, Spent

METRIC = "mission"
# Raise this with any change to the walker, the actions or the rules that can alter a score: it starts a new era.
HARNESS_VERSION = 1
# Raise this with any change to the observation's wording, the prompt or a scripted player: it makes a new entrant.
PLAYER_VERSION = 2


def episode_score(run: Run, request: PlayRequest, episode: Episode) -> Score:
    replies = [event.reply for event in run.events(ModelReplied)]
    spending = Spending.of(replies)
    last = run.last_entry()
    return Score(
        metric=METRIC,
        value=episode.score(),
        value_max=episode.score(),
        era=_era(request, episode),
        entrant=_entrant(request, episode, replies),
        seed=request.seed,
        case=episode.assignment.id,
        parts={
            objective.id: float(objective.progress is ObjectiveState.DONE) for objective in episode.status.objectives
        },
        spent=Spent(cost=spending.cost, seconds=last.seconds if last else 0.0, tokens=spending.tokens),
    )


def _era(request: PlayRequest, episode: Episode) -> Conditions:
    level = episode.assignment.facts()
    facts: dict[str, JsonValue] = {
        **level,
        "harness_version": HARNESS_VERSION,
        "difficulty": request.difficulty,
        "monsters": request.monsters,
        "decisions": request.decisions,
    }
    marks = [
        f"season {level['season']}" if level.get("season") else str(level.get("maps") or episode.assignment.id),
        request.difficulty,
        None if request.monsters else "no monsters",
        f"{request.decisions} decisions" if request.decisions else None,
    ]
    return Conditions(name=", ".join(filter(None, marks)), facts=facts)


def _entrant(request: PlayRequest, episode: Episode, replies: list[Reply]) -> Conditions:
    facts: dict[str, JsonValue] = {
        "player": request.player,
        "player_version": PLAYER_VERSION,
        "observation": str(episode.profile),
        "label": request.label,
    }
    name, marks = request.player, [request.label, str(episode.profile)]
    if request.player == PlayerName.MODEL:
        name = " + ".join(sorted({reply.served_model for reply in replies})) or str(request.model)
        sampling = request.sampling.facts(replies)
        facts |= {"model": name, "sampling": sampling, "tools": request.tools}
        marks += [None if request.tools else "no tools", effort_mark(sampling)]
    return Conditions(name=f"{name} ({', '.join(filter(None, marks))})", facts=facts)
