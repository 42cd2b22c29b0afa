"""A dev server that answers as Vite does, with a page of JSON for a compile error and with news by WebSocket."""

import base64
import hashlib
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PAGE = """<!doctype html><p id="said">Ready</p><script type="module" src="/src/main.ts"></script><script>
new WebSocket(`ws://${location.host}/`, "vite-hmr").onmessage = () => setTimeout(() => location.reload(), 50);
</script>"""
RELOAD = b'\x81\x16{"type":"full-reload"}'
# What Vite 5.4 says of a TypeScript file with a bracket missing.
SYNTAX_ERROR = {
    "message": 'Transform failed with 1 error:\n/home/me/game/src/main.ts:7:21: ERROR: Expected ")" but found "{"',
    "stack": "    at failureErrorWithLog (/home/me/game/node_modules/esbuild/lib/main.js:1472:15)",
    "id": "/home/me/game/src/main.ts",
    "frame": '\nExpected ")" but found "{"\n7  |    if (this.lives < 1 {\n   |                       ^\n',
    "plugin": "vite:esbuild",
    "loc": {"column": 21, "file": "/home/me/game/src/main.ts", "line": 7},
}


class DevServer(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self, script):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/"
        self.script = script
        self.sockets = []
        self.news_waiting = False  # Later releases keep the news of a save for the next page that connects.
        self.rebundling = False  # The next package that is asked for has just been bundled again, under another name.
        self.answer = threading.Event()
        self.answer.set()

    def save(self, script):
        """The text of /src/main.ts, or the error that compiling it gives."""
        self.script = script
        self.sockets[-1].sendall(RELOAD)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        self.server.answer.wait(20)
        script = self.server.script
        if key := self.headers["Sec-WebSocket-Key"]:
            accept = hashlib.sha1(f"{key}258EAFA5-E914-47DA-95CA-C5AB0DC85B11".encode()).digest()
            self.send_response(101)
            self.send_header("Upgrade", "websocket")
            self.send_header("Connection", "Upgrade")
            self.send_header("Sec-WebSocket-Accept", base64.b64encode(accept).decode())
            self.server.sockets.append(self.connection)
            self.send_header("Sec-WebSocket-Protocol", "vite-hmr")
            self.end_headers()
            if self.server.news_waiting:
                self.wfile.write(RELOAD)
            self.rfile.read(1)
            self.close_connection = True
        elif "/deps/" in self.path:
            outdated, self.server.rebundling = self.server.rebundling, False
            self.answer(504 if outdated else 200, "text/javascript", "", "Outdated Optimize Dep" if outdated else "OK")
        elif self.path != "/src/main.ts":
            self.answer(200, "text/html", PAGE)
        elif isinstance(script, str):
            self.answer(200, "text/javascript", script)
        else:
            self.answer(500, "text/html", f'<script type="module">\n  const error = {json.dumps(script)}\n</script>')

    def answer(self, status, kind, text, reason=None):
        self.send_response(status, reason)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


@contextmanager
def dev_server(script):
    with DevServer(script) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
