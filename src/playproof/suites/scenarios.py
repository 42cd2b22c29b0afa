"""What scenarios need from the suites: the way into play for `start`, and the checks for `expect check`."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from playproof.scenario.parser import parse_scenario
from playproof.scenario.playback import GameSetup
from playproof.scenario.steps import Scenario
from playproof.suites.opening import open_game
from playproof.suites.table import ALL_CHECK_IDS

game_setup = partial(GameSetup, open_game=open_game)


def read_text_scenario(text: str, name: str = "scenario", pictures: Mapping[str, bytes] | None = None) -> Scenario:
    """For a scenario that is no file, such as one that a model wrote."""
    scenario = parse_scenario(text, name, "The scenario", ALL_CHECK_IDS, captions=pictures or ())
    return replace(scenario, pictures=pictures or {})
