"""Old names."""

from playproof.scenario.runner import GameRunner as Pool
from playproof.scenario.runner import play_all

__all__ = ["Pool", "play_all"]
