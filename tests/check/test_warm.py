"""One warm browser serves game after game, and nothing of one reaches the next."""

import json
import os
import signal

import psutil

from playproof.browser.game import locate_game
from playproof.browser.server import serve_folder
from playproof.config.settings import Settings
from playproof.processes import pool
from playproof.scenario.playback import PlaybackRequest
from playproof.scenario.runner import play_all
from playproof.suites.scenarios import game_setup, read_text_scenario
from tests.checking import check, failed, write_page

NOSY = """<body style="margin: 0; height: 100vh"><script src="name.js"></script><script>
  const seen = { name, stored: localStorage.length, cookie: document.cookie, size: [innerWidth, innerHeight] };
  const show = (more) => document.body.innerHTML = Object.entries(Object.assign(seen, more))
    .map((entry) => `<p>${JSON.stringify(entry)}</p>`).join("");
  localStorage.mine = document.cookie = "mine=1";
  fetch("BACKEND", { mode: "no-cors" }).then(() => "up", () => "down").then((backend) => show({ backend }));
  onkeydown = (event) => show({ shift: event.shiftKey, locked: Boolean(document.pointerLockElement) });
  onpointerdown = (event) => show({ buttons: event.buttons, at: [event.x, event.y] });
  onclick = () => document.body.requestPointerLock();
</script>"""


def browsers():
    """The main process of each Chromium that this process has started."""
    found = set()
    for process in psutil.Process().children(recursive=True):
        command = " ".join(process.cmdline()) if process.status() != psutil.STATUS_ZOMBIE else ""
        if "--proxy-server" in command and "--type=" not in command:
            found.add(process.pid)
    return found


def seen_by(folder, name, backend, lines, allow_hosts=()):
    game = write_page(folder / name, NOSY.replace("BACKEND", f"http://{backend}/"), name_js=f"name = '{name}'")
    setup = game_setup(locate_game(str(game)), Settings(cache=folder / "cache"), allow_hosts=allow_hosts)
    [played] = play_all(setup, [PlaybackRequest(read_text_scenario(lines.replace("; ", "\n")), picture=False)])
    return dict(map(json.loads, played.sight.screen.texts))


def test_nothing_of_one_game_reaches_the_next_and_a_dead_browser_is_replaced(tmp_path):
    pool.close_idle()
    with serve_folder(tmp_path) as port:
        backend = f"127.0.0.1:{port}"
        assert seen_by(tmp_path, "trusted", backend, "wait 2f", (backend,))["backend"] == "up"
        first = seen_by(tmp_path, "first", backend, "click 200 100; start holding shift+mouse-right; press a")
        assert (first["shift"], first["locked"], first["backend"]) == (True, True, "down")
        [warm] = browsers()
        assert seen_by(tmp_path, "second", backend, "press a; click 300 10") == {
            **{"name": "second", "stored": 0, "cookie": "", "size": [1280, 720], "backend": "down"},
            **{"shift": False, "locked": False, "buttons": 1, "at": [300, 10]},
        }
    result, _ = check(tmp_path, write_page(tmp_path / "broken", "<script src=gone.js></script>"), only=["loads"])
    assert failed(result) == {"loads"}
    assert browsers() == {warm}

    os.kill(warm, signal.SIGKILL)
    assert seen_by(tmp_path, "third", backend, "press a")["name"] == "third"
    pool.close_idle()
    assert browsers() == set()
