"""Old names."""

from playproof.browser.limits import LIMITS
from playproof.scenario.playback import GameSetup, Playback, PlaybackRequest
from playproof.suites.scenarios import read_text_scenario
from playproof.suites.table import ALL_CHECK_IDS as CHECK_NAMES

__all__ = ["CHECK_NAMES", "LIMITS", "GameSetup", "Playback", "PlaybackRequest", "read_text_scenario"]
