"""Makes the pictures that the visual grade compares a game with. Run: python -m benchmarks.anchors

Each is the judge's own tour of a game of ours, at one of four levels of finish. New pictures need a new JUDGE_VERSION.
"""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2

from playproof import judge
from playproof.browser.game import locate_game
from playproof.checks.reference import write_game
from playproof.config.settings import load_settings
from playproof.judge.tour import sheet_of, take_tours
from playproof.proofs.runner import ScenarioRunner
from playproof.runs.records import Record
from playproof.runs.writer import start_run
from playproof.suites.scenarios import game_setup

HERE = Path(__file__).parent
# Each change to the reference game is a file, some of its text, and what takes its place.
PLAIN = [
    ("mesher.js", "[1, 0.8, 0.66, 0.54]", "[1, 1, 1, 1]"),
    ("renderer.js", "FOG_END = 72", "FOG_END = 900"),
    ("renderer.js", "if (slot !== undefined)", "if (false)"),
    ("scenery.js", "< 0.7) continue", "< 2) continue"),
    ("scenery.js", "Math.max(0.4,", "Math.max(1,"),
    ("shaders.js", "mix(mix(ZENITH, HAZE, low * low * low), SUNLIGHT, glow)", "vec3(0.53, 0.81, 0.92)"),
    ("style.css", "#menu {\n", "#menu * { all: revert; }\n#menu {\n  background: #333 !important;\n"),
    ("hud.js", "paintIcon(BLOCKS[id], sheet.canvas), key", "BLOCKS[id].name"),
]
BLOCKS = {
    1: [
        *PLAIN,
        ("textures.js", "PAINTERS[name](x, y)", "PAINTERS[name](5, 9)"),
        ("terrain.js", "roll(3) < 0.5", "false"),
        ("style.css", "#hotbar {\n", "#hotbar {\n  visibility: hidden;\n"),
    ],
    2: [*PLAIN, ("textures.js", "PAINTERS[name](x, y)", "shade(PAINTERS[name](5, 9), grain(x, y, 0.3))")],
    3: [],
    4: [
        ("mesher.js", "export const VERTEX", 'import { daylight, decorate } from "./finish.js";\nexport const VERTEX'),
        ("mesher.js", "=> occlusion(world", "=> daylight(world, x, y, z, n, corner) * occlusion(world"),
        (
            "mesher.js",
            "  const vertices = [];\n  for (let x",
            "  const vertices = decorate(world, left, back);\n  for (let x",
        ),
        ("blocks.js", '  "white",\n', '  "white",\n  "wool", "pink", "red", "gold", "blue", "black", "blade",\n'),
        ("textures.js", "  white: ()", "  ...painters(shade, grain),\n  white: ()"),
        ("textures.js", "export const TILE", 'import { painters } from "./finish.js";\nexport const TILE'),
        ("shaders.js", "rgb * vShade.x", "rgb * vShade.x * mix(vec3(0.9, 1.0, 1.2), vec3(1.14, 1.04, 0.9), vShade.x)"),
        (
            "terrain.js",
            "  if (faults.buried_block)",
            "  buildCottage(world, MIDDLE + 3, MIDDLE - 13);\n  if (faults.buried_block)",
        ),
        ("terrain.js", "export const MIDDLE", 'import { buildCottage } from "./finish.js";\nexport const MIDDLE'),
        (
            "main.js",
            "function titleCamera",
            'import { addInterface } from "./finish.js";\naddInterface(hud.slots);\nfunction titleCamera',
        ),
    ],
}


def write_blocks(folder, level):
    shutil.copy(HERE / "finish.js", write_game(folder))
    for name, old, new in BLOCKS[level]:
        text = (folder / name).read_text()
        assert old in text, (name, old)
        (folder / name).write_text(text.replace(old, new, 1))


def write_flat(folder, level):
    shutil.copytree(HERE / "flat", folder)
    (folder / "finish.js").write_text(f"export default {level};\n")


def main():
    kinds = {"blocks": (write_blocks, "voxel"), "flat": (write_flat, "basic")}
    for name in sys.argv[1:] or [f"{kind}-{level}" for kind in kinds for level in BLOCKS]:
        kind, level = name.split("-")
        write, suite = kinds[kind]
        with TemporaryDirectory() as scratch, start_run(Path(scratch, "runs"), "judge", name, Record()) as run:
            write(game := Path(scratch, "game"), int(level))
            with ScenarioRunner(run, game_setup(locate_game(str(game)), load_settings(), suite, None), name) as runner:
                [tour] = take_tours(runner, [0])
            assert tour.holds, tour.detail
            sheet = cv2.imread(str(run.path / sheet_of(run, tour)[0]))
            file = Path(judge.__file__).with_name("anchors") / f"{name}.jpg"
            cv2.imwrite(str(file), sheet, [cv2.IMWRITE_JPEG_QUALITY, 72])


if __name__ == "__main__":
    main()
