"""The reference game: a small voxel game of our own, with named faults that can be switched on."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from importlib.resources import files
from pathlib import Path

from playproof.errors import UsageError


@dataclass(frozen=True)
class Fault:
    """A bug that can be switched on in the reference game."""

    trips: str
    """The id of the check or advisory that must catch it, or `fingerprint`."""
    description: str
    spoils: tuple[str, ...] = ()
    """Other checks whose feature it takes with it, so that a player would fail them too."""
    omits: str | None = None
    """A file that is left out of the game."""


FAULTS: Mapping[str, Fault] = {
    "missing_script": Fault("loads", "A module that the page imports is not there.", omits="terrain.js"),
    "dead_start": Fault("starts", "The Play button does nothing."),
    "invisible_world": Fault(
        "renders", "The land and sea are never drawn, though the sky and the HUD are.", spoils=("break", "place")
    ),
    "throws_in_play": Fault("no_errors", "An exception is thrown half a second into play, and the game goes on."),
    "no_hud": Fault("hud", "There is no crosshair and no hotbar. The block in hand still shows the selection."),
    "falls_through_floor": Fault(
        "ground",
        "The player sinks through the ground and is put back at the spawn point, over and over.",
        spoils=("renders", "walk", "jump", "break", "place", "resume"),
    ),
    "camera_stuck_down": Fault(
        "look",
        "In real play the camera points at the player's feet, while the test hook turns it as it should.",
        spoils=("place", "resume"),
    ),
    "inverted_look": Fault("look", "Moving the mouse up looks down."),
    "swapped_strafe": Fault("walk", "A moves right and D moves left."),
    "walk_ignores_heading": Fault("walk", "W always moves north, wherever the player is facing."),
    "no_jump": Fault("jump", "Space does nothing."),
    "no_break": Fault("break", "The left button does nothing."),
    "edits_do_not_last": Fault("break", "A broken or placed block is undone after 0.4 seconds.", spoils=("place",)),
    "mirrored_aim": Fault(
        "break", "Once the player has turned, edits land on the mirror image of the aim.", spoils=("place",)
    ),
    "no_place": Fault("place", "The right button does nothing."),
    "dead_hotbar": Fault("hotbar", "Number keys and the wheel leave the selection where it is."),
    "no_resume": Fault("resume", "After Esc, the Resume button does nothing."),
    "slow_frames": Fault("smooth", "The whole island is meshed again, several times over, in each frame of a walk."),
    "look_spike": Fault("look_spike", "A huge first mouse delta after the lock is taken as real movement."),
    "walks_through_walls": Fault("walls", "Blocks hold the player up, but do not stop a walk."),
    "context_menu": Fault("context_menu", "The browser's context menu is not prevented."),
    "buried_block": Fault("fingerprint", "One block, three below the surface and beside the spawn point, is missing."),
}


def write_game(folder: Path, faults: Iterable[str] = ()) -> Path:
    """Writes the game into `folder`, over any earlier copy, and returns the folder."""
    names = sorted(set(faults))
    omitted = {_fault(name).omits for name in names}
    folder.mkdir(parents=True, exist_ok=True)
    for source in (files(__name__) / "game").iterdir():
        if source.name in omitted:
            (folder / source.name).unlink(missing_ok=True)
        else:
            (folder / source.name).write_bytes(source.read_bytes())
    (folder / "faults.js").write_text(f"export default {json.dumps(dict.fromkeys(names, True))};\n")
    return folder


def _fault(name: str) -> Fault:
    if name not in FAULTS:
        hint = "".join(f" Did you mean {close}?" for close in get_close_matches(name, FAULTS, 1))
        raise UsageError(f"The reference game has no fault named {name!r}.{hint} It has: {', '.join(FAULTS)}.")
    return FAULTS[name]
