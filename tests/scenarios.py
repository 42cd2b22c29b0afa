"""Plays many short scenarios in one browser. Their lines are parted by semicolons."""

from playproof.browser.game import locate_game
from playproof.config.settings import Settings
from playproof.scenario.playback import PlaybackRequest
from playproof.scenario.runner import GameRunner
from playproof.suites.scenarios import game_setup, read_text_scenario


def venue(folder, game):
    return game_setup(locate_game(str(game)), Settings(cache=folder / "cache"))


def play(folder, game, texts):
    requests = [PlaybackRequest(read_text_scenario(text.replace("; ", "\n")), picture=False) for text in texts]
    with GameRunner(venue(folder, game), 1) as runner:
        return dict(zip(texts, runner.play(requests), strict=True))


def wrong_verdicts(folder, game, cases):
    """What was said of each scenario whose verdict is not the one in `cases`."""
    return {text: each.detail for text, each in play(folder, game, cases).items() if each.holds is not cases[text]}
