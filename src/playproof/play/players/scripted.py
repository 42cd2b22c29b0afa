"""The players that need no model and no person."""

from playproof.play.commands import offered
from playproof.play.doom.reference.player import ReferencePlayer
from playproof.play.episode import Episode
from playproof.play.player import Player
from playproof.play.players.baselines import RandomPlayer, RushPlayer
from playproof.play.players.explorer import Explorer
from playproof.play.request import PlayerName

READERS: dict[str, type[Explorer | RandomPlayer]] = {
    PlayerName.EXPLORER: Explorer,
    PlayerName.RUSH: RushPlayer,
    PlayerName.RANDOM: RandomPlayer,
}


def scripted(name: str, episode: Episode) -> Player:
    """Only `reference` is given the game. The others know the commands on offer, and then read the text."""
    if name == PlayerName.REFERENCE:
        return ReferencePlayer(episode.game, lambda: episode.status)
    return READERS[name](set(offered(episode.profile)), episode.seed)
