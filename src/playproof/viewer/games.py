"""Serves each game from an origin of its own, where it can reach neither the viewer nor the network."""

import hashlib
import os
import re
from contextlib import suppress
from http import HTTPStatus
from pathlib import Path
from urllib.parse import quote

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import FileResponse, PlainTextResponse, Response
from starlette.types import Receive, Scope, Send

from playproof.browser.libraries import CDN_URL, LibraryCache, NoSuchLibraryFile
from playproof.browser.server import TYPES
from playproof.errors import HarnessError
from playproof.report.pictures import file_within

HOST = re.compile(r"game-([0-9a-f]{16})\.localhost(:\d+)?")
# No game's own file is here, since a run keeps no hidden files.
LIBRARIES = "/.libraries/"
ADDRESS = re.compile(rb"""(?:https?:)?//[\w.-]+/[^\s"'`<>)]+""")
# The cache may hold a library's plain file where the CDN sends a minified one.
INTEGRITY = re.compile(rb"""\sintegrity=["']?sha\d+-[^"'>]*["']?""")
CODE = ("text/html", "text/javascript", "application/javascript", "text/css")
HEADERS = {
    "Content-Security-Policy": "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; form-action 'self'; "
    "sandbox allow-scripts allow-same-origin allow-pointer-lock allow-forms allow-modals allow-downloads",
    "Cache-Control": "no-cache",
}


class Games:
    def __init__(self, libraries: LibraryCache) -> None:
        self._libraries = libraries
        self._folders: dict[str, Path] = {}

    def offer(self, folder: Path, entry: str, port: int | None) -> str:
        """The address of a game. It does not tell who built it, and stays the same so that saved games last."""
        name = hashlib.sha256(os.fsencode(folder)).hexdigest()[:16]
        self._folders[name] = folder
        return f"http://game-{name}.localhost:{port or 80}/{quote(entry)}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        response = await run_in_threadpool(self._answer, Request(scope))
        response.headers.update(HEADERS)
        await response(scope, receive, send)

    def _answer(self, request: Request) -> Response:
        host, path = request.headers["host"], request.scope["path"]
        folder = self._folders.get(named[1]) if (named := HOST.fullmatch(host)) else None
        if request.method not in ("GET", "HEAD"):
            return PlainTextResponse("A game is static files.", HTTPStatus.METHOD_NOT_ALLOWED)
        if not folder:
            return PlainTextResponse("Open this game from the viewer.", HTTPStatus.NOT_FOUND)
        if path.startswith(LIBRARIES):
            address = request.scope["raw_path"].decode().removeprefix(LIBRARIES)
            return self._library(f"https://{address}?{request.scope['query_string'].decode()}".rstrip("?"), host)
        if not (file := _find(folder, path)):
            return PlainTextResponse("The game has no such file.", HTTPStatus.NOT_FOUND)
        kind = TYPES.guess_type(file.name)[0] or "application/octet-stream"
        if kind not in CODE:
            return FileResponse(file, media_type=kind)
        return Response(_relinked(INTEGRITY.sub(b"", file.read_bytes()), host), media_type=kind)

    def _library(self, url: str, host: str) -> Response:
        try:
            library = self._libraries.get(url)
        except NoSuchLibraryFile as error:
            return PlainTextResponse(str(error), HTTPStatus.NOT_FOUND)
        except HarnessError as error:
            return PlainTextResponse(str(error), HTTPStatus.BAD_GATEWAY)
        body = _relinked(library.body, host) if library.content_type.startswith(CODE) else library.body
        return Response(body, media_type=library.content_type)


def _find(folder: Path, path: str) -> Path | None:
    if "/." not in path:
        with suppress(OSError, ValueError):
            return file_within(folder, f".{path}") or file_within(folder, f".{path}/index.html")
    return None


def _relinked(code: bytes, host: str) -> bytes:
    """Points each CDN address at the library cache, which is what the game was scored with."""

    def relink(found: re.Match[bytes]) -> bytes:
        address = found[0].partition(b"//")[2]
        known = CDN_URL.match(f"https://{address.decode(errors='replace')}")
        return f"http://{host}{LIBRARIES}".encode() + address if known else found[0]

    return ADDRESS.sub(relink, code)
