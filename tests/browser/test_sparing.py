"""The work that the browser is spared changes nothing that a game or a player sees."""

import json

import pytest

from playproof.browser.game import locate_game
from playproof.browser.libraries import LibraryCache
from playproof.browser.session import TabOptions
from playproof.player.pictures import changed
from tests import npm_registry
from tests.checking import write_page

LIBRARIES = """<body><script src="https://unpkg.com/kit/a.js"></script>
<script src="http://cdn.jsdelivr.net/npm/kit/b.js"></script>
<script>
  const code = "importScripts('https://unpkg.com/kit/c.js'); postMessage(c)";
  new Worker(URL.createObjectURL(new Blob([code]))).onmessage = ({ data }) => document.body.innerText = a + b + data;
</script>"""

# Each background is painted over a red canvas. Only the first two hide it.
BACKGROUNDS = """<body><script>
  const shade = (pen, colour) => {
    const gradient = pen.createLinearGradient(0, 0, 0, 200);
    for (const at of [0, 1]) gradient.addColorStop(at, colour);
    return gradient;
  };
  document.body.innerText = JSON.stringify([
    (pen) => pen.fillStyle = "blue",
    (pen) => pen.fillStyle = shade(pen, "#00f"),
    (pen) => pen.fillStyle = "rgba(0, 0, 255, 0.5)",
    (pen) => pen.fillStyle = shade(pen, "rgb(0 0 255 / 50%)"),
    (pen) => pen.globalAlpha = 0.5,
    (pen) => pen.globalCompositeOperation = "lighter",
    (pen) => pen.filter = "opacity(0.5)",
    (pen) => pen.fillStyle = pen.createLinearGradient(0, 0, 0, 200),
  ].map((choose) => {
    const pen = Object.assign(document.createElement("canvas"), { width: 200, height: 200 }).getContext("2d");
    pen.fillStyle = "red";
    pen.fillRect(0, 0, 200, 200);
    pen.fillStyle = "blue";
    choose(pen);
    pen.fillRect(0, 0, 200, 200);
    return Number(pen.getImageData(99, 99, 1, 1).data[0] > 100);
  }));
</script>"""

# A square crosses the canvas, and the frame's number is written. The loop stops after frame LAST.
CROSSING = """<body style="margin: 0"><canvas id="view" width="400" height="300"></canvas><script>
  const pen = view.getContext("2d");
  let frame = 0;
  requestAnimationFrame(function draw() {
    if (++frame < LAST) requestAnimationFrame(draw);
    BACKGROUND;
    pen.fillStyle = "red";
    pen.fillRect(frame, 100, 20, 20);
    pen.fillText(`Frame ${frame}`, 20, 20);
  });
</script>"""
RULED = """for (let y = 0; y <= 300; y += 2) {
  Object.assign(pen, { strokeStyle: `rgb(0, 0, ${y / 2})`, lineWidth: 2 });
  pen.beginPath(), pen.moveTo(0, y), pen.lineTo(400, y), pen.stroke();
}"""
CLEARED = "pen.clearRect(0, 0, 400, 300)"

# In each frame the game draws, and sends itself a message.
MESSAGES = """<body><canvas id="view"></canvas><p id="tally"></p><script>
  const { port1, port2 } = new MessageChannel();
  let sent = 0, heard = 0, late = 0;
  port1.onmessage = () => heard++;
  addEventListener("message", () => heard++);
  requestAnimationFrame(function draw() {
    requestAnimationFrame(draw);
    late += sent - heard;
    tally.innerText = `${sent} sent, ${late} late`;
    view.getContext("2d").fillRect(0, 0, 9, 9);
    (sent++ % 2 ? port2 : globalThis).postMessage(0);
  });
</script>"""


def crossing(background, last=1000):
    return CROSSING.replace("BACKGROUND", background).replace("LAST", str(last))


def options(folder, html):
    return TabOptions(locate_game(str(write_page(folder / "game", html))), 0, "os", folder / "cache")


def test_a_game_that_is_opened_again_finds_its_libraries_in_the_browser(warm_browser, tmp_path, monkeypatch):
    asked, get = [], LibraryCache.get
    monkeypatch.setattr(LibraryCache, "get", lambda cache, url: (asked.append(url), get(cache, url))[1])
    with npm_registry.npm_registry() as registry, warm_browser.open_tab(options(tmp_path, LIBRARIES)) as tab:
        npm_registry.use_only(registry, monkeypatch, tmp_path)
        registry.publish("kit", "1.0.0", {f"{name}.js": f"var {name} = '{name}';" for name in "abc"})
        for _ in range(2):
            tab.open()
            tab.clock.step(5)
            assert tab.view.screen().texts[0] == "abc"
    assert asked.count("https://unpkg.com/kit/a.js") == asked.count("http://cdn.jsdelivr.net/npm/kit/b.js") == 1


def test_a_background_that_lets_the_last_frame_through_still_does(warm_browser, tmp_path):
    with warm_browser.open_tab(options(tmp_path, BACKGROUNDS)) as tab:
        tab.open()
        assert json.loads(tab.view.screen().texts[0]) == [0, 0, 1, 1, 1, 1, 1, 1]


def test_text_under_a_gradient_that_is_ruled_line_by_line_is_gone(warm_browser, tmp_path):
    with warm_browser.open_tab(options(tmp_path, crossing(RULED))) as tab:
        tab.open()
        tab.clock.step(5)
        assert [item.text for item in tab.view.words()] == ["Frame 5"]


@pytest.mark.parametrize(
    ("background", "is_spared"), [(CLEARED, True), (RULED, True), ("", False)], ids=["cleared", "ruled", "never wiped"]
)
def test_frames_that_were_left_unpainted_leave_no_trace(warm_browser, tmp_path, background, is_spared):
    with warm_browser.open_tab(options(tmp_path, crossing(background))) as tab:
        pictures = []
        for spans in ([], [range(20, 100)]):
            tab.open()
            tab.clock.leave_unpainted(spans)
            pictures.append([(tab.clock.step(90), tab.view.picture())[1] for _ in range(2)])
        (amid, after), (amid_spared, after_spared) = pictures
        assert changed(amid, amid_spared).any() == is_spared
        assert not changed(after, after_spared).any()
        assert not tab.clock.owes_paint


def test_a_game_that_stops_drawing_while_unpainted_is_owed_paint(warm_browser, tmp_path):
    with warm_browser.open_tab(options(tmp_path, crossing(CLEARED, last=50))) as tab:
        tab.open()
        tab.clock.leave_unpainted([range(20, 100)])
        tab.clock.step(180)
        assert tab.clock.owes_paint


def test_a_game_that_draws_hears_each_of_its_messages_before_its_next_frame(warm_browser, tmp_path):
    with warm_browser.open_tab(options(tmp_path, MESSAGES)) as tab:
        tab.open()
        tab.clock.step(41)
        assert tab.view.screen().texts[0] == "40 sent, 0 late"
