"""Serves a game to a person's own browser, which is told to let it reach its files and libraries, and no network."""

import hashlib
import json
import os
import re
from collections.abc import Sequence
from http import HTTPStatus
from pathlib import Path
from urllib.parse import quote

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import FileResponse, PlainTextResponse, Response
from starlette.types import Receive, Scope, Send

from playproof.browser.game import Game
from playproof.browser.hosting import Hosting, plain_name
from playproof.browser.libraries import LibraryCache, NoSuchLibraryFile
from playproof.browser.server import content_type, find_file, media_type
from playproof.check.kind import HOST
from playproof.errors import HarnessError, UsageError
from playproof.viewer.game_code import ADDRESS, CODE, INTEGRITY, SANDBOX, is_library, policy, prepared_page

GAME_ORIGIN = re.compile(r"game-([0-9a-f]{16})\.localhost(:\d+)?")
# No game's own file is here, since a run keeps no hidden files.
LIBRARIES = "/.libraries/"


class GameServer:
    """The web application of one game."""

    def __init__(self, game: Game, libraries: LibraryCache, allow_hosts: Sequence[str] = ()) -> None:
        self._game = game
        self._libraries = libraries
        self._hosting = Hosting(game)
        self._headers = _headers(allow_hosts)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        response = await run_in_threadpool(self._answer, Request(scope))
        response.headers.update(self._headers | self._hosting.headers)
        await response(scope, receive, send)

    def _answer(self, request: Request) -> Response:
        host, path = request.headers["host"], request.scope["path"]
        if request.method not in ("GET", "HEAD"):
            return PlainTextResponse("A game is static files.", HTTPStatus.METHOD_NOT_ALLOWED)
        if path.startswith(LIBRARIES):
            address = request.scope["raw_path"].decode().removeprefix(LIBRARIES)
            return self._library(f"https://{address}?{request.scope['query_string'].decode()}".rstrip("?"), host)
        if not (file := find_file(self._game, path)):
            return PlainTextResponse("The game has no such file.", HTTPStatus.NOT_FOUND)
        if encoding := self._hosting.encoding(file, path):
            return FileResponse(
                file, media_type=media_type(plain_name(file.name)), headers={"Content-Encoding": encoding}
            )
        kind = media_type(file.name)
        if kind not in CODE:
            return FileResponse(file, media_type=kind)
        body = _relinked(INTEGRITY.sub(b"", file.read_bytes()), host)
        headers = {"Content-Type": content_type(file.name, body)}
        return Response(prepared_page(body) if kind == "text/html" else body, headers=headers)

    def _library(self, url: str, host: str) -> Response:
        try:
            library = self._libraries.get(url)
        except NoSuchLibraryFile as error:
            return PlainTextResponse(str(error), HTTPStatus.NOT_FOUND)
        except HarnessError as error:
            return PlainTextResponse(str(error), HTTPStatus.BAD_GATEWAY)
        body = _relinked(library.body, host) if library.content_type.startswith(CODE) else library.body
        return Response(body, media_type=library.content_type)


class GameOrigins:
    """The viewer's games, each on an origin of its own, so that it cannot reach the viewer or another game."""

    def __init__(self, libraries: LibraryCache) -> None:
        self._libraries = libraries
        self._servers: dict[str, GameServer] = {}

    def offer(self, folder: Path, entry: str, port: int | None) -> str:
        """The address of a game. It does not tell who built it, and stays the same so that saved games last."""
        name = hashlib.sha256(os.fsencode(folder)).hexdigest()[:16]
        self._servers[name] = GameServer(Game(folder, entry), self._libraries)
        return f"http://game-{name}.localhost:{port or 80}/{quote(entry)}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        named = GAME_ORIGIN.fullmatch(Headers(scope=scope)["host"])
        unknown = PlainTextResponse("Open this game from the viewer.", HTTPStatus.NOT_FOUND)
        await self._servers.get(named[1] if named else "", unknown)(scope, receive, send)


def _headers(allow_hosts: Sequence[str]) -> dict[str, str]:
    for host in allow_hosts:
        if not HOST.fullmatch(host):
            raise UsageError(f"'{host}' is not a host to allow. Write it as example.com or localhost:3000.")
    hosts = [host if re.search(r":\d+$", host) else f"{host}:*" for host in allow_hosts]
    origins = [f"{scheme}://{host}" for host in hosts for scheme in ("http", "https", "ws", "wss")]
    return {
        "Content-Security-Policy": f"{policy(origins)}; sandbox {SANDBOX}",
        # It also covers what the policy cannot, such as a page that sends its own tab to another site.
        "Connection-Allowlist": f"({' '.join(['response-origin', *map(json.dumps, origins)])})",
        "Cache-Control": "no-cache",
    }


def _relinked(code: bytes, host: str) -> bytes:
    """Points each CDN address at the library cache, which is what the game was scored with."""

    def relink(found: re.Match[bytes]) -> bytes:
        return f"http://{host}{LIBRARIES}".encode() + found[0].partition(b"//")[2] if is_library(found) else found[0]

    return ADDRESS.sub(relink, code)
