"""Night Owl: a small Canvas 2D game of our own, with a crash on its second level that can be switched on."""

from importlib.resources import files
from pathlib import Path

# The slip: the table of prizes has another name for the moon than the second level has.
SOUND, FAULTY = "  moon: { points:", "  crescent: { points:"


def write_night_owl(folder: Path, *, faulty: bool = False) -> Path:
    """Writes the game into `folder`, over any earlier copy, and returns the folder."""
    folder.mkdir(parents=True, exist_ok=True)
    for source in (files(__name__) / "game").iterdir():
        text = source.read_text("utf-8")
        (folder / source.name).write_text(text.replace(SOUND, FAULTY) if faulty else text, encoding="utf-8")
    return folder
