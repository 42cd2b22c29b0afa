"""Writes the reference game of an instance, which keeps every rule unless a fault is planted in it."""

import json
import shutil
from pathlib import Path

from playproof.config.datafiles import read_text
from playproof.families.family import KIT
from playproof.families.instance import Instance


def write_reference(instance: Instance, folder: Path, *, fault: str | None = None, lateness_ms: int = 0) -> Path:
    """`fault` is the rule to break. `lateness_ms` moves every beat, which a game is free to do by up to 50."""
    reference = {"instance": instance.values, "fault": fault, "lateness": lateness_ms}
    opening = f"const family = {{}}, kit = {json.dumps({'reference': reference})};"
    scripts = [opening, *(code for _, code in instance.family.scripts), read_text(KIT / "screen.js")]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "game.js").write_text("\n;".join(scripts), encoding="utf-8")
    shutil.copyfile(KIT / "index.html", folder / "index.html")
    return folder
