from tests.checking import write_page
from tests.scenarios import wrong_verdicts

WORDS = """<body style="font:20px sans-serif"><p>Score: 150</p><p>3 lives 120 coins</p>
<p><b>Level</b> <b>clear</b></p><p>Gate unlocked <span style="opacity:0">You win</span></p>
<p>LONG The end</p><div id=host></div><canvas id=c width=600 height=100></canvas><script>
host.attachShadow({ mode: "open" }).innerHTML = "<p>Paused</p>";
const pen = c.getContext("2d"); pen.font = "30px monospace";
[..."TIME UP"].forEach((letter, at) => pen.fillText(letter, 20 + 18 * at, 50 + at % 2 * 3));
pen.fillText("Ready", 300, 50);
onkeydown = () => requestAnimationFrame(() => { for (let x = 280; x < 600; x += 10) pen.fillRect(x, 0, 10, 100); });
</script>""".replace("LONG", "Once upon a time. " * 20)

# The words are drawn with WebGL, beneath a score that can be read.
PICTURED = """<body style="margin:0"><canvas id=c width=1280 height=720></canvas>
<p id=hud style="position:fixed;top:0;color:white">Score: 0 Ready</p><script>
const gl = c.getContext("webgl"), rows = [
  "###  #  # # ###   ### # # ### ## ",
  "#   # # ### #     # # # # #   # #",
  "# # ### # # ##    # # # # ##  ## ",
  "# # # # # # #     # # # # #   # #",
  "### # # # # ###   ###  #  ### # #"];
let over = false;
onkeydown = () => { over = true; hud.textContent = "Score: 0"; };
const box = (shade, ...place) => { gl.scissor(...place); gl.clearColor(shade, shade, 0.3, 1); gl.clear(16384); };
(function frame() {
  gl.enable(gl.SCISSOR_TEST);
  box(0.1, 0, 0, 1280, 720);
  for (let x = 0; x < 9; x++) box(0.8, 100 + 40 * x, 100, 30, 30);
  if (over) rows.forEach((row, y) => [...row].forEach((it, x) => it === "#" && box(1, 400 + 8 * x, 400 - 8 * y, 8, 8)));
  requestAnimationFrame(frame);
})();</script>"""


def test_text_is_read_whole_and_only_where_it_is_in_sight(tmp_path):
    cases = {
        'expect text "Score: 1"': False,
        'expect text "locked"': False,
        'expect text "You win"': False,
        'expect text "score: 150"; expect no text "Score: 1"; expect no text "Game over"': True,
        'expect number "lives" is 3; expect number "coins" is 120': True,
        'expect no text "Level clear"': False,
        'expect no text "The end"': False,
        'expect no text "Paused"': False,
        'expect no text "Time up"': False,
        'expect text "Ready"; press x; expect no text "Ready"; expect text "Time up"': True,
    }
    assert wrong_verdicts(tmp_path, write_page(tmp_path / "game", WORDS), cases) == {}


def test_writing_in_webgl_is_not_taken_for_no_text(tmp_path):
    cases = {
        'expect no text "Game over"': True,
        'press x; expect no text "Game over"': False,
        'press x; wait until no text "Game over" 20f': False,
        'press x; expect no text "Ready"': True,
    }
    assert wrong_verdicts(tmp_path, write_page(tmp_path / "game", PICTURED), cases) == {}
