"""Makes the player that an episode asks for."""

from playproof.models.chat import Model
from playproof.models.client import Client
from playproof.models.recording import ModelReplied, RecordedModel
from playproof.models.spending import Spending
from playproof.play.cost_cap import CappedModel, current_cap
from playproof.play.episode import Episode
from playproof.play.events import Decided
from playproof.play.player import Player
from playproof.play.players.human import HumanPlayer
from playproof.play.players.model import CHANNEL, ModelPlayer
from playproof.play.players.scripted import scripted
from playproof.play.request import PlayerName, PlayRequest
from playproof.runs.writer import RunWriter


def make_player(request: PlayRequest, client: Client | None, episode: Episode, writer: RunWriter) -> Player:
    """In a resumed run, a model or a person first repeats what the log holds, without being asked."""
    if client:
        earlier = [event.reply for event in writer.run.events(ModelReplied)]
        model: Model = RecordedModel(client, writer, CHANNEL)
        if cap := current_cap(writer.run):
            model = CappedModel(model, cap, Spending.of_runs(writer.run))
        sampling, tools = request.sampling, request.tools
        return ModelPlayer(model, episode.profile, sampling, tools=tools, earlier=earlier, progress=writer.doing)
    if request.player == PlayerName.HUMAN:
        return HumanPlayer(episode.profile, [decided.step.action for decided in writer.run.events(Decided)])
    return scripted(request.player, episode)
