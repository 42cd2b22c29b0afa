"""Serves a game's folder on loopback.

The play-tester's browser uses this server as its proxy, so it is also the wall: it forwards nothing, and a request for
any other host, WebSockets included, ends here.
"""

import mimetypes
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

# A name under .localhost is a secure context, and with no port in it the page's address is the same in every run.
GAME_HOST = "game.localhost"

# The built-in table alone: a machine's own can map .js to text/plain.
TYPES = mimetypes.MimeTypes()


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, folder: Path | None, port: int, worker_prelude: Callable[[], str], keep_in: Path | None) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.folder = folder.resolve() if folder else None
        self.worker_prelude = worker_prelude
        self.keep_in = keep_in
        self.hosts = {GAME_HOST, f"127.0.0.1:{self.server_port}", f"localhost:{self.server_port}"}

    def find(self, path: str) -> Path | None:
        if self.folder is None:
            return None
        with suppress(OSError, ValueError):
            file = self.folder / unquote(path).lstrip("/")
            file = (file / "index.html" if file.is_dir() else file).resolve()
            hidden = any(part.startswith(".") for part in file.relative_to(self.folder).parts)
            return file if file.is_file() and not hidden else None
        return None


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: _Server

    def do_GET(self) -> None:
        address = urlsplit(self.path)
        if (address.netloc or self.headers["Host"]) not in self.server.hosts:
            self.close_connection = True  # To the page this is a network that is down.
        elif file := self.server.find(address.path):
            self._send(file)
        else:
            self.send_error(HTTPStatus.NOT_FOUND)

    do_HEAD = do_GET

    def do_CONNECT(self) -> None:
        self.close_connection = True

    do_POST = do_PUT = do_PATCH = do_DELETE = do_OPTIONS = do_CONNECT

    def _send(self, file: Path) -> None:
        body = file.read_bytes()
        if self.server.keep_in and self.server.folder:
            copy = self.server.keep_in / file.relative_to(self.server.folder)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(body)
        if self.headers["Sec-Fetch-Dest"] == "worker":
            body = self.server.worker_prelude().encode() + body
        kind = TYPES.guess_type(file.name)[0] or "application/octet-stream"
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", f"{kind}; charset=utf-8" if kind.startswith("text/") else kind)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "no-cache")
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    def handle(self) -> None:
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        """Requests are reported from the page's side."""


@contextmanager
def serve_folder(
    folder: Path | None, port: int = 0, worker_prelude: Callable[[], str] = str, keep_in: Path | None = None
) -> Iterator[int]:
    """Serves until the block ends, and gives the port.

    What `worker_prelude` gives goes before each web worker's script. Each served file is also copied into `keep_in`.
    """
    with _Server(folder, port, worker_prelude, keep_in) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server.server_port
        finally:
            server.shutdown()
