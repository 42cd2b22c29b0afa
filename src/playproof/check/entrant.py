"""Names the entrant of a game that was made elsewhere."""

import hashlib
import os
from pathlib import Path

from playproof.runs.records import Conditions


def game_entrant(label: str | None, subject: str, place: str | None) -> Conditions:
    """A label says outright which games are one entrant. Without one, a game is known by where it lies."""
    if label or not place:
        return Conditions(name=label or subject, facts={"label": label or subject})
    return Conditions(name=subject, facts={"label": subject, "place": place})


def place_of(game: str) -> str | None:
    """A hash of a game's whole path, since facts are published. None for a URL, which is its own subject."""
    if "://" in game:
        return None
    path = Path(game).expanduser().resolve()
    return hashlib.sha256(os.fsencode(path.parent if path.stem.lower() == "index" else path)).hexdigest()[:12]
