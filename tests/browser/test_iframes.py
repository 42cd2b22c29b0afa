"""A game inside an <iframe>, of the page's origin or another."""

import json
from contextlib import contextmanager

import pytest

from playproof.browser.game import locate_game
from playproof.browser.keys import Button
from playproof.browser.server import serve_folder
from playproof.browser.session import TabOptions
from tests.checking import PAGES, write_page

GAME = """<body style="margin: 0">
<button id="play" style="width: 100px; height: 40px">Play</button><p id="out"></p><script>
  const seen = { frames: 0, dice: Math.random(), moved: 0 };
  seen.visits = localStorage.visits = Number(localStorage.visits ?? 0) + 1;
  play.onclick = () => document.body.requestPointerLock();
  onkeydown = (event) => seen.key = event.code;
  onmousemove = (event) => seen.moved += document.pointerLockElement ? event.movementX : 0;
  requestAnimationFrame(function frame(now) {
    seen.frames++;
    out.innerText = JSON.stringify({ ...seen, now: Math.round(now), pad: navigator.getGamepads()[0]?.axes[0] });
    requestAnimationFrame(frame);
  });
</script>"""
HOST = """<body style="margin: 0"><script>
  setTimeout(() => {
    const frame = Object.assign(document.createElement("iframe"), { src: "ADDRESS", width: 900, height: 500 });
    frame.style = "position: absolute; left: 200px; top: 100px; border: 0";
    document.body.append(frame);
    frame.contentWindow.focus();
  }, 160);
</script><iframe sandbox srcdoc="An advertisement"></iframe><iframe hidden></iframe>"""


@pytest.fixture
def framed(warm_browser, tmp_path):
    @contextmanager
    def framed(page, origin, input):
        folder = write_page(tmp_path / "game", "", inner_html=page)
        with serve_folder(folder) as port:
            allowed = (f"127.0.0.1:{port}",) if origin == "another" else ()
            address = f"http://{allowed[0]}/inner.html" if allowed else "inner.html"
            game = locate_game(str(write_page(folder, HOST.replace("ADDRESS", address))))
            with warm_browser.open_tab(TabOptions(game, 0, input, tmp_path / "cache", allow_hosts=allowed)) as tab:
                tab.open()
                yield tab

    return framed


@pytest.mark.parametrize(("origin", "input"), [("another", "os"), ("the same", "synthetic")])
def test_a_framed_game_is_stepped_seeded_read_and_played(framed, origin, input):
    with framed(GAME, origin, input) as tab:
        tab.clock.step(39)
        [play] = [item for item in tab.view.screen().items if item.kind == "control"]
        assert (play.text, play.x, play.y) == ("Play", 250, 120)
        tab.input.move_to(play.x, play.y)
        tab.input.hold(Button.LEFT, True)
        tab.input.hold(Button.LEFT, False)
        assert tab.input.locked
        tab.input.move_by(70, 0)
        tab.input.hold("w", True)
        tab.input.gamepad("left-x", 1)
        tab.view.watch_things(True)
        tab.clock.step(1)
        [(_, things)] = tab.view.watch_things(False)
        assert [(thing.x, thing.y) for thing in things if thing.text == "Play"] == [(250, 120)]
        first = json.loads(tab.view.words()[-1].text)
        tab.replay(tab.tape)
        assert json.loads(tab.view.words()[-1].text) == first
        assert not tab.traffic.log.thrown
    del first["dice"]
    assert first == {"frames": 30, "now": 500, "visits": 1, "moved": 70, "key": "KeyW", "pad": 1}


def test_the_camera_and_depth_of_a_framed_game_are_found(framed):
    with framed((PAGES / "floor.html").read_text(), "the same", "synthetic") as tab:
        assert tab.clock.step(15)[-1] is not None
        assert tab.view.depth_map().aimed < float("inf")
