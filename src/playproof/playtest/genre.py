"""Guesses what kind of game a page is from the code that it loaded, so that even a dead one gets the right suite."""

import re
from dataclasses import dataclass

VOXEL_SIGNS = {
    "the name Minecraft": r"minecraft|我的世界|<title>[^<]*(?:voxel|craft)",
    "blocks": r"minecraft|我的世界|voxel|\bblocks?\.(?:push|length|js)",
    "a hotbar": r"hotbar",
    "ways to edit blocks": r"(?:place|break|remove|destroy|set|add)[_ -]?(?:a )?(?:block|voxel)s?\b",
    "chunks": r"chunk[_ ]?(?:size|width|mesh|[xz]\b)",
    "kinds of block": r"\bdirt\b|_dirt|dirt_",
}
SHOOTING = r"ammo|enem(?:y|ies)|bullet|weapon|shoot|\bguns?\b|score"
THREE_DIMENSIONS = r"webgl|webgpu|navigator\.gpu|\bthree\b[./]|babylon|perspective|pointerlock"


@dataclass(frozen=True)
class Genre:
    voxel_signs: tuple[str, ...]
    three_dimensional: bool
    uses_lock: bool

    @property
    def is_voxel(self) -> bool:
        return self.three_dimensional and len(self.voxel_signs) >= 2


def read_genre(source: str) -> Genre:
    source = source.lower()
    signs = tuple(name for name, pattern in VOXEL_SIGNS.items() if re.search(pattern, source))
    # Minified code has lost its words. Among first-person games, those with nothing to shoot are block games.
    if "crosshair" in source and "requestpointerlock" in source and not re.search(SHOOTING, source):
        signs += ("a crosshair", "no weapons")
    return Genre(signs, re.search(THREE_DIMENSIONS, source) is not None, "pointerlock" in source)
