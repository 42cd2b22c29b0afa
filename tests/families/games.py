"""Games to hold to the trials of an instance."""

from pathlib import Path

from playproof.browser.game import locate_game
from playproof.config.settings import Settings
from playproof.families.family import read_family
from playproof.families.reference import write_reference
from playproof.families.scoring import play_trials
from playproof.scenario.runner import GameRunner
from playproof.suites.scenarios import game_setup

WALK = read_family(Path(__file__).with_name("walk"))


def broken_rules(instance, game, only=None, browsers=1):
    """Each rule that does not hold, with the reason."""
    with GameRunner(game_setup(locate_game(str(game)), Settings(), suite="basic"), browsers) as runner:
        played = play_trials(instance, runner, only)
    return {rule: each.detail for rule, trials in played.items() for _, each in trials if not each.holds}


def write_still_page(instance, folder):
    """A page that draws the first level rightly, shows every counter and message, and never changes."""
    script = write_reference(instance, folder) / "game.js"
    words = " ".join(instance.layout.messages)
    still = f"requestAnimationFrame = () => {{}}; document.body.append({words!r});"
    script.write_text(still + script.read_text(encoding="utf-8"), encoding="utf-8")
    return folder
