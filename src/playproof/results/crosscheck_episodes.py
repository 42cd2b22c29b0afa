"""Checks that an episode's score agrees with its header and its log, and that a model's actions are its replies."""

from collections.abc import Iterator
from typing import cast

from playproof.models.chat import Model, Stop
from playproof.models.recording import ModelReplied, ModelRequested
from playproof.play.actions import Malformed
from playproof.play.doom.missions.library import shipped
from playproof.play.doom.missions.scoring import MISSIONS_VERSION
from playproof.play.events import Decided, Ended, EpisodeBegan
from playproof.play.observation.features import Profile
from playproof.play.player import Turn
from playproof.play.players.model import ModelPlayer
from playproof.play.request import PlayerName, PlayRequest
from playproof.results.leaderboard.admission import differences
from playproof.runs.folder import Run
from playproof.runs.records import Score


def episode_disagreements(run: Run, score: Score) -> Iterator[str]:
    request = PlayRequest.read(run)
    asked = request.model_dump(mode="json", include={"observation", "tools", "difficulty", "monsters", "decisions"})
    yield from differences(score.entrant.facts | score.era.facts, asked, "its header")
    logged: dict[str, object] = {"out_of": 100, "case": next((it.level for it in run.events(EpisodeBegan)), None)}
    # The last score is that of the replay, which a rescore may have changed.
    if score != run.scores()[-1]:
        logged["value"] = next((ended.score for ended in run.events(Ended)), None)
    yield from differences(dict(score), logged, "its log")
    if isinstance(score.era.facts.get("season"), int) and not _is_of_season(request, score):
        yield f"it was not played on the season's own {score.case}"
    if request.player == PlayerName.MODEL:
        yield from _against_replies(run, request, score)


def _is_of_season(request: PlayRequest, score: Score) -> bool:
    facts = score.era.facts
    source = next((it for it in shipped() if (it.id, it.season) == (score.case, facts["season"])), None)
    if not source or request.level.lower() != source.id:
        return False
    if not request.mission or facts.get("missions_version") != MISSIONS_VERSION:
        return True
    return request.mission.mission() == source.mission()


def _against_replies(run: Run, request: PlayRequest, score: Score) -> Iterator[str]:
    replies, decisions = [event.reply for event in run.events(ModelReplied)], run.events(Decided)
    answers = [reply for reply in replies if reply.stop is not Stop.REFUSED]
    if len(answers) < len(decisions) or len(run.events(ModelRequested)) < len(replies):
        yield f"its log holds {len(decisions)} decisions, and not a request to a model and a reply for each"
        return
    served = " + ".join(sorted({reply.served_model for reply in replies})) or request.model
    found = {"model": served, "sampling": request.sampling.facts(replies)}
    yield from differences({name: score.entrant.facts.get(name) for name in found}, found, "its log")
    # There is a reply for every decision, so the player never asks its model.
    profile = Profile.read(request.observation)
    player = ModelPlayer(cast("Model", None), profile, request.sampling, tools=request.tools, earlier=answers)
    for step, text in ((decided.step, decided.text) for decided in decisions):
        action = player.decide(Turn(step.number, text)).action
        if action != step.action and not isinstance(step.action, Malformed):
            yield f"its decision {step.number} is '{step.action}', and the model's reply was not"
            return
