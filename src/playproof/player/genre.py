"""Guesses what kind of game a page is from the code that it loaded, so that even a dead one gets the right suite."""

import re
from dataclasses import dataclass

# Any game with blocks in it has these, so they count only beside another sign, or in a first-person game.
BLOCK_SIGNS = {
    "blocks": r"minecraft|我的世界|voxel|\bblocks?\.(?:push|length|js)",
    "ways to edit blocks": r"(?:place|break|remove|destroy|set|add)[_ -]?(?:a )?(?:block|voxel)s?\b",
}
WORLD_SIGNS = {
    "the name Minecraft": r"minecraft|我的世界|<title>[^<]*(?:voxel|craft)",
    "voxels": r"(?:place|break|remove|destroy|set|add)[_ -]?(?:a )?voxel",
    "a hotbar": r"hotbar",
    "chunks": r"chunk[_ ]?(?:size|width|mesh|[xz]\b)",
    "kinds of block": r"\bdirt\b|_dirt|dirt_",
}
FALLING_PIECES = (
    r"tetris|tetr[io]mino",
    r"(?:hard|soft)[_ -]?drop|drop[_ ]?(?:interval|counter|timer?)",
    r"(?:clear|check|remove)[_ ]?(?:full[_ ]?|completed?[_ ]?)?(?:lines|rows)|(?:lines|rows)[_ ]?cleared",
    r"(?:next|current|rotate)[_ -]?piece",
)
SHOOTING = r"ammo|enem(?:y|ies)|bullet|weapon|shoot|\bguns?\b|score"
THREE_DIMENSIONS = r"webgl|webgpu|navigator\.gpu|\bthree(?:/|\.[a-z])|babylon|perspective|pointerlock"
# Their own code speaks of WebGL, pointer lock, crosshairs and chunks, whatever the game does.
FLAT_ENGINES = r"\bphaser\.(?:game|io)\b|\bpixi\.?js\b|\bp5\.prototype|p5js\.org|kaplay|kaboomjs|createjs|\bgdjs\."
SOLID_ENGINES = r"perspectivecamera|babylon"


@dataclass(frozen=True)
class Genre:
    """What a game's code shows of its kind. Suites recognise their games by it."""

    voxel_signs: tuple[str, ...]
    three_dimensional: bool
    uses_lock: bool
    is_voxel: bool


def read_genre(source: str, *, has_camera: bool = False) -> Genre:
    """`has_camera` is whether the first screen is drawn through a 3D camera."""
    source = source.lower()
    flat_engine = re.search(FLAT_ENGINES, source) and not re.search(SOLID_ENGINES, source)
    solid = has_camera or (not flat_engine and re.search(THREE_DIMENSIONS, source) is not None)
    uses_lock = "pointerlock" in source
    # Emscripten's runtime asks for the lock, and has a crosshair among its cursors, in every game that it builds.
    first_person = uses_lock and "emscripten" not in source
    of_blocks, of_world = _found(BLOCK_SIGNS, source), _found(WORLD_SIGNS, source)
    # Minified code has lost its words. Among first-person games, those with nothing to shoot are block games.
    if first_person and "crosshair" in source and "requestpointerlock" in source and not re.search(SHOOTING, source):
        of_world += ("a crosshair", "no weapons")
    signs = of_world + of_blocks
    is_puzzle = sum(re.search(pattern, source) is not None for pattern in FALLING_PIECES) >= 2
    is_world = len(signs) >= 2 and (first_person or bool(of_world))
    return Genre(signs, solid, uses_lock, is_voxel=solid and is_world and not is_puzzle)


def _found(signs: dict[str, str], source: str) -> tuple[str, ...]:
    return tuple(name for name, pattern in signs.items() if re.search(pattern, source))
