"""The work that the browser is spared changes nothing that a game or a player sees."""

import json

from playproof.browser.game import locate_game
from playproof.browser.libraries import LibraryCache
from playproof.browser.session import TabOptions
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
