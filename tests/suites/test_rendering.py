"""Each game has a small canvas under a heading."""

import pytest

from playproof.check.results import Status
from playproof.suites.opening import open_context
from playproof.suites.table import find_check
from tests.suites.trials import page

FLAT = """<body style="background: #222; color: white; text-align: center"><h1 style="height: {top}px">A heading</h1>
<canvas id="view" width="600" height="400"></canvas><script>
const pen = view.getContext("2d"), box = (colour, ...at) => {{ pen.fillStyle = colour; pen.fillRect(...at); }};
requestAnimationFrame(function frame() {{
  box("black", 0, 0, 600, 400);
  pen.fillStyle = "white";
  pen.font = "20px monospace";
  pen.fillText("Score: 0", 10, 30);
  {draws};
  requestAnimationFrame(frame);
}});</script>"""
SMALL = (
    'style="display: block; width: 100vw; height: 100vh; background: #246">',
    'style="display: block; width: 420px; margin: 40px auto 0; background: black">',
)
DRAW = "gl.drawArrays(gl.TRIANGLES, 0, 36 * blocks.size);"
ONE_COLOUR = ("fract(at + .001)", "at * 1e-9 + vec3(.2, .6, .2)")
CLOCK = ("frames++;", "help.style.top = '400px'; help.style.left = '600px'; help.innerText = 7919 * frames++;")
GAMES = {
    "a dark dungeon": FLAT.format(
        top=60, draws="for (let i = 0; i < 5; i++) box('#060606', 100 + 80 * i, 90, 40, 200)"
    ),
    "a dungeon of signs": FLAT.format(top=60, draws="for (const y of [99, 120]) pen.fillText('#..@...#..#', 200, y)"),
    "play below the window": FLAT.format(top=480, draws="box('red', 280, 300, 40, 40)"),
    "lines on black": page(
        "plot", SMALL, (DRAW, "gl.drawArrays(gl.TRIANGLES, 0, 3); gl.drawArrays(gl.LINES, 0, 36 * blocks.size);")
    ),
    "a dark world": page("plot", SMALL, ("fract(at + .001)", "0.01 + 0.03 * fract(at + .001)")),
    "flat ground": page("plot", SMALL, ONE_COLOUR),
}
BLANKS = {
    "only words in a border": FLAT.format(
        top=60, draws="view.style.border = '2px solid'; pen.fillText('HP 10', 10, 390)"
    ),
    "only words, partly below the window": FLAT.format(top=480, draws=""),
    "a smooth sky": FLAT.format(
        top=60,
        draws="const sky = pen.createLinearGradient(0, 0, 0, 400); sky.addColorStop(0, 'navy'); "
        "sky.addColorStop(1, 'skyblue'); box(sky, 0, 0, 600, 400)",
    ),
    "a world out of view under a clock": page("plot", SMALL, CLOCK, ("[0.5, 0, 0.5]", "[0.5, 0, -30]")),
}


def renders(trials, html, suite="basic"):
    trials.load(html)
    context = open_context(trials.tab, suite)
    return Status.of(context.play(find_check(context.suite, "renders")))


@pytest.mark.parametrize("name", GAMES)
def test_a_plain_game_is_not_blank(trials, name):
    assert renders(trials, GAMES[name]) == "pass"


@pytest.mark.parametrize("name", BLANKS)
def test_a_blank_game_still_fails(trials, name):
    assert renders(trials, BLANKS[name]) == "fail"


def test_flat_sky_over_flat_ground_is_a_world_in_the_first_person(trials):
    assert trials.play(GAMES["flat ground"], "renders") == "pass"
    horizon = FLAT.format(top=60, draws="box('skyblue', 0, 0, 600, 200); box('green', 0, 200, 600, 200)")
    assert renders(trials, horizon, "voxel") == "pass"
