"""Plays an episode with a scripted player, and keeps no run."""

from playproof.play.assignment import Assignment
from playproof.play.episode import Episode
from playproof.play.player import Turn
from playproof.play.players.scripted import scripted
from playproof.play.request import EpisodeSetup

SMALLEST_VIEW = (160, 120)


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
