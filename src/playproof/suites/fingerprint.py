"""A short name for the world round the spawn point, which changes when one block does."""

import hashlib

from playproof.player.terrain import HEADINGS, SURVEY_PITCH
from playproof.suites.suite import CheckContext

# Clouds, water and creatures are somewhere else after this long.
APART_FRAMES = 20


def fingerprint(context: CheckContext) -> str | None:
    """Hashes the vertices and places of all that stands still, in a look all round. Take it before any walk."""
    player = context.player
    _ = context.at_rest  # Reading it waits for the player to land.
    if not player.tab.view.pose:
        return None
    solids: set[str] = set()
    for heading in HEADINGS:
        player.face(heading, SURVEY_PITCH)
        first = player.tab.view.geometry()
        player.tab.clock.step(APART_FRAMES)
        solids |= first & player.tab.view.geometry()
    return hashlib.sha256("\n".join(sorted(solids)).encode()).hexdigest()[:12] if solids else None
