"""Games to hold to the trials of an instance."""

from pathlib import Path

from playproof.config.settings import Settings
from playproof.families import self_test
from playproof.families.family import read_family
from playproof.families.reference import write_reference

WALK_FOLDER = Path(__file__).with_name("walk")
WALK = read_family(WALK_FOLDER)


def broken_rules(instance, game, only=None, browsers=1):
    """Each rule that does not hold, with the reason."""
    return self_test.broken_rules(instance, game, Settings(), only, browsers)


def write_still_page(instance, folder):
    """A page that draws the first level rightly, shows every counter and message, and never changes."""
    script = write_reference(instance, folder) / "game.js"
    words = " ".join(instance.layout.messages)
    still = f"requestAnimationFrame = () => {{}}; document.body.append({words!r});"
    script.write_text(still + script.read_text(encoding="utf-8"), encoding="utf-8")
    return folder
