"""Three small 2D games of our own, with faults that can be switched on."""

import json
import shutil
import tomllib
from pathlib import Path

HERE = Path(__file__).parent
PROOFS = tomllib.loads((HERE / "proofs.toml").read_text())
# Proofs of the platformer for tests that are not about proofs. They follow no moving thing, which takes many pictures.
QUICK_PROOFS = {
    "run": "key: hold right 0.3s\nexpect picture changed 90 560 60 40",
    "restart": "hold right 0.3s\nkey: press r\nexpect picture changed 90 560 60 40",
    "win": 'hold right 1.05s\nkey: hold right+space 2.2s\nexpect text "You win"\nexpect picture changed 940 400 60 200',
}
PAGE = """<!doctype html><meta name="viewport" content="width=device-width"><title>Game</title>
<body style="margin:0;background:#000;overflow:hidden"><canvas width="1280" height="720"></canvas>
<script type="module" src="game.js"></script>"""


def write_flat_game(folder, name, *faults):
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copy(HERE / "kit.js", folder)
    shutil.copy(HERE / f"{name}.js", folder / "game.js")
    (folder / "faults.js").write_text(f"export default {json.dumps(dict.fromkeys(faults, True))};\n")
    (folder / "index.html").write_text(PAGE)
    return folder
