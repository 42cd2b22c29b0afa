"""The real browser, with real input."""

import json
import socket
from contextlib import contextmanager

import pytest

from playproof.browser.game import locate_game
from playproof.browser.keys import Button
from playproof.browser.server import serve_folder
from playproof.browser.session import TabOptions
from playproof.browser.tape import TapedAction
from tests.checking import write_page

SHOW = "<body><script>const show = (value) => document.body.innerText = JSON.stringify(value);</script>"


@pytest.fixture
def opened(warm_browser, tmp_path):
    @contextmanager
    def opened(script, *, input="os", allow_hosts=(), **files):
        game = locate_game(str(write_page(tmp_path / "game", f"{SHOW}<script>{script}</script>", **files)))
        with warm_browser.open_tab(TabOptions(game, 0, input, tmp_path / "cache", allow_hosts=allow_hosts)) as tab:
            tab.open()
            yield tab

    return opened


def shown(tab):
    return json.loads(tab.view.screen().texts[0])


@pytest.mark.parametrize("input", ["synthetic", "os"])
def test_the_lock_needs_a_gesture_gives_exact_motion_and_ends_on_escape(opened, input):
    script = """
        const moved = [0, 0];
        setTimeout(() => document.body.requestPointerLock().catch(() => {}), 20);
        onclick = () => document.body.requestPointerLock();
        onmousemove = (event) => {
          if (!document.pointerLockElement) return;
          show([moved[0] += event.movementX, moved[1] += event.movementY, event.isTrusted]);
        };"""
    with opened(script, input=input) as tab:
        tab.clock.step(10)
        assert not tab.input.locked
        tab.input.move_to(600, 300)
        tab.input.hold(Button.LEFT, True)
        tab.input.hold(Button.LEFT, False)
        for _ in range(20):  # Far past the window's edge.
            tab.input.move_by(90, -7)
        assert shown(tab) == [1800, -140, input == "os"]
        tab.input.hold("escape", True)
        assert not tab.input.locked


def test_keys_reach_a_page_that_has_not_been_clicked(opened):
    with opened("onkeydown = (event) => show(event.code);") as tab:
        tab.input.hold("d", True)
        assert shown(tab) == "KeyD"
        assert tab.tape == [TapedAction("hold", ("d", True))]
        tab.replay([TapedAction("hold", ("e", True))])
        assert shown(tab) == "KeyE"


def test_timers_dates_randomness_storage_and_workers_repeat_exactly(opened):
    script = """
        const seen = { ticks: 0, frames: 0, visits: localStorage.visits = Number(localStorage.visits ?? 0) + 1 };
        const began = Date.now();
        setInterval(() => seen.ticks++, 100);
        new Worker("work.js").onmessage = ({ data }) => seen.worker = [seen.frames, data];
        requestAnimationFrame(function frame() {
          seen.frames++;
          const dice = [Math.random(), ...crypto.getRandomValues(new Uint8Array(2))];
          show({ ...seen, ms: new Date() - began, dice });
          requestAnimationFrame(frame);
        });"""
    slow_worker = "let sum = 0; for (let i = 0; i < 1e8; i++) sum += i; postMessage(Math.random());"
    with opened(script, work_js=slow_worker) as tab:
        tab.clock.step(63)
        first = shown(tab)
        tab.replay(tab.tape)
        assert shown(tab) == first
    assert (first["frames"], first["ticks"], first["visits"], first["worker"][0]) == (63, 10, 1, 0)
    assert first["ms"] == pytest.approx(1050, abs=1)


def test_a_game_reaches_only_its_own_files_and_the_hosts_allowed(opened, tmp_path):
    (tmp_path / "secret.txt").write_text("secret")
    (tmp_path / "game").mkdir()
    (tmp_path / "game/link.txt").symlink_to(tmp_path / "secret.txt")
    with socket.create_server(("127.0.0.1", 0)) as other, serve_folder(tmp_path) as backend:
        port = other.getsockname()[1]
        urls = ["own.txt", "link.txt", "/%2e%2e%2fsecret.txt", "/.env", f"http://127.0.0.1:{port}/"]
        script = f"""
            const get = (url) => fetch(url, {{ mode: "no-cors" }}).then((reply) => reply.status, () => "down");
            new WebSocket("ws://localhost:{port}/");
            Promise.all({json.dumps([*urls, f"http://127.0.0.1:{backend}/secret.txt"])}.map(get)).then(show);"""
        with opened(script, allow_hosts=(f"127.0.0.1:{backend}",), own_txt="x", _env="KEY=1") as tab:
            tab.clock.step(30)
            tab.view.picture()
            assert shown(tab) == [200, 404, 404, 404, "down", 0]  # An answer from another origin shows as 0.
            assert set(tab.traffic.log.blocked.messages) == {f"http://127.0.0.1:{port}/", f"ws://localhost:{port}/"}
        other.setblocking(False)
        with pytest.raises(BlockingIOError):
            other.accept()
