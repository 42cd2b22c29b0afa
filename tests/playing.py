"""Plays real episodes for tests, by the commands that a player would write."""

import re
from contextlib import contextmanager
from pathlib import Path

from playproof.play.catalogue import open_level
from playproof.play.commands import read_action
from playproof.play.episode import Episode
from playproof.play.observation.features import Profile
from playproof.play.request import EpisodeSetup

DEPOT = Path(__file__).parent / "play/depot.toml"


class Table:
    def __init__(self, episode):
        self.episode, self.game = episode, episode.game

    @property
    def text(self):
        return self.episode.observe()

    def line(self, words):
        """The first listed line that has the words."""
        found = re.search(rf"^ [twp]\d+ .*{words}.*", self.text, re.MULTILINE)
        assert found, f"no line has '{words}' in:\n{self.text}"
        return found[0].strip()

    def do(self, command):
        """Words in braces stand for the id of the line that has them."""
        written = re.sub(r"\{(.+?)\}", lambda words: self.line(words[1]).split()[0], command)
        return self.episode.step(read_action(written, Profile.read("2i")))


@contextmanager
def playing(level=DEPOT, **given):
    setup = EpisodeSetup(level=str(level), **{"monsters": False, "decisions": 99, **given})
    with Episode(open_level(setup), setup, view_size=(160, 120)) as episode:
        yield Table(episode)
