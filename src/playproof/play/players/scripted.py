"""The players that need no model and no person."""

from playproof.play.commands import offered
from playproof.play.episode import Episode
from playproof.play.player import Player
from playproof.play.players.baselines import Random, Rush
from playproof.play.players.explorer import Explorer
from playproof.play.players.reference import Reference
from playproof.play.request import PlayerName

READERS: dict[str, type[Explorer | Random]] = {
    PlayerName.EXPLORER: Explorer,
    PlayerName.RUSH: Rush,
    PlayerName.RANDOM: Random,
}


def scripted(name: str, episode: Episode) -> Player:
    """Only `reference` is given the game. The others know the commands on offer, and then read the text."""
    if name == PlayerName.REFERENCE:
        return Reference(episode.game, lambda: episode.standing)
    return READERS[name](set(offered(episode.profile)), episode.seed)
