"""Small games for the explorer to play. Each has switches, which add menus, rules and faults."""

import json
import re
import shutil
from pathlib import Path

HERE = Path(__file__).parent
# Pages that stand before a game, which is then `game.html`.
FRONT_PAGES = {
    "linked": '<h1>Orchard</h1><p><a href="about.html">About</a></p><p><a href="game.html">Play now</a></p>',
    "framed": """<h1>The arcade</h1>
        <iframe src="game.html" width="660" height="420" style="margin-left: 200px"></iframe>""",
}


def write_game(folder, description):
    """`description` is the name of a game and then its switches, such as "orchard title crash"."""
    name, *switches = description.split()
    folder.mkdir(parents=True, exist_ok=True)
    page = (
        (HERE / f"{name}.html").read_text(encoding="utf-8").replace("new Set([])", f"new Set({json.dumps(switches)})")
    )
    front = next((FRONT_PAGES[each] for each in switches if each in FRONT_PAGES), None)
    if front:
        (folder / "game.html").write_text(page, encoding="utf-8")
    (folder / "index.html").write_text(front or page, encoding="utf-8")
    for file in re.findall(r'(?:src|href)="(.*?)"', page):
        shutil.copy(HERE / file, folder)
    return folder


def line_of(words):
    """The place of these words in Orchard's script, as a report gives it."""
    lines = (HERE / "orchard.js").read_text(encoding="utf-8").splitlines()
    [number] = [number for number, line in enumerate(lines, 1) if words in line]
    return f"orchard.js:{number}"
