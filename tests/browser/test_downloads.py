"""A slow download or a busy machine is no fault of the game."""

import threading
import time
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from playproof.browser import connection
from playproof.browser.game import locate_game
from playproof.browser.session import TabOptions, open_tab
from playproof.check.results import Status
from playproof.check.runner import LIMITS
from tests import npm_registry
from tests.checking import PAGES, check, with_status, write_page


def test_a_library_that_is_slow_to_download_is_waited_for(tmp_path, monkeypatch):
    answer = npm_registry.Handler.do_GET
    monkeypatch.setattr(npm_registry.Handler, "do_GET", lambda handler: (time.sleep(6), answer(handler)))
    page = '<script src="https://unpkg.com/kit"></script><script>kit()</script>' + (PAGES / "catcher.html").read_text()
    with npm_registry.npm_registry() as registry:
        npm_registry.use_only(registry, monkeypatch, tmp_path)
        registry.publish("kit", "1.0.0", {"index.js": "function kit() {}"})
        game, limits = write_page(tmp_path / "game", page), replace(LIMITS, silence_seconds=10)
        result, _ = check(tmp_path, game, suite="basic", only=["loads", "no_errors"], limits=limits)
    assert with_status(result, Status.PASS) == {"loads", "no_errors"}


class SlowFiles(SimpleHTTPRequestHandler):
    def do_GET(self):
        time.sleep(2 * self.path.startswith("/slow"))
        super().do_GET()


def test_a_slow_servers_files_are_waited_for_and_a_worker_is_not(tmp_path, monkeypatch):
    monkeypatch.setattr(connection, "DOWNLOAD_PATIENCE_SECONDS", 1)
    script = "new Worker('worker.js'); fetch('slow.txt').then((it) => it.text()).then((it) => document.body.append(it))"
    write_page(tmp_path, '<body><script src="slow.js"></script>', slow_js=script, slow_txt="Here", worker_js="")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SlowFiles, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        game = locate_game(f"http://127.0.0.1:{server.server_port}/")
        with open_tab(TabOptions(game, 0, "synthetic", tmp_path)) as tab:
            tab.open()
            assert list(tab.view.screen().texts) == ["Here"]
        server.shutdown()
