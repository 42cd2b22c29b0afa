"""The players that need no model and no person, and play by them that keeps no run."""

from playproof.play.assignment import Assignment
from playproof.play.commands import offered
from playproof.play.doom.reference.player import ReferencePlayer
from playproof.play.episode import Episode
from playproof.play.generated.assignment import GeneratedAssignment
from playproof.play.generated.proof import MissionProof
from playproof.play.player import Decision, Player, Turn
from playproof.play.players.baselines import RandomPlayer, RushPlayer
from playproof.play.players.explorer import Explorer
from playproof.play.players.keyword import KeywordPlayer, SiteRushPlayer
from playproof.play.request import EpisodeSetup, PlayerName

READERS: dict[str, type[Explorer | RandomPlayer]] = {
    PlayerName.EXPLORER: Explorer,
    # Where the text says what to do, the explorer is already the best player that only matches words.
    PlayerName.KEYWORD: Explorer,
    PlayerName.RUSH: RushPlayer,
    PlayerName.RANDOM: RandomPlayer,
}
GENERATED_READERS: dict[str, type[SiteRushPlayer | RandomPlayer]] = {
    PlayerName.EXPLORER: KeywordPlayer,
    PlayerName.KEYWORD: KeywordPlayer,
    PlayerName.RUSH: SiteRushPlayer,
    PlayerName.RANDOM: RandomPlayer,
}
SMALLEST_VIEW = (160, 120)


class ProofPlayer:
    """The reference player of a generated mission, which takes the steps of its proof."""

    def __init__(self, proof: MissionProof) -> None:
        self._steps = iter(proof.steps)

    def decide(self, turn: Turn) -> Decision | None:
        step = next(self._steps, None)
        return Decision(step.action, step.subject) if step else None


def scripted(name: str, episode: Episode) -> Player:
    """Only `reference` is given the game. The others know the commands on offer, and then read the text."""
    if name == PlayerName.REFERENCE:
        if isinstance(episode.assignment, GeneratedAssignment):
            return ProofPlayer(episode.assignment.proof)
        return ReferencePlayer(episode.game, lambda: episode.status)
    readers = GENERATED_READERS if episode.profile.generated else READERS
    return readers[name](set(offered(episode.profile)), episode.seed)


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
