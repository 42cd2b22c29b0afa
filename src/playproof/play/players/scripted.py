"""The players that need no model and no person, and play by them that keeps no run."""

from playproof.play.assignment import Assignment
from playproof.play.commands import offered
from playproof.play.doom.reference.player import ReferencePlayer
from playproof.play.episode import Episode
from playproof.play.player import Player, Turn
from playproof.play.players.baselines import RandomPlayer, RushPlayer
from playproof.play.players.explorer import Explorer
from playproof.play.request import EpisodeSetup, PlayerName

READERS: dict[str, type[Explorer | RandomPlayer]] = {
    PlayerName.EXPLORER: Explorer,
    PlayerName.RUSH: RushPlayer,
    PlayerName.RANDOM: RandomPlayer,
}
SMALLEST_VIEW = (160, 120)


def scripted(name: str, episode: Episode) -> Player:
    """Only `reference` is given the game. The others know the commands on offer, and then read the text."""
    if name == PlayerName.REFERENCE:
        return ReferencePlayer(episode.game, lambda: episode.status)
    return READERS[name](set(offered(episode.profile)), episode.seed)


def rehearse(assignment: Assignment, setup: EpisodeSetup, name: str) -> Episode:
    """The episode as it ended, with its engine closed."""
    with Episode(assignment, setup, name, view_size=SMALLEST_VIEW) as episode:
        player = scripted(name, episode)
        while not episode.ending:
            if decision := player.decide(Turn(episode.decisions + 1, episode.observe())):
                episode.step(decision.action)
            else:
                episode.give_up()
    return episode
