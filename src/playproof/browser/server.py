"""Serves a game's folder on loopback.

The play-tester's browser uses this server as its proxy, which cuts it off from the network: the server forwards
nothing, and a request for any other host, WebSockets included, ends here.
"""

import mimetypes
import re
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

from playproof.browser.game import Game
from playproof.browser.hosting import Hosting, plain_name

# A name under .localhost is a secure context, and with no port in it the page's address is the same in every run.
GAME_HOST = "game.localhost"
# `page/workers.js` puts this in the address of a worker's script.
WORKER_MARK = "playproof-worker"

# The built-in table alone: a machine's own can map .js to text/plain.
TYPES = mimetypes.MimeTypes()
DECLARATIONS = {
    "text/html": re.compile(rb"\A(?:(?!<body|<script)[\s\S]){0,4096}?<meta\s[^>]{0,200}charset\s*=", re.IGNORECASE),
    "text/css": re.compile(rb'\A@charset "'),
}


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, game: Game, worker_prelude: Callable[[], str]) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.game = game
        self.hosting = Hosting(game)
        self.worker_prelude = worker_prelude
        self.hosts = {GAME_HOST, f"127.0.0.1:{self.server_port}", f"localhost:{self.server_port}"}


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: _Server

    def do_GET(self) -> None:
        address = urlsplit(self.path)
        if (address.netloc or self.headers["Host"]) not in self.server.hosts:
            self.close_connection = True  # To the page this is a network that is down.
        elif file := find_file(self.server.game, site_path(self.path)):
            self._send(file)
        else:
            self.send_error(HTTPStatus.NOT_FOUND)

    do_HEAD = do_GET

    def do_CONNECT(self) -> None:
        self.close_connection = True

    do_POST = do_PUT = do_PATCH = do_DELETE = do_OPTIONS = do_CONNECT

    def _send(self, file: Path) -> None:
        body = file.read_bytes()
        headers = {"Cache-Control": "no-cache", **self.server.hosting.headers}
        status = HTTPStatus.OK
        if encoding := self.server.hosting.encoding(file, site_path(self.path)):
            headers |= {"Content-Encoding": encoding, "Content-Type": media_type(plain_name(file.name))}
        else:
            headers |= {"Accept-Ranges": "bytes", "Content-Type": content_type(file.name, body)}
            if (
                self.headers["Sec-Fetch-Dest"] in ("worker", "serviceworker")
                or WORKER_MARK in urlsplit(self.path).query
            ):
                body = self.server.worker_prelude().encode() + body
            elif part := range(len(body))[_asked_part(self.headers["Range"])]:
                status, headers["Content-Range"] = HTTPStatus.PARTIAL_CONTENT, f"bytes {part[0]}-{part[-1]}/{len(body)}"
                body = body[part.start : part.stop]
        self.send_response(status)
        for name, value in {**headers, "Content-Length": str(len(body))}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    def handle(self) -> None:
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        """Requests are reported from the page's side."""


def _asked_part(header: str | None) -> slice:
    """The bytes of a Range header, without which no sound or video can be sought in. Empty for any other request."""
    found = re.fullmatch(r"bytes=([0-9]{1,15})-([0-9]{0,15})", header or "")
    return slice(int(found[1]), int(found[2]) + 1 if found[2] else None) if found else slice(0)


def site_path(url: str) -> str:
    """The path of a file in the site, from its address."""
    return "/".join(part for part in unquote(urlsplit(url).path).split("/") if part)


def find_file(game: Game, path: str) -> Path | None:
    """The file that any server of a game sends for a decoded path. A folder's is its index.html.

    An export may hold a file only in compressed form, for a host that knows to send that.
    """
    name = path.strip("/")
    return next(
        filter(None, map(game.serve, (name, f"{name}/index.html".lstrip("/"), f"{name}.br", f"{name}.gz"))), None
    )


def media_type(name: str) -> str:
    kind, still_packed = TYPES.guess_type(name)
    return kind if kind and not still_packed else "application/octet-stream"


def content_type(name: str, body: bytes) -> str:
    """Text is said to be UTF-8 only if it is, and does not name an encoding itself, which the header would overrule."""
    kind = media_type(name)
    if not kind.startswith("text/") or (kind in DECLARATIONS and DECLARATIONS[kind].search(body)):
        return kind
    try:
        body.decode()
    except UnicodeDecodeError:
        return kind
    return f"{kind}; charset=utf-8"


def serve_folder(folder: Path | None) -> AbstractContextManager[int]:
    """Serves what is in the folder until the block ends, and gives the port."""
    return serve_site(Game(folder, ""))


@contextmanager
def serve_site(game: Game, worker_prelude: Callable[[], str] = str) -> Iterator[int]:
    """Serves until the block ends, and gives the port. What `worker_prelude` gives goes before each worker's script."""
    with _Server(game, worker_prelude) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server.server_port
        finally:
            server.shutdown()
